// Shows the view that the address names. All state is in the address, so it can be shared and gone back to.
import { keepToken, Refusal } from "./api";
import * as dom from "./dom";
import { itemView, showEvidence } from "./item";
import { reportView } from "./reports";
import { homeView, pathView, searchView } from "./search";
import { statusView } from "./status";

// A string is another address to go to.
const VIEWS = new Map<string, (place: Record<string, string>) => Promise<dom.View | string>>([
  ["item", itemView],
  ["search", searchView],
  ["path", pathView],
  ["report", reportView],
  ["status", statusView],
]);

const main = document.querySelector("main") as HTMLElement;
const searchBox = document.querySelector("#search input") as HTMLInputElement;
let leave: (() => void) | undefined;
let turn = 0;

function failureView(error: unknown): dom.View {
  if (!(error instanceof Refusal) || error.status !== 401) return { title: "Problem", content: [dom.problemPanel(error)] };
  const input = dom.make("input", { type: "password", ariaLabel: "Token", placeholder: "The token, that address, or a JWT", size: 40 });
  const form = dom.make("form", { className: "row" }, input, dom.make("button", {}, "Open"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    keepToken(input.value.trim().replace(/^.*#token=/, "").replace(/[^ -~]/g, ""));
    void show();
  });
  return { title: "Locked", content: [dom.problemPanel(error), form] };
}

async function show(): Promise<void> {
  if (location.hash.startsWith("#token=")) {
    keepToken(location.hash.slice("#token=".length));
    history.replaceState(null, "", "#/");
  }
  const [, name = "", query = ""] = /^#\/([a-z]*)\??(.*)$/.exec(location.hash) ?? [];
  const place = Object.fromEntries(new URLSearchParams(query));
  const mine = ++turn;
  main.ariaBusy = "false";
  if (name === "item" && (await showEvidence(place))) return;
  main.ariaBusy = "true";
  const view = await (VIEWS.get(name) ?? homeView)(place).catch(failureView);
  if (mine !== turn) return;
  if (typeof view === "string") {
    location.replace(view);
    return;
  }
  leave?.();
  main.replaceChildren(dom.make("div", {}, ...view.content));
  leave = view.start?.();
  document.title = `${view.title} · weft`;
  searchBox.value = place.text ?? "";
  scrollTo(0, 0);
  main.ariaBusy = "false";
}

searchBox.form?.addEventListener("submit", (event) => {
  event.preventDefault();
  if (searchBox.value.trim() !== "") location.hash = dom.address("search", { text: searchBox.value });
});
addEventListener("hashchange", () => void show());
void show();
