// The links here are in format 1, which people have kept. Add to them, but never change them.

import assert from "node:assert/strict";

import { hasHeaps, holds, leave, press, sees, visit } from "./support.js";

/** @type {Record<string, Record<string, string>>} */
const LINKS = {
  "#v=1&game=nim2&heaps=3,5,8&token.special=0,1&against=person&turn=2": {
    "#status": "Player 2 to move",
    ".player:first-child": "★ special move",
    ".player:last-child": "special move spent",
  },
  "#v=1&game=nim&misere=1&heaps=1,1,1&level=easy": {
    "#summary": "Whoever cannot move wins",
    "#verdict": "the computer wins",
  },
  "#v=1&game=fibonacci&heaps=20&state.limit=4": { "#extras": "Limit: 4" },
  "#v=1&game=nim-pass&heaps=2,3&token.pass=0": { "#extras": "shared pass spent" },
  "#v=1&game=subtract:1,3,4&heaps=7": { "#verdict": "the computer wins" },
  "#v=1&game=wythoff&heaps=3,5&view=explore": { "#caption": "Lost positions" },
  "#v=1&game=nim&heaps=3,5,7&view=explore&count=4&max=15&show=values&slice=2,9&claim=a+%3D%3D+b&given=c+%3E+0":
    {
      "#caption": "Grundy values, heaps up to 15, a = 2, b = 9",
    },
  "#v=1&view=tour&lesson=hidden": { "#lesson-title": "hide one stone" },
  "#v=1&heaps=6&rules=%23+Ones+%26+twos%0Aheaps+n%0Amove+n+-+n%27+in+%7B1,+2%7D": {
    "#title": "Ones & twos",
    "#verdict": "the computer wins",
  },
};

for (const [link, parts] of Object.entries(LINKS)) {
  visit(`${link} opens, and is written back the same`, link, async (page) => {
    for (const [selector, text] of Object.entries(parts)) await sees(page, selector, text);
    assert.equal(new URL(page.url()).hash, link);
  });
}

visit(
  "the address reopens a game in progress",
  "#v=1&game=nim3&heaps=1,4,7&against=person",
  async (page) => {
    await leave(page, 3, 6);
    await hasHeaps(page, "1 4 6");
    const other = await page.context().newPage();
    await other.goto(page.url());
    await hasHeaps(other, "1 4 6");
    await sees(other, "#title", "Nim 3");
    await sees(other, "#status", "Player 2 to move");
  },
);

visit("a bad link says why, and leaves a game to play", "", async (page) => {
  const reasons = {
    "#v=2&game=nim": "newer version",
    "#v=1&game=nim3&heaps=2,2,5": "both 2",
    "#v=1&game=nim&heaps=1,x": "not a number",
    "#v=1&game=nim&heaps=1,,2": "no size for heap 2",
    "#v=1&game=nim2&heaps=1&token.special=many": "not a count",
    "#v=1&game=<img src=x>": "<img src=x>",
  };
  for (const [link, reason] of Object.entries(reasons)) {
    await page.evaluate((hash) => (location.hash = hash), link);
    await sees(page, "#bad-link", reason);
    await sees(page, "#status", "Your move");
  }
});

visit("an empty field is as good as none", "#v=1&game=nim3&heaps=", async (page) => {
  await sees(page, "#title", "Nim 3");
  assert(await page.isHidden("#bad-link"));
});

visit(
  "a link whose rules cannot be read opens whole, once they are mended",
  "#v=1&misere=1&heaps=4,9&against=person&turn=2&claim=a+%3D%3D+b&rules=heaps+any%0Amove+any+x:+x%27+%3C+y",
  async (page) => {
    await sees(page, "#marks mark:visible", /^y$/);
    await holds(page, "#claim", "a == b");
    await page.fill("#rules", "heaps any\nmove any x: x' < x");
    await press(page, "Play these rules");
    await page.waitForSelector("#play");
    await hasHeaps(page, "4 9");
    await sees(page, "#status", "Player 2 to move");
    await sees(page, "#summary", "cannot move wins");
  },
);

visit(
  "a link whose rules have two readings opens whole, with the place marked",
  "#v=1&heaps=3,7&against=person&view=explore&claim=a+%3D%3D+b&rules=%23+Under+half%0Aheaps+any%0Amove+any+x:+0+%3C+x+-+x%27+%3C+x+/+2",
  async (page) => {
    const rules = "# Under half\nheaps any\nmove any x: 0 < x - x' < x / 2";
    await sees(page, "#marks mark:visible", /^x \/ 2$/);
    await sees(page, "#rules-objection", "2 * (x - x') < x");
    await sees(page, "#rules-objection", "x // 2");
    await holds(page, "#rules", rules);
    await holds(page, "#claim", "a == b");
    await page.fill("#rules", rules.replace("/", "//"));
    await press(page, "Play these rules");
    await page.waitForSelector("#play");
    await sees(page, "#title", "Under half");
    await hasHeaps(page, "3 7");
  },
);
