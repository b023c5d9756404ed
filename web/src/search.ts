// Finding things: by title or reference, and along a path.
import { type Arguments, ask, type Card, Refusal, type Shown, type Step } from "./api";
import * as dom from "./dom";

const RESULTS = 50;

async function named(text: string): Promise<Card | Refusal | undefined> {
  if (!/^\S*[#!@&:/]\S*$/.test(text)) return undefined;
  try {
    return (await ask<Shown>("show", { ref: text, limit: 1 })).node;
  } catch (error) {
    if (error instanceof Refusal && error.status === 400) return error;
    throw error;
  }
}

// A reference leads straight to its item, and leaves no step behind for the back button to bounce on.
export async function searchView({ text = "" }: Record<string, string | undefined>): Promise<dom.View | string> {
  const exact = await named(text.trim());
  if (exact !== undefined && !(exact instanceof Refusal)) return dom.address("item", { ref: dom.refOf(exact) });
  const { nodes, more } = await ask<{ nodes: Card[]; more: boolean }>("search", { text, limit: RESULTS });
  return {
    title: text,
    content: [
      dom.make("h1", {}, `Titles with “${text}”`),
      exact !== undefined && nodes.length === 0 && dom.problemPanel(exact),
      dom.panel("", nodes.length === 0 ? "No title has all of those words." : dom.list(nodes.map(dom.cardLine))),
      more && dom.faint(`These are the best ${RESULTS}. Add a word to narrow them down.`),
    ],
  };
}

export async function pathView({ from, to }: Arguments): Promise<dom.View> {
  const path = await ask<{ from: Card; found: boolean; max_steps: number; steps: Step[] }>("path", { from, to });
  const lines = path.steps.flatMap((step) => [
    [dom.faint(`↓ ${step.heading} `), dom.link(dom.address("item", { ref: dom.refOf(step.from), a: step.from.key, b: step.to.key }), "why?")],
    dom.cardLine(step.to),
  ]);
  const body = path.found ? dom.list([dom.cardLine(path.from), ...lines]) : `No chain of at most ${path.max_steps} links joins them.`;
  return { title: "Path", content: [dom.make("h1", {}, "The shortest path"), dom.panel("", body)] };
}

export async function homeView(): Promise<dom.View> {
  const recent = async (heading: string, type: string, order_by: string): Promise<HTMLElement> => {
    const { rows } = await ask<{ rows: Card[] }>("find", { type, order_by, limit: 12 });
    return dom.panel(heading, rows.length === 0 ? "None in the graph." : dom.list(rows.map(dom.cardLine)));
  };
  const panels = await Promise.all([
    recent("Latest issues", "WorkItem", "-updated_at"),
    recent("Latest merge requests", "MergeRequest", "-updated_at"),
    recent("Projects", "Project", "-last_activity_at"),
  ]);
  return {
    title: "Home",
    content: [
      dom.make("h1", {}, "What mentions, closes, ships and blocks what"),
      dom.row(dom.faint("Search above, paste a GitLab address, or start from one of these.")),
      dom.make("div", { className: "cards" }, ...panels),
    ],
  };
}
