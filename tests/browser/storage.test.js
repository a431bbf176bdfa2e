// Games and rules outlive the tab. The records here are in format 1: add to them, but never change them.

import assert from "node:assert/strict";

import { hasHeaps, holds, leave, newTab, press, reopen, sees, stone, visit } from "./support.js";

/** @import { Page } from "playwright-core" */

const TWO_PLAYERS = "#v=1&game=nim&heaps=3,5,7&against=person";
const RULES = "# Mine\nheaps any\nmove any x: x - x' in {1, 3}";

const STORED = {
  "bouton.1.a":
    '{"saved":1700000000000,"title":"Nim 2","link":"#v=1&game=nim2&heaps=3,5,8&token.special=1,1&against=person","match":"m","moves":[{"changes":[{"heap":0,"to":["2"]},{"heap":2,"to":["4"]}],"spend":"special","state":[]},{"changes":[{"heap":1,"to":["1"]}],"spend":null,"state":[]}]}',
  "bouton.1.b":
    '{"saved":1700000000001,"title":"Ones","link":"#v=1&heaps=6&view=explore&claim=n+%25+2+%3D%3D+0&rules=%23+Ones%0Aheaps+n%0Amove+n+-+n%27+%3D%3D+1"}',
};

/**
 * @param {Page} page
 * @param {Record<string, string>} items
 */
function store(page, items) {
  return page.evaluate((all) => void Object.assign(localStorage, all), items);
}

/**
 * The entries of one list, without their times.
 * @param {Page} page
 * @param {"games" | "rules"} kind
 */
async function listed(page, kind) {
  await page.click("#recent");
  const entries = await page.locator(`#kept-${kind} button > :nth-child(2)`).allTextContents();
  await press(page, "Close");
  return entries;
}

visit(
  "a game and typed rules outlive their tab",
  "#v=1&game=kayles&heaps=7&against=person",
  async (page) => {
    await leave(page, 1, 4);
    await sees(page, "#status", "split the rest");
    await press(page, "Explore");
    await page.fill("#rules", RULES);
    await page.keyboard.type(" # slowly");
    await page.fill("#claim", "a % 2 == 0");
    const later = await newTab(page);
    await page.close();
    assert.equal((await listed(later, "rules")).length, 1);
    await reopen(later, "slowly");
    await holds(later, "#rules", `${RULES} # slowly`);
    await holds(later, "#claim", "a % 2 == 0");
    await reopen(later, "1 move from 7");
    await sees(later, "#status", /split the rest.*Player 2 to move/);
    await press(later, "Undo");
    await hasHeaps(later, "7");
  },
);

visit("rules that are typed over are kept", `${TWO_PLAYERS}&view=explore`, async (page) => {
  await page.fill("#rules", RULES);
  await page.fill("#rules", "heaps n");
  await reopen(page, "{1, 3}");
  await holds(page, "#rules", RULES);
});

visit("records of format 1 open, and others are left alone", "", async (page) => {
  const others = { "bouton.2.a": STORED["bouton.1.a"], "bouton.1.c": "{", "bouton.1.d": "null" };
  const illegal = STORED["bouton.1.a"].replace("Nim 2", "Altered").replace('["1"]', '["9"]');
  await store(page, { ...STORED, ...others, "bouton.1.e": illegal });
  await reopen(page, "Altered");
  await sees(page, "#kept-objection", "Altered cannot be opened. Heap 2 cannot grow.");
  await press(page, "Close");
  await reopen(page, "Nim 2");
  await hasHeaps(page, "2 1 4");
  await sees(page, ".player:first-child", "special move spent");
  await reopen(page, "Ones");
  await press(page, "Prove mine");
  await sees(page, "#finding.proved", "n % 2 == 0");
  for (const [key, value] of Object.entries(others))
    assert.equal(await page.evaluate((name) => localStorage[name], key), value);
});

visit("two tabs that go on with one game keep both lines", TWO_PLAYERS, async (page) => {
  await leave(page, 3, 4);
  await hasHeaps(page, "3 5 4");
  const other = await newTab(page);
  await reopen(other, "1 move");
  await hasHeaps(other, "3 5 4");
  await leave(other, 1, 0);
  await hasHeaps(other, "0 5 4");
  await leave(page, 2, 1);
  await hasHeaps(page, "3 1 4");
  await leave(page, 2, 0);
  await hasHeaps(page, "3 0 4");
  const last = await newTab(page);
  assert.deepEqual(await listed(last, "games"), ["3 moves from 3 5 7", "2 moves from 3 5 7"]);
  await reopen(last, "2 moves");
  await hasHeaps(last, "0 5 4");
});

visit("a full storage loses nothing, and says so", TWO_PLAYERS, async (page) => {
  await leave(page, 3, 4);
  await hasHeaps(page, "3 5 4");
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage[`filler ${size}`] = "x".repeat(size);
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await leave(page, 2, 1);
  await page.waitForSelector("#recent.unsaved");
  assert.deepEqual(await listed(page, "games"), ["2 moves from 3 5 7", "1 move from 3 5 7"]);
  await page.evaluate(() => {
    for (const key of Object.keys(localStorage))
      if (key.startsWith("filler")) localStorage.removeItem(key);
  });
  await leave(page, 2, 0);
  await hasHeaps(page, "3 0 4");
  await page.waitForSelector("#recent:not(.unsaved)");
  assert.deepEqual(await listed(await newTab(page), "games"), ["3 moves from 3 5 7"]);
});

visit("without any storage the list lasts as long as the tab", TWO_PLAYERS, async (page) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("no storage", "SecurityError");
      },
    });
  });
  await page.reload();
  await stone(page, 3, 4).dblclick();
  await hasHeaps(page, "3 5 4");
  await press(page, "Nim 3");
  await sees(page, "#title", "Nim 3");
  await page.click("#recent");
  await sees(page, "#unsaved:visible", "only as long as this tab");
  await page.click("#kept-games button");
  await hasHeaps(page, "3 5 4");
});

visit("the oldest games make way, but rules do not", TWO_PLAYERS, async (page) => {
  const games = Array.from({ length: 50 }, (_, age) => [
    `bouton.1.game${age}`,
    JSON.stringify({ ...JSON.parse(STORED["bouton.1.a"]), saved: 1710000000000 - age }),
  ]);
  await store(page, { ...Object.fromEntries(games), "bouton.1.b": STORED["bouton.1.b"] });
  await leave(page, 3, 4);
  await hasHeaps(page, "3 5 4");
  const keys = await page.evaluate(() => Object.keys(localStorage));
  assert.equal(keys.length, 51);
  assert(keys.includes("bouton.1.b") && !keys.includes("bouton.1.game49"));
});

visit("an entry can be removed, and kept after all", "", async (page) => {
  await store(page, STORED);
  await page.click("#recent");
  await page.locator("#kept-games").getByText("Remove").dblclick();
  await page.locator("#kept-rules").getByText("Remove").click();
  await press(page, "Close");
  assert.deepEqual(await listed(page, "games"), ["2 moves from 3 5 8"]);
  assert.deepEqual(await listed(page, "rules"), []);
});
