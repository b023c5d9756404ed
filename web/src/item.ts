// One item: its links as a graph and as lists, its timeline, and the evidence for a chosen link.
import type cytoscape from "cytoscape";

import { ask, type Card, type Group, type Proof, type Shown, type Step } from "./api";
import * as dom from "./dom";
import { drawGraph, pairOf } from "./graph";

const PAGE = 20;

type Place = Record<string, string | undefined>;

// Choosing an edge changes the address, and must not lose the graph's layout.
let drawn: { place: string; graph: cytoscape.Core; side: HTMLElement } | undefined;
const withoutEdge = (place: Place): string => dom.address("item", { ...place, a: undefined, b: undefined });
const edgeAddress = (place: Place, a: Card, b: Card): string => dom.address("item", { ...place, a: a.key, b: b.key });
const groupAddress = (place: Place, group: Group, offset = 0): string =>
  dom.address("item", { ref: place.ref, kinds: group.kind, direction: group.direction, offset: offset > 0 ? offset : undefined });

function proofView(proof: Proof): HTMLElement {
  const origin = proof.on === null ? `row ${proof.row} of ${proof.table}` : `note on ${proof.on}`;
  return dom.make(
    "div", {},
    dom.time(proof.at), " ",
    proof.author !== null && dom.link(dom.address("item", { ref: proof.author }), proof.author), " ",
    dom.faint(origin), " ", proof.confidential && dom.confidentialBadge(), " ", dom.gitlabLink(proof.url),
    dom.make("blockquote", {}, proof.text),
  );
}

async function evidenceView(place: Place): Promise<HTMLElement> {
  const { edges } = await ask<{ edges: (Step & { evidence: Proof[]; total: number })[] }>("why", { from: place.a, to: place.b });
  const parts = edges.flatMap((edge) => [
    dom.make("h2", {}, `${dom.nameOf(edge.from)} ${edge.kind} ${dom.nameOf(edge.to)} `, dom.faint(edge.link_types.join(", "))),
    ...edge.evidence.map(proofView),
    edge.total > edge.evidence.length && dom.faint(`and ${dom.count(edge.total - edge.evidence.length)} more`),
  ]);
  return dom.panel("", ...(parts.length > 0 ? parts : ["No edge joins these now. "]), dom.link(withoutEdge(place), "Close"));
}

// False unless the item at `place` is the one on the page.
export async function showEvidence(place: Place): Promise<boolean> {
  if (drawn?.place !== withoutEdge(place)) return false;
  const { graph, side } = drawn;
  const asked = location.hash;
  graph.edges().removeClass("chosen");
  const chosen = place.a !== undefined && place.b !== undefined ? graph.getElementById(pairOf(place.a, place.b)) : undefined;
  chosen?.addClass("chosen");
  const evidence = chosen && (await evidenceView(place).catch(dom.problemPanel));
  if (location.hash !== asked) return true;
  side.querySelector(".evidence")?.remove();
  if (evidence === undefined) return true;
  evidence.classList.add("evidence");
  side.prepend(evidence);
  evidence.scrollIntoView({ block: "nearest" });
  return true;
}

function groupView(place: Place, centre: Card, group: Group): HTMLElement {
  const offset = Number(place.offset ?? 0);
  const end = offset + group.links.length;
  const lines = group.links.map(({ node, link_types }) => [
    ...dom.cardLine(node), " ", dom.faint(link_types.filter((type) => type !== "mention").join(", ")), " ",
    dom.link(edgeAddress(place, centre, node), "why?"),
  ]);
  const pager =
    group.total > group.links.length &&
    dom.row(
      offset > 0 && dom.link(groupAddress(place, group, offset - PAGE), "Previous"),
      dom.faint(`${dom.count(offset + 1)} to ${dom.count(end)} of ${dom.count(group.total)}`),
      end < group.total && dom.link(groupAddress(place, group, end), "Next"),
      end + PAGE < group.total && dom.link(groupAddress(place, group, Math.floor((group.total - 1) / PAGE) * PAGE), "Last"),
    );
  return dom.panel(`${group.heading} (${dom.count(group.total)})`, pager, dom.list(lines));
}

function timelineView(shown: Shown): HTMLElement {
  const events = dom.list(
    shown.timeline.map(({ at, what, node }) => [dom.time(at), dom.make("span", {}, dom.faint(what), " ", ...(node === null ? [] : dom.cardLine(node)))]),
  );
  events.classList.add("timeline");
  const partial = shown.groups.some((group) => group.total > group.links.length);
  return dom.panel("Timeline", partial && dom.faint(`With ${PAGE} links of each kind at most.`), events);
}

export async function itemView(place: Place): Promise<dom.View> {
  const { ref, kinds, direction, offset, depth } = place;
  const shown = await ask<Shown>("show", { ref, kinds, direction, offset, depth, limit: PAGE });
  const { node } = shown;
  const canvas = dom.make("div", { className: "panel graph", role: "img", ariaLabel: "The links, which are also listed below" });
  const groups = shown.groups.map((group) => groupView(place, node, group));
  // While paging through one kind, its list belongs beside the picture.
  const side = dom.make("div", { className: "side" }, ...(kinds === undefined ? [timelineView(shown)] : groups.splice(0)));
  const deep = depth !== undefined;
  const outside = shown.unresolved.map((u) => [u.reference, " ", dom.faint(u.explanation)]);
  return {
    title: dom.nameOf(node),
    content: [
      dom.make("h1", {}, node.title === "" ? node.reference : node.title),
      dom.row(
        dom.faint(`${node.type} ${node.reference}`), ...dom.marks(node), dom.gitlabLink(node.url),
        kinds !== undefined && dom.link(dom.address("item", { ref }), "All links"),
        dom.link(dom.address("item", { ref, kinds, direction, offset, depth: deep ? undefined : 2 }), deep ? "One step out" : "Two steps out"),
        node.type === "WorkItem" && dom.link(dom.address("report", { name: "trace", ref }), "Trace"),
        dom.faint("Click a line for its evidence, or a dot to go there."),
      ),
      dom.make("div", { className: "item" }, canvas, side),
      dom.make(
        "div", { className: "cards" },
        ...groups,
        outside.length > 0 && dom.panel("References that lead outside the graph", dom.list(outside)),
      ),
      dom.form("path", { from: ref }, dom.field("to", "Path from here to", "", "group/project!1"), dom.make("button", {}, "Find")),
    ],
    start: () => {
      const graph = drawGraph(canvas, shown, kinds !== undefined, {
        openNode: (card) => (location.hash = dom.address("item", { ref: dom.refOf(card) })),
        openEdge: (a, b) => (location.hash = edgeAddress(place, a, b)),
        openGroup: (group) => (location.hash = groupAddress(place, group)),
      });
      drawn = { place: withoutEdge(place), graph, side };
      void showEvidence(place);
      return () => {
        drawn = undefined;
        graph.destroy();
      };
    },
  };
}
