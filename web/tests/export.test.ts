// Each format, through a reader that weft shares no code with.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { parse } from "csv-parse/sync";
import { parquetReadObjects } from "hyparquet";

import { openBrowser } from "./browser";
import { HOSTILE, SECRET, Site } from "./site";

type Row = Record<string, unknown>;

const site = new Site();
after(() => site.remove());
const SHOWN = HOSTILE.slice(0, 60);
const draw = (format: string, ...more: string[]): string => site.weft("export", "api#1", "--kind", "mentions", "--format", format, ...more);

async function tables(format: string, ...more: string[]): Promise<Map<string, Row[]>> {
  const folder = join(site.folder, format + more.join(""));
  site.weft("export", "--format", format, "--out", folder, ...more);
  const read = new Map<string, Row[]>();
  for (const name of readdirSync(folder)) {
    const bytes = readFileSync(join(folder, name));
    const rows = format === "csv" ? (parse(bytes, { columns: true }) as Row[]) : await parquetReadObjects({ file: new Uint8Array(bytes).buffer });
    read.set(name.replace(/\..*/, ""), rows);
  }
  return read;
}

test("the terminal gets no control characters, and confidential items are marked", () => {
  const shown = site.weft("show", "api#1");
  assert.ok(shown.includes(SHOWN) && shown.includes(`${SECRET}  [opened, CONFIDENTIAL]`));
  for (const words of [["show", "api#901"], ["search", "onerror"], ["report", "trace", "api#901"]]) assert.ok(!site.weft(...words).includes("\x1b"));
});

test("Graphviz reads DOT, and draws a title as its text", () => {
  const texts = (dot: string): string[] => {
    const drawn = JSON.parse(execFileSync("dot", ["-Tjson"], { input: dot, encoding: "utf8" })) as { objects: { _ldraw_: { text?: string }[] }[] };
    return drawn.objects.flatMap((node) => node._ldraw_.map((part) => part.text ?? ""));
  };
  const open = texts(draw("dot"));
  assert.ok(open.includes(`${SHOWN}...`), open.join("\n"));
  assert.ok(!open.includes(SECRET) && !open.includes("acme/shop/api#902"));
  const all = texts(draw("dot", "--confidential"));
  assert.ok(all.includes(SECRET) && all.includes("CONFIDENTIAL"));
  assert.throws(() => site.weft("export", "api#902"), { status: 3 });
});

test("Mermaid draws a title as its text", async () => {
  const browser = await openBrowser();
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ path: "node_modules/@mermaid-js/tiny/dist/mermaid.tiny.js" });
    await page.evaluate(async (text) => {
      const { mermaid } = window as unknown as { mermaid: { render: (id: string, text: string) => Promise<{ svg: string }> } };
      document.body.append(document.createRange().createContextualFragment((await mermaid.render("drawn", text)).svg));
    }, draw("mermaid"));
    const labels = await page.locator(".node").allTextContents();
    assert.ok(labels.includes(`acme/shop/api#901${SHOWN}...`), labels.join("\n"));
    assert.equal(labels.length, draw("mermaid").match(/^ {2}n\d+\[/gm)?.length);
    assert.equal(await page.locator("img").count(), 0);
  } finally {
    await browser.close();
  }
});

for (const format of ["csv", "parquet"]) {
  test(`${format} has the whole graph, with confidential items only on request`, async () => {
    const [open, all] = [await tables(format), await tables(format, "--confidential")];
    const item = (from: Map<string, Row[]>, iid: number): Row | undefined => from.get("gl_work_item")?.find((row) => row.reference === `acme/shop/api#${iid}`);
    assert.equal(item(open, 901)?.title, `${format === "csv" ? "'" : ""}${HOSTILE}\x1b[2J`);
    assert.equal(item(open, 902), undefined);
    assert.equal(String(item(all, 902)?.confidential), "true");
    const text = (from: Map<string, Row[]>): string => [...from.values()].flat().flatMap(Object.values).join(" ");
    for (const secret of [SECRET, "It was in the wiki", "Card numbers are written"]) assert.ok(text(all).includes(secret) && !text(open).includes(secret), secret);
    assert.equal(all.get("gl_edge")?.length, Number(site.weft("sql", "SELECT count() FROM gl_edge")));
    const exported = new Set([...open].flatMap(([table, rows]) => rows.map((row) => table.slice(3).replaceAll("_", "") + String(row.id))));
    const edges = open.get("gl_edge") ?? [];
    assert.equal(edges.length, all.get("gl_edge")?.filter((edge) => String(edge.confidential) === "false").length);
    for (const edge of edges) {
      for (const end of ["source", "target"]) assert.ok(exported.has(String(edge[`${end}_kind`]).toLowerCase() + String(edge[`${end}_id`])));
    }
  });
}
