// How far indexing has come, and what the graph holds.
import { ask, type Row, type Status } from "./api";
import * as dom from "./dom";
import { chart, table } from "./table";

function progressOf(space: Status["namespaces"][number]): Row {
  const pipelines = Object.entries(space.pipelines).filter(([, { state }]) => state !== "no data");
  const late = pipelines.filter(([, { state }]) => state !== "current").map(([name, { state }]) => `${name}: ${state}`);
  return {
    namespace: space.id === null ? "users and runners" : space.path,
    state: space.problem !== "" ? `not indexed: ${space.problem}` : late.length > 0 ? late.join(", ") : "current",
    lag_seconds: Math.max(0, ...pipelines.map(([, pipeline]) => pipeline.lag_seconds)),
    last_error: [...new Set(pipelines.map(([, pipeline]) => pipeline.last_error))].join(" ").trim(),
  };
}

export async function statusView(): Promise<dom.View> {
  const status = await ask<Status>("status");
  const bars = (heading: string, tally: Record<string, number>): dom.Child =>
    chart(Object.entries(tally).map(([name, count]) => ({ name, count })), ["name", "count"], heading);
  const hidden = status.namespace_count - status.namespaces.length;
  return {
    title: "Status",
    content: [
      dom.make("h1", {}, "Indexing status"),
      status.writer_at_work && dom.row(dom.faint("A pass is under way.")),
      dom.panel("", table(status.namespaces.map(progressOf)), hidden > 0 && dom.faint(`and ${dom.count(hidden)} more`)),
      dom.make("div", { className: "cards" }, bars("Nodes", status.nodes), bars("Edges", status.edges), bars("Unresolved references", status.unresolved)),
    ],
  };
}
