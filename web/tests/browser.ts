// Debian's Chromium. It cannot make its sandbox as root or in most containers, and opens only the tests' own pages.
import { type Browser, chromium } from "playwright-core";

export const openBrowser = (): Promise<Browser> => chromium.launch({ executablePath: "/usr/bin/chromium", chromiumSandbox: false });
