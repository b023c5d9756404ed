// The built program on the demo, with a hostile title, a confidential issue and a hub added to it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const WEFT = resolve("../build/weft");
export const HOSTILE = `=1+1 "]; n9 --> x <img src=x onerror=alert(1)> \\N &amp; #35; %%{init}%% \`*a*\` $$b$$`;
export const SECRET = "The master key leaked";
export const HUB_LINKS = 50_000;

export interface Service {
  origin: string;
  token: string;
  printed: () => { out: string; err: string };
  stop: () => Promise<void>;
}

export class Site {
  readonly folder = mkdtempSync(join(tmpdir(), "weft-"));
  readonly data = join(this.folder, "store");

  // In acme/shop/api, #901 has the hostile title and #902 is confidential. Each mentions #1. #903 is the hub.
  constructor(hubLinks = 0) {
    this.weft("demo");
    const api = "(SELECT project_id, namespace_id, traversal_path FROM gl_work_item WHERE title LIKE 'Search ignores%')";
    const hex = (text: string): string => `unhex('${Buffer.from(text).toString("hex")}')`;
    this.weft(
      "sql",
      `INSERT INTO lake.work_items (id, iid, title, confidential, project_id, namespace_id, traversal_path)
       SELECT n, n, multiIf(n = 901, ${hex(HOSTILE + "\x1b[2J")}, n = 902, '${SECRET}', n = 903, 'A hub', concat('Spoke ', toString(n))), n = 902, api.*
       FROM (SELECT 901 + number AS n FROM numbers(${3 + hubLinks})) AS items, ${api} AS api`,
    );
    this.weft(
      "sql",
      `INSERT INTO lake.siphon_notes (id, system, note, noteable_type, noteable_id, project_id, traversal_path)
       SELECT 1000000 + n, n != 903, if(n = 903, 'It was in the wiki', concat('mentioned in issue #', toString(n))), 'Issue',
              multiIf(n < 903, (SELECT id FROM gl_work_item WHERE title LIKE 'Search ignores%'), n = 903, 902, 903), project_id, traversal_path
       FROM (SELECT 901 + number AS n FROM numbers(${3 + hubLinks})) AS notes, ${api} AS api`,
    );
    this.weft("index");
  }

  weft(...words: string[]): string {
    return execFileSync(WEFT, ["--data", this.data, ...words], { encoding: "utf8", stdio: "pipe" });
  }

  async serve(settings: Record<string, string> = {}): Promise<Service> {
    const child = spawn(WEFT, ["--data", this.data, "run", "--role", "web", "--listen", "127.0.0.1:0"], { env: { ...process.env, ...settings } });
    const printed = { out: "", err: "" };
    child.stdout.on("data", (text: Buffer) => (printed.out += text.toString()));
    child.stderr.on("data", (text: Buffer) => (printed.err += text.toString()));
    const ended = once(child, "close");
    const isQuiet = "WEFT_LOG_FORMAT" in settings || "WEFT_RUN__TOKEN" in settings;
    while (!printed.err.includes("http://") || (!isQuiet && printed.out === "")) {
      if (child.exitCode !== null) throw new Error(printed.err);
      await new Promise((wake) => setTimeout(wake, 20));
    }
    return {
      origin: /http:\/\/[\d.:]+/.exec(printed.err)?.[0] ?? "",
      token: /#token=(\w+)/.exec(printed.out)?.[1] ?? "",
      printed: () => printed,
      stop: async () => {
        child.kill();
        await ended;
      },
    };
  }

  remove(): void {
    rmSync(this.folder, { recursive: true });
  }
}
