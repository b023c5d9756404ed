// `weft mcp`, through the protocol's own client.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { SECRET, Site, WEFT } from "./site";

const site = new Site();
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command: WEFT, args: ["--data", site.data, "mcp"] }));
after(async () => {
  await client.close();
  site.remove();
});

async function call(name: string, values: Record<string, unknown>, fails = false): Promise<string> {
  const result = await client.callTool({ name, arguments: values });
  const text = (result.content as { text: string }[]).map((part) => part.text).join("");
  assert.equal(result.isError, fails, text);
  return text;
}

test("every tool is listed, and answers", async () => {
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name), ["schema", "search", "show", "path", "why", "report", "find", "status"]);
  assert.match(await call("schema", { name: "Deployment" }), /DEPLOYED_TO/);
  assert.ok((await call("search", { text: "master key" })).includes(`${SECRET}  [opened, CONFIDENTIAL]`));
  const shown = await call("show", { ref: "api#6" });
  assert.match(shown, /acme\/shop\/api!4 {2}Send an idempotency key/);
  assert.ok(shown.length < site.weft("show", "api#6", "--json").length / 5);
  assert.match(await call("path", { from: "helpdesk#1", to: "api:deployment:2" }), /api#6[^]*api!4[^]*DEPLOYED_TO/);
  assert.match(await call("why", { from: "api!4", to: "api#6" }), /@api-dev.*\n> mentioned in merge request !4/);
  assert.match(await call("report", { name: "reopened" }), /api#6.*@tester/);
  const merged = { type: "MergeRequest", where: [{ property: "state", value: "merged" }], group_by_link: { kind: "AUTHORED" } };
  assert.match(await call("find", merged), /^13 nodes\n.*\n@web-dev {2}Web developer {2}5\n/);
  assert.match(await call("status", {}), /"current"/);
});

test("a mistake is explained, and there is no way to run SQL", async () => {
  assert.match(await call("find", { type: "WorkItem", group_by: ["stat"] }, true), /nearest, state/);
  assert.match(await call("show", {}, true), /ref is missing/);
  await assert.rejects(client.callTool({ name: "sql", arguments: { query: "SELECT 1" } }), /no such tool/);
});

test("other commands can use the store meanwhile", () => {
  assert.match(site.weft("show", "api#6"), /charges the card twice/);
});

test("bad lines and a missing store do not end the conversation", () => {
  const request = (method: string, params: unknown): string => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const input = ["{", "[".repeat(100_000), "[]", request("tools/call", 5), request("other", {}), request("tools/call", { name: "status" })].join("\n");
  const lines = execFileSync(WEFT, ["--data", join(site.folder, "none"), "mcp"], { input, encoding: "utf8" }).trim().split("\n");
  const codes = lines.map((line) => (JSON.parse(line) as { error?: { code: number } }).error?.code);
  assert.deepEqual(codes, [-32700, -32700, -32600, -32602, -32601, undefined]);
  assert.match(lines.at(-1) ?? "", /there is no store/);
});
