// An item's links as a picture. A kind with many links is one node, so a hub stays readable.
import cytoscape from "cytoscape";

import type { Card, Group, Shown } from "./api";
import { count, nameOf } from "./dom";

const MOST_DRAWN_OF_A_KIND = 8;
const COLOURS: Record<string, string> = {
  WorkItem: "#2e9153",
  MergeRequest: "#2456c4",
  Commit: "#8a63c9",
  Pipeline: "#d58512",
  Deployment: "#c2417f",
  User: "#178c99",
};

export interface GraphActions {
  openNode: (card: Card) => void;
  openEdge: (from: Card, to: Card) => void;
  openGroup: (group: Group) => void;
}

// Sets an edge apart by its ends, in either order.
export const pairOf = (a: string, b: string): string => [a, b].sort().join(" ");

function labelOf(card: Card, centre: Card): string {
  const home = /^[^#!@:]+(?=[#!@:])/.exec(centre.reference)?.[0];
  const full = nameOf(card);
  const short = full.replace(/^[^#!@:]*\/(?=.*[#!@:])/, "");
  const name = home !== undefined && full.startsWith(home) && /[#!@:]/.test(full.charAt(home.length)) ? full.slice(home.length).replace(/^:/, "") : short;
  const title = card.title.length > 19 ? `${card.title.slice(0, 18)}…` : card.title;
  return [name, card.type === "User" || card.key === centre.key ? "" : title, card.confidential ? "CONFIDENTIAL" : ""].filter((line) => line !== "").join("\n");
}

function elementsOf(shown: Shown, paged: boolean, actions: GraphActions): cytoscape.ElementDefinition[] {
  const nodes = new Map<string, cytoscape.ElementDefinition>();
  const edges = new Map<string, { words: Set<string>; source: string; target: string; both: boolean; open: () => void }>();
  const addNode = (card: Card, from?: Card): void => {
    if (nodes.has(card.key)) return;
    const data = { id: card.key, label: labelOf(card, shown.node), colour: COLOURS[card.type] ?? "#7b8597", from: from?.key, open: () => actions.openNode(card) };
    nodes.set(card.key, { data, classes: [from === undefined ? "centre" : "", card.confidential ? "confidential" : ""] });
  };
  // All links between two nodes are one line, and their evidence is shown together.
  const addEdge = (near: string, far: string, direction: string, word: string, open: () => void): void => {
    const [source, target] = direction === "out" ? [near, far] : [far, near];
    const edge = edges.get(pairOf(near, far)) ?? { words: new Set<string>(), source, target, both: false, open };
    edge.words.add(word.toLowerCase().replaceAll("_", " "));
    edge.both ||= edge.source !== source;
    edges.set(pairOf(near, far), edge);
  };
  const wordOf = (kind: string, types: string[]): string => (types.includes("blocks") ? "blocks" : kind);

  addNode(shown.node);
  for (const group of shown.groups) {
    if (!paged && group.total > MOST_DRAWN_OF_A_KIND) {
      const id = `${group.kind} ${group.direction}`;
      const open = (): void => actions.openGroup(group);
      nodes.set(id, { data: { id, label: `${group.heading}\n${count(group.total)}`, colour: "#c9cfda", from: shown.node.key, open }, classes: "group" });
      addEdge(shown.node.key, id, group.direction, group.kind, open);
      continue;
    }
    for (const { node, link_types } of group.links) {
      addNode(node, shown.node);
      addEdge(shown.node.key, node.key, group.direction, wordOf(group.kind, link_types), () => actions.openEdge(shown.node, node));
    }
  }
  for (const step of shown.further ?? []) {
    if (!nodes.has(step.from.key)) continue;
    addNode(step.to, step.from);
    addEdge(step.from.key, step.to.key, step.direction, wordOf(step.kind, step.link_types), () => actions.openEdge(step.from, step.to));
  }
  const lines = [...edges].map(([id, { words, source, target, both, open }]) => ({
    data: { id, source, target, label: [...words].join("\n"), open },
    classes: both ? "both" : "",
  }));
  return [...nodes.values(), ...lines];
}

const STYLE: cytoscape.StylesheetJson = [
  {
    selector: "node",
    style: {
      label: "data(label)", "background-color": "data(colour)", width: 22, height: 22, color: "#1d2330", "font-size": 12,
      "text-wrap": "wrap", "text-valign": "bottom", "text-margin-y": 4,
      "text-background-color": "white", "text-background-opacity": 0.85,
    },
  },
  { selector: ".centre", style: { width: 38, height: 38, "font-weight": "bold" } },
  { selector: ".above", style: { "text-valign": "top", "text-margin-y": -4 } },
  { selector: ".branch", style: { width: 14, height: 14, "font-size": 13, "text-valign": "center", "text-halign": "right", "text-margin-x": 4, "text-margin-y": 0 } },
  { selector: ".confidential", style: { "border-width": 3, "border-color": "#b3261e" } },
  { selector: ".group", style: { shape: "round-rectangle", width: 46, height: 30, "border-width": 4, "border-style": "double", "border-color": "#7b8597" } },
  {
    selector: "edge",
    style: {
      label: "data(label)", width: 2, "curve-style": "straight", "line-color": "#c3c9d4", color: "#5c6678", "font-size": 10,
      "target-arrow-shape": "triangle", "target-arrow-color": "#c3c9d4", "source-arrow-color": "#c3c9d4",
      "text-wrap": "wrap", "text-events": "yes", "text-background-color": "white", "text-background-opacity": 1,
    },
  },
  { selector: ".unlabelled", style: { label: "", width: 1.5 } },
  { selector: ".bent", style: { "curve-style": "unbundled-bezier", "control-point-distances": -50 } },
  { selector: ".both", style: { "source-arrow-shape": "triangle" } },
  { selector: ".chosen", style: { width: 3, "line-color": "#2456c4", "target-arrow-color": "#2456c4", "source-arrow-color": "#2456c4", color: "#2456c4" } },
];

type Positions = Record<string, cytoscape.Position>;

// An ellipse round the centre, with each label on the outside, clear of the lines.
function ringOf(graph: cytoscape.Core): Positions {
  const others = graph.nodes().not(".centre");
  const radius = Math.max(200, others.length * 15);
  const positions: Positions = { [graph.$(".centre").id()]: { x: 0, y: 0 } };
  others.forEach((node, index) => {
    const angle = (2 * Math.PI * index) / others.length - Math.PI / 2;
    const position = { x: 1.4 * radius * Math.cos(angle), y: radius * Math.sin(angle) };
    positions[node.id()] = position;
    node.toggleClass("above", position.y < 0);
  });
  return positions;
}

// A tree from left to right, with a line of text for each leaf.
function treeOf(graph: cytoscape.Core): Positions {
  const positions: Positions = {};
  let leaves = 0;
  const place = (node: cytoscape.NodeSingular, level: number): number => {
    const children = graph.nodes().filter((other) => other.data("from") === node.id()).nodes();
    const heights = children.map((child) => place(child, level + 1));
    const y = heights.length === 0 ? 24 * leaves++ : (Math.min(...heights) + Math.max(...heights)) / 2;
    positions[node.id()] = { x: level === 0 ? 0 : 400 * level - 260, y };
    if (level > 0) node.addClass("branch").data("label", String(node.data("label")).replaceAll("\n", "  "));
    return y;
  };
  graph.edges().addClass("unlabelled");
  place(graph.$(".centre").nodes().first(), 0);
  // A straight line within a column would seem to join every dot on its way.
  graph.edges().filter((edge) => positions[edge.source().id()]?.x === positions[edge.target().id()]?.x).addClass("bent");
  return positions;
}

export function drawGraph(container: HTMLElement, shown: Shown, paged: boolean, actions: GraphActions): cytoscape.Core {
  const elements = elementsOf(shown, paged, actions);
  const graph = cytoscape({ container, elements, style: STYLE, layout: { name: "preset" }, minZoom: 0.1, maxZoom: 1.6, autounselectify: true });
  graph.layout({ name: "preset", positions: shown.further === undefined ? ringOf(graph) : treeOf(graph), padding: 16 }).run();
  graph.on("tap", "node, edge", (event) => ((event.target as cytoscape.Singular).data("open") as () => void)());
  graph.on("mouseover mouseout", "node, edge", (event) => {
    container.style.cursor = event.type === "mouseover" ? "pointer" : "";
  });
  return graph;
}
