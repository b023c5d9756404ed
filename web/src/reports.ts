// The list of reports, and one report.
import { ask, type Report, type ReportHeading } from "./api";
import * as dom from "./dom";
import { chart, table } from "./table";

const ROWS = 200;

function results(report: Report): dom.Child[] {
  const lacks = `source has no ${report.lacks.join(", and no ")} here`;
  if (!report.answered) return [dom.notice(`This cannot be answered: the ${lacks}.`)];
  return [
    report.lacks.length > 0 && dom.notice(`The ${lacks}, so that part is unknown.`),
    chart(report.rows, report.chart),
    dom.panel("", report.rows.length === 0 ? "Nothing meets that definition." : table(report.rows)),
    report.more && dom.row(dom.faint(`These are the first ${report.rows.length} rows. Narrow it down, or run it in a terminal.`)),
    ...report.notes.map((note) => dom.row(dom.faint(note))),
  ];
}

export async function reportView(place: Record<string, string | undefined>): Promise<dom.View> {
  const { name, ref, since } = place;
  const { reports } = await ask<{ reports: ReportHeading[] }>("report");
  const chosen = reports.find((report) => report.name === name);
  if (chosen === undefined) {
    const cards = reports.map((report) =>
      dom.panel("", dom.make("h2", {}, dom.link(dom.address("report", { name: report.name }), report.name)), report.summary),
    );
    return { title: "Reports", content: [dom.make("h1", {}, "Reports"), dom.make("div", { className: "cards" }, ...cards)] };
  }
  // A failure keeps the form, so that its values can be corrected.
  const body = await ask<Report>("report", { name, ref, since, in: place.in, limit: ROWS }).then(results, (error: unknown) => [dom.problemPanel(error)]);
  return {
    title: chosen.name,
    content: [
      dom.make("h1", {}, chosen.summary),
      dom.row(dom.faint(chosen.definition)),
      dom.form(
        "report", { name },
        chosen.takes_item && dom.field("ref", "Issue", ref, "group/project#1"),
        dom.field("in", "In", place.in, "group or project"),
        dom.field("since", "Since", since, "2026-01-31 or 90d"),
        dom.make("button", {}, "Run"),
      ),
      ...body,
    ],
  };
}
