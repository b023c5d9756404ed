// The server's named questions, and the forms of their answers.

export interface Card {
  type: string;
  key: string;
  reference: string;
  title: string;
  state: string;
  confidential: boolean;
  created_at: string | null;
  url: string | null;
}

export interface Group {
  kind: string;
  direction: "in" | "out";
  heading: string;
  total: number;
  links: { node: Card; link_types: string[]; created_at: string | null }[];
}

export interface Step {
  from: Card;
  to: Card;
  kind: string;
  direction: "in" | "out";
  heading: string;
  link_types: string[];
}

export interface Shown {
  node: Card;
  groups: Group[];
  further?: Step[];
  timeline: { at: string; what: string; link_types: string[]; node: Card | null }[];
  unresolved: { reference: string; kind: string; explanation: string }[];
}

export interface Proof {
  table: string;
  row: string;
  on: string | null;
  text: string;
  author: string | null;
  at: string | null;
  confidential: boolean;
  url: string | null;
}

export interface ReportHeading {
  name: string;
  summary: string;
  definition: string;
  takes_item: boolean;
}

export type Row = Record<string, unknown>;

export interface Report extends ReportHeading {
  answered: boolean;
  chart: string[];
  lacks: string[];
  notes: string[];
  rows: Row[];
  more: boolean;
}

export interface Status {
  namespaces: {
    id: number | null;
    path: string;
    problem: string;
    pipelines: Record<string, { state: string; lag_seconds: number; last_error: string }>;
  }[];
  namespace_count: number;
  writer_at_work: boolean;
  nodes: Record<string, number>;
  edges: Record<string, number>;
  unresolved: Record<string, number>;
}

export type Arguments = Record<string, string | number | undefined>;

export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly problem: { what: string; cause: string; fix: string },
  ) {
    super(problem.what);
  }
}

export function queryOf(values: Arguments): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (value !== undefined && value !== "") query.set(name, String(value));
  }
  return query.toString();
}

// Storage belongs to the origin with its port. A cookie would reach every other server on this host.
export function keepToken(token: string): void {
  localStorage.setItem("token", token);
}

export async function ask<Answer>(question: string, values: Arguments = {}): Promise<Answer> {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token") ?? ""}` };
  const response = await fetch(`api/${question}?${queryOf(values)}`, { headers });
  if (response.ok) return (await response.json()) as Answer;
  const fallback = { error: { what: `the server answered ${response.status}`, cause: "", fix: "see its log" } };
  const body = (await response.json().catch(() => fallback)) as typeof fallback;
  throw new Refusal(response.status, body.error);
}
