// The web page in Chromium, and who may reach its data. With SCREENSHOTS set to a folder, it leaves pictures there.
import assert from "node:assert/strict";
import { get } from "node:http";
import { after, test } from "node:test";

import type cytoscape from "cytoscape";

import { openBrowser } from "./browser";
import { HOSTILE, HUB_LINKS, type Service, Site } from "./site";

const site = new Site(HUB_LINKS);
const service = await site.serve({ WEFT_RUN__HOSTS: "weft.example", WEFT_ANSWERS__GITLAB_URL: "https://gitlab.example.com" });
const browser = await openBrowser();
const page = await browser.newPage({ viewport: { width: 1360, height: 790 } });
const faults: string[] = [];
page.setDefaultTimeout(20_000);
page.on("request", (request) => request.url().startsWith(`${service.origin}/`) || faults.push(request.url()));
page.on("pageerror", (error) => faults.push(error.message));
page.on("dialog", (dialog) => faults.push(dialog.message()));
after(async () => {
  await browser.close();
  await service.stop();
  site.remove();
});

async function sees(text: string, picture?: string): Promise<void> {
  await page.locator("main[aria-busy=false]").getByText(text).first().waitFor();
  if (picture !== undefined && process.env.SCREENSHOTS !== undefined) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${picture}.png` });
}

async function search(text: string): Promise<void> {
  await page.getByRole("searchbox").fill(text);
  await page.keyboard.press("Enter");
}

// The graph is a canvas, so this asks it where the thing with that label is, and clicks there.
async function clickInGraph(label: string, what: "node" | "edge"): Promise<void> {
  const graph = page.locator(".graph");
  const position = await graph.evaluate(
    (element, wanted) => {
      const { cy } = (element as unknown as { _cyreg: { cy: cytoscape.Core } })._cyreg;
      const node = cy.nodes().filter((one) => String(one.data("label")).startsWith(wanted.label))[0];
      return wanted.what === "node" ? node?.renderedPosition() : node?.connectedEdges()[0]?.renderedMidpoint();
    },
    { label, what },
  );
  assert.ok(position, label);
  await graph.click({ position });
}

function status(path: string, headers: Record<string, string>, at: Service = service): Promise<number | undefined> {
  return new Promise((resolve, reject) => get(at.origin + path, { headers }, (response) => resolve(response.resume().statusCode)).on("error", reject));
}

test("data needs the token, and a Host and Origin of this server", async () => {
  const authorization = `Bearer ${service.token}`;
  for (const question of ["schema", "search", "show", "path", "why", "report", "find", "status"]) {
    assert.equal(await status(`/api/${question}`, {}), 401);
  }
  assert.equal(await status("/api/schema", { authorization: `Bearer ${"0".repeat(64)}` }), 401);
  assert.equal(await status("/api/schema", { authorization, origin: service.origin }), 200);
  assert.equal(await status("/api/schema", { authorization, host: "weft.example", origin: "https://weft.example" }), 200);
  for (const host of ["other.example", "127.0.0.1.other.example"]) assert.equal(await status("/api/schema", { authorization, host }), 403);
  for (const origin of ["https://other.example", "null", "http://127.0.0.1:1"]) assert.equal(await status("/api/schema", { authorization, origin }), 403);
  assert.equal(await status("/api/sql?query=SELECT+1", { authorization }), 400);
  assert.equal(await status("/api/find?type=WorkItem&where=" + "[".repeat(2000), { authorization }), 400);
  assert.ok(!service.printed().err.includes(service.token));
});

test("with JSON logs no token is printed, and one can be set", async () => {
  const token = "a-token-of-my-own-choice";
  const quiet = await site.serve({ WEFT_LOG_FORMAT: "json" });
  await quiet.stop();
  assert.equal(quiet.printed().out, "");
  const fixed = await site.serve({ WEFT_RUN__TOKEN: token });
  const answered = await status("/api/schema", { authorization: `Bearer ${token}` }, fixed);
  await fixed.stop();
  assert.equal(answered, 200);
  assert.ok(!JSON.stringify(fixed.printed()).includes(token));
});

test("the printed address unlocks the page, and the token leaves the address", async () => {
  await page.goto(service.origin);
  await sees("needs the access token", "locked");
  await page.goto(`${service.origin}/#token=${service.token}`);
  await sees("Latest issues", "home");
  assert.equal(page.url(), `${service.origin}/#/`);
});

test("search leads to an item, an edge to its evidence, and back leads back", async () => {
  await search("card twice");
  await page.getByRole("link", { name: "acme/shop/api#6" }).click();
  await sees("Who reopened it", "item");
  assert.equal(await page.getByRole("link", { name: "Open in GitLab" }).getAttribute("href"), "https://gitlab.example.com/acme/shop/api/-/issues/6");
  await clickInGraph("payments#4", "edge");
  await sees("marked this issue as blocked by acme/platform/payments#4", "evidence");
  await page.reload();
  await sees("marked this issue as blocked by");
  await clickInGraph("!4", "node");
  await sees("MergeRequest acme/shop/api!4");
  await page.goBack();
  await sees("marked this issue as blocked by");
  await page.goBack();
  await page.locator(".evidence").waitFor({ state: "detached" });
  await page.getByRole("link", { name: "Two steps out" }).click();
  await sees("One step out", "two-steps");
  await page.getByLabel("Path from here to").fill("api:deployment:2");
  await page.keyboard.press("Enter");
  await sees("Shipped by", "path");
});

test("a pasted address opens its item, and titles stay text", async () => {
  await search("https://gitlab.example.com/acme/shop/api/-/issues/901");
  await sees("WorkItem acme/shop/api#901");
  assert.ok((await page.locator("h1").textContent())?.startsWith(HOSTILE));
  assert.equal(await page.locator("img").count(), 0);
  await search("api#902");
  await sees("WorkItem acme/shop/api#902");
  assert.equal(await page.locator("h1 + .row .confidential").count(), 1);
  await search("api#899");
  await sees("near it: acme/shop/api#901");
});

test("a hub is one group in the graph, and pages in the list", async () => {
  await search("api#903");
  await sees("1 to 20 of 50,000", "hub");
  await clickInGraph("Mentioned in\n50,000", "node");
  await sees("All links");
  await page.getByRole("link", { name: "Next" }).click();
  await sees("21 to 40 of 50,000", "hub-page");
  await page.getByRole("link", { name: "Last" }).click();
  await sees(`Spoke ${903 + HUB_LINKS}`);
});

test("reports come as tables and charts, and status is shown", async () => {
  await page.getByRole("link", { name: "Reports" }).click();
  await page.getByRole("link", { name: "review-wait" }).click();
  await sees("Hours to review", "report");
  assert.deepEqual([await page.locator(".bar").count(), await page.locator("tbody tr").count()], [3, 3]);
  await page.getByLabel("In", { exact: true }).fill("helpdesk");
  await page.getByRole("button", { name: "Run" }).click();
  await sees("the source has no merge requests");
  await page.getByRole("link", { name: "Status" }).click();
  await sees("acme-support", "status");
});

test("nothing was asked of another host, and no script failed", () => {
  assert.deepEqual(faults, []);
});
