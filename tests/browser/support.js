// A real Chromium, on the page of a real server or, with TRANSPORT=site, on the static site.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

import { findProgram, startServer, startSite } from "./hosts.js";

/** @import { Browser, BrowserContext, BrowserContextOptions, Page } from "playwright-core" */

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 30_000);
const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const ON_SITE = process.env.TRANSPORT === "site";
export const LAPTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

/** @type {Browser} */
let browser;
/** @type {{ url: string, stop: () => Promise<unknown> }} */
let server;
/** @type {Map<BrowserContextOptions, BrowserContext>} */
const contexts = new Map();
/** @type {string[]} */
const faults = [];

before(async () => {
  server = await (ON_SITE ? startSite() : startServer());
  const executablePath = findProgram("CHROMIUM", ["chromium"]);
  browser = await chromium.launch({ executablePath, args: QUIET_FLAGS });
});

after(async () => {
  await server?.stop();
  await browser?.close();
});

/**
 * A window costs far more than a tab, so tests share one, and empty its storage.
 * @param {BrowserContextOptions} options
 */
async function openWindow(options) {
  const context = await browser.newContext(options);
  contexts.set(options, context);
  context.setDefaultTimeout(PATIENCE_MS);
  context.on("weberror", (thrown) => faults.push(String(thrown.error())));
  context.on(
    "console",
    (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()),
  );
  context.on(
    "request",
    (sent) => new URL(sent.url()).hostname !== "127.0.0.1" && faults.push(sent.url()),
  );
  // This tab keeps it open.
  await context.newPage();
  return context;
}

/**
 * A test that starts from a link. It also fails if a script throws, breaks the content security
 * policy, or fetches from elsewhere.
 * @param {string} name
 * @param {string} fragment
 * @param {(page: Page) => Promise<void>} body
 * @param {BrowserContextOptions} options
 */
export function visit(name, fragment, body, options = LAPTOP) {
  test(name, async () => {
    const context = contexts.get(options) ?? (await openWindow(options));
    try {
      const page = await context.newPage();
      const tools = await context.newCDPSession(page);
      const { origin } = new URL(server.url);
      await tools.send("Storage.clearDataForOrigin", { origin, storageTypes: "local_storage" });
      await page.goto(server.url + fragment);
      await page.waitForSelector("nav [aria-current]");
      await body(page);
    } finally {
      for (const page of context.pages().slice(1)) await page.close();
      assert.deepEqual(faults.splice(0), []);
    }
  });
}

/**
 * Waits until a part of the page shows this text.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
export async function sees(page, selector, text) {
  const part = page.locator(selector);
  try {
    await part.filter({ hasText: text }).first().waitFor();
  } catch {
    assert.fail(`${selector} shows ${JSON.stringify(await part.allInnerTexts())}, not ${text}`);
  }
}

/**
 * @param {Page} page
 * @param {string} name
 */
export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/**
 * The stone to point at, to leave so many in a heap (from 1).
 * @param {Page} page
 * @param {number} heap
 * @param {number} left
 */
export function stone(page, heap, left) {
  return page.locator(`#heaps .heap:nth-child(${heap}) .stone`).nth(left);
}

/**
 * @param {Page} page
 * @param {number} heap
 * @param {number} left
 */
export async function leave(page, heap, left) {
  await stone(page, heap, left).click();
  await page.click("#commit");
}

/**
 * Waits until the board, and the address with it, have these heaps.
 * @param {Page} page
 * @param {string} heaps
 */
export async function hasHeaps(page, heaps) {
  await sees(page, "#moves [aria-current=true] .sizes", new RegExp(`^${heaps}$`));
  const shown = await page.locator("#heaps :is(.count, .number)").allInnerTexts();
  assert.equal(shown.join(" "), heaps);
  await page.waitForURL((url) => `${url}&`.includes(`heaps=${heaps.replaceAll(" ", ",")}&`));
}

/**
 * Checks that all of an element is inside the window, and not under the controls of a move.
 * @param {Page} page
 * @param {string} selector
 */
export async function isInView(page, selector) {
  const part = page.locator(selector);
  await part.waitFor();
  const [top, bottom, end] = await part.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    const dock = document.querySelector("#dock");
    const covers = dock && !dock.contains(element) && getComputedStyle(dock).position === "fixed";
    return [top, bottom, innerHeight - (covers ? dock.clientHeight : 0)];
  });
  assert(
    Number(top) >= 0 && Number(bottom) <= Number(end),
    `${selector}: ${top} to ${bottom} of ${end}`,
  );
}

/**
 * Waits until a field holds this text.
 * @param {Page} page
 * @param {string} selector
 * @param {string} text
 */
export async function holds(page, selector, text) {
  const deadline = Date.now() + PATIENCE_MS;
  while ((await page.inputValue(selector)) !== text && Date.now() < deadline)
    await page.waitForTimeout(50);
  assert.equal(await page.inputValue(selector), text);
}

/**
 * Opens the one entry of the list of recent work that has this text.
 * @param {Page} page
 * @param {string} text
 */
export async function reopen(page, text) {
  await page.click("#recent");
  await page.locator("#kept li button:first-child", { hasText: text }).click();
}

/**
 * Another tab of the same browser.
 * @param {Page} page
 * @param {string} fragment
 */
export async function newTab(page, fragment = "") {
  const tab = await page.context().newPage();
  await tab.goto(new URL(fragment, page.url()).href);
  await tab.waitForSelector("nav [aria-current]");
  return tab;
}

/**
 * Follows a link without leaving the page.
 * @param {Page} page
 * @param {string} fragment
 */
export function follow(page, fragment) {
  return page.evaluate((hash) => void (location.hash = hash), fragment);
}
