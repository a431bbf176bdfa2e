import assert from "node:assert/strict";

import { PHONE, isInView, leave, press, sees, stone, visit } from "./support.js";

visit("each lesson can be solved", "#v=1&view=tour", async (page) => {
  await leave(page, 1, 0);
  await sees(page, "#lesson-feedback", "✕");
  await press(page, "Start over");
  await page.waitForSelector("#undo[aria-disabled=true]");
  await press(page, "Hints");
  for (let step = 1; step <= 7; step++) {
    await sees(page, "#lesson-count", `Step ${step} of 7`);
    // The last lesson says that it has one winning move, and where that leads.
    if (step === 7) await sees(page, "#hint-list", /1 winning move\s*Take 2 from heap 3/);
    await page.locator("#hint-list button.wins").first().click();
    await sees(page, "#lesson-feedback", "✓");
    await page.click("#lesson-next");
  }
  await sees(page, "#caption", "Lost positions");
});

visit(
  "binary is taught by groups, and a move is worked out",
  "#v=1&view=tour&lesson=groups",
  async (page) => {
    await page.waitForSelector(".groups");
    const groups = await page
      .locator(".groups tbody tr:last-child .group")
      .evaluateAll((all) => all.map((group) => group.children.length));
    assert.deepEqual(groups, [4, 1]);
    await press(page, "3 + 2");
    await sees(page, "#lesson-task", "Use only 4, 2 and 1");
    await press(page, "4 + 1");
    await page.reload();
    await press(page, "The 2");
    await stone(page, 3, 2).click();
    await sees(page, "#binary", "Every group has a partner");
    await page.click("#commit");
    await sees(page, "#lesson-feedback", "✓");
    await sees(page, "#lesson-task", /^Undo takes a move back/);
    await press(page, "Undo");
    await sees(page, "#lesson-task", "The 2 needs a partner");
  },
);

visit("praise goes when the win does", "#v=1&view=tour", async (page) => {
  await leave(page, 2, 3);
  await sees(page, "#lesson-feedback", "✓");
  await sees(page, "#status", "Your move");
  const larger = (await page.locator("#heaps .count").first().innerText()) === "3" ? 1 : 2;
  await leave(page, larger, 0);
  await sees(page, "#lesson-feedback", "✕ You gave up the win");
});

visit(
  "on a phone the table is in view with the stones",
  "#v=1&view=tour&lesson=xor",
  async (page) => {
    await page.waitForSelector("#binary table");
    await page.locator("#heaps").evaluate((heaps) => heaps.scrollIntoView());
    for (const part of ["#heaps", "#commit", "#binary table"]) await isInView(page, part);
    await stone(page, 1, 2).tap();
    await page.tap("#commit");
    await sees(page, "#status", /Computer: take/);
    await isInView(page, "#lesson-feedback p");
  },
  PHONE,
);

visit(
  "the tour shows no xor before it teaches it, with groups of 8",
  "#v=1&view=tour",
  async (page) => {
    for (const step of ["Step 1", "Step 2"]) {
      await sees(page, "#lesson-count", step);
      await page.waitForSelector("#insight:not(.stale) #verdict:not(:empty)");
      assert.doesNotMatch(await page.innerText("main"), /xor|binary|reasoning/i);
      await press(page, "Next");
    }
    await sees(page, "#lesson-text", "groups of 8");
    await sees(page, "#binary", "Xor");
  },
);
