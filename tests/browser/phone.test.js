// What a move needs is in view with the stones, and stays where the finger is.

import assert from "node:assert/strict";

import { PHONE, follow, hasHeaps, isInView, press, sees, stone, visit } from "./support.js";

/** @import { Page } from "playwright-core" */

/**
 * Where the buttons of a move are. Three of them take turns in the first place.
 * @param {Page} page
 */
function places(page) {
  return page
    .locator("#buttons button:visible")
    .evaluateAll((all) => all.map((button) => JSON.stringify(button.getBoundingClientRect())));
}

visit(
  "the first screen holds all that a move needs",
  "",
  async (page) => {
    const titles = { nim2: "Nim 2", kayles: "Kayles", fibonacci: "Fibonacci Nim", nim: "Nim" };
    for (const [name, title] of Object.entries(titles)) {
      await page.selectOption("#catalogue", name);
      await sees(page, "#title", new RegExp(`^${title}$`));
      for (const part of ["#heaps", "#how", "#commit", "#undo", "#to-understand"])
        await isInView(page, part);
    }
    await sees(page, "#verdict", "you win");
    await isInView(page, "#verdict");
    await page.waitForSelector("#binary table");
    await press(page, "Understand");
    for (const part of ["#heaps", "#binary table"]) await isInView(page, part);
    await press(page, "Tour");
    await sees(page, "#lesson-count", "Step 1");
    for (const part of ["#lesson-task", "#heaps", "#how", "#commit"]) await isInView(page, part);
  },
  PHONE,
);

visit(
  "no button moves, from the first touch to the end",
  "#v=1&game=kayles&heaps=4&against=person",
  async (page) => {
    const before = await places(page);
    /** @type {[() => Promise<unknown>, string, string][]} */
    const touches = [
      [() => stone(page, 1, 1).tap(), "#commit", "split the rest"],
      [() => stone(page, 1, 2).tap(), "#commit", "Take 2"],
      [() => stone(page, 1, 3).tap(), "#commit", "Play the move"],
      [() => page.tap("#commit"), "#objection", "Take 1 or 2"],
      [() => stone(page, 1, 3).tap(), "#commit", "Take 2"],
      [() => page.tap("#commit"), "#status", "Player 2 to move"],
      [() => page.tap("#hints"), "#hint-list", "No move wins"],
      [() => follow(page, "#v=1&game=nim2&heaps=0,0,1"), "#title", "Nim 2"],
      [() => stone(page, 3, 0).tap(), "#commit", "Take 1"],
      [() => page.tap("#commit"), "#turning", "never turned"],
    ];
    for (const [touch, part, text] of touches) {
      await touch();
      await sees(page, part, text);
      assert.deepEqual(await places(page), before, text);
    }
  },
  PHONE,
);

visit(
  "a double tap on the move button makes one move",
  "#v=1&game=nim&heaps=3,5,14&against=person",
  async (page) => {
    await stone(page, 3, 1).tap();
    await sees(page, "#commit", "Take 13");
    const box = await page.locator("#commit").boundingBox();
    assert(box);
    const tap = () => page.touchscreen.tap(box.x + 20, box.y + box.height - 5);
    await tap();
    await hasHeaps(page, "3 5 1");
    await tap();
    await hasHeaps(page, "3 5 1");
  },
  PHONE,
);

visit(
  "Discover shows a typo that is out of sight",
  "#v=1&game=nim&view=explore",
  async (page) => {
    await page.fill("#rules", "heaps any\nmove any x: x' < y");
    await press(page, "Discover a formula");
    await sees(page, "#finding mark", /^y$/);
    await isInView(page, "#finding");
  },
  PHONE,
);

visit(
  "the misère quotient is on offer, and its relations stay whole",
  "#v=1&game=octal:0.34&view=explore",
  async (page) => {
    await press(page, "Find the misère quotient");
    await sees(page, "#finding.proved", /12 elements[^]*period 8/);
    const relations = page.locator("#finding .item code", { hasText: "=" });
    const lines = await relations.evaluateAll((all) =>
      all.map((code) => [code.getClientRects().length, code.textContent?.split("=").length]),
    );
    assert(lines.length > 3);
    for (const relation of lines) assert.deepEqual(relation, [1, 2]);
  },
  PHONE,
);
