// Rows as a table, and as bars.
import type { Row } from "./api";
import * as dom from "./dom";

const MOST_BARS = 20;
const REFERENCE = /^(@[\w.-]+|[\w.-]+\/[\w./-]+([#!]\d+|@[0-9a-f]+|:[a-z]+:\d+)?)$/;
const REFERRING_COLUMNS = new Set(["reference", "issue", "first", "project", "author", "accounts", "by"]);

const headingOf = (column: string): string => column.charAt(0).toUpperCase() + column.slice(1).replaceAll("_", " ");

function textOf(value: unknown): string {
  if (value === null || value === undefined) return "unknown";
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "string" ? value : typeof value === "number" ? dom.count(value) : JSON.stringify(value);
}

function cellOf(column: string, value: unknown): dom.Child {
  if (column === "confidential") return Boolean(value) && dom.confidentialBadge();
  const text = textOf(value);
  if (value === null) return dom.faint(text);
  return REFERRING_COLUMNS.has(column) && REFERENCE.test(text) ? dom.link(dom.address("item", { ref: text }), text) : text;
}

export function table(rows: Row[]): HTMLElement {
  const columns = Object.keys(rows[0] ?? {});
  const numeric = new Set(columns.filter((column) => rows.some((row) => typeof row[column] === "number")));
  const align = (column: string): { className: string } => ({ className: numeric.has(column) ? "number" : "" });
  const head = dom.make("tr", {}, ...columns.map((column) => dom.make("th", align(column), column === "confidential" ? "" : headingOf(column))));
  const body = rows.map((row) => dom.make("tr", {}, ...columns.map((column) => dom.make("td", align(column), cellOf(column, row[column])))));
  return dom.make("table", {}, dom.make("thead", {}, head), dom.make("tbody", {}, ...body));
}

// The last column gives a bar's length, and the others its label.
export function chart(rows: Row[], columns: string[], heading?: string): dom.Child {
  const measure = columns.at(-1) ?? "";
  const measured = rows.filter((row) => typeof row[measure] === "number");
  const bars = measured.slice(0, MOST_BARS);
  const longest = Math.max(...bars.map((row) => Number(row[measure])));
  const cells = bars.flatMap((row) => {
    const bar = dom.make("div", { className: "bar" });
    bar.style.width = `${longest > 0 ? (100 * Math.max(0, Number(row[measure]))) / longest : 0}%`;
    const label = columns.slice(0, -1).map((column) => textOf(row[column])).join(" › ");
    return [dom.make("span", {}, label), bar, dom.make("span", { className: "number" }, textOf(row[measure]))];
  });
  const title = (heading ?? headingOf(measure)) + (measured.length > bars.length ? `, the first ${MOST_BARS}` : "");
  return bars.length > 0 && dom.panel(title, dom.make("div", { className: "chart" }, ...cells));
}
