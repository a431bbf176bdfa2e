// The page for keyboards, fingers and screen readers. With SHOTS=folder it also takes screenshots.

import assert from "node:assert/strict";
import axe from "axe-core";

import { LAPTOP, PHONE, hasHeaps, isInView, leave, press, sees, stone, visit } from "./support.js";

/** @import { Page } from "playwright-core" */

/** @type {Record<string, [string, (page: Page) => Promise<unknown>]>} */
const VIEWS = {
  play: [
    "#v=1&game=nim2&heaps=3,5,8",
    async (page) => {
      await press(page, "Hints");
      await sees(page, "#hint-list", "winning");
      await stone(page, 3, 7).click();
      await sees(page, "#shadow", "Mirrored");
    },
  ],
  review: [
    "#v=1&game=kayles&heaps=2",
    async (page) => {
      await leave(page, 1, 1);
      await sees(page, "#turning", "turned at move 1");
      await isInView(page, "#status");
      await isInView(page, "#turning");
    },
  ],
  recent: [
    "#v=1&game=nim&view=explore&claim=a+%3D%3D+b",
    async (page) => {
      await press(page, "Recent");
      await sees(page, "#kept-rules", "a == b");
    },
  ],
  tour: ["#v=1&view=tour&lesson=groups", (page) => page.waitForSelector(".groups")],
  explore: [
    "#v=1&game=nim3&heaps=1,4,7&view=explore",
    async (page) => {
      await page.waitForSelector("#legend .swatch");
      await press(page, "Discover a formula");
      await sees(page, "#finding", "Proved");
      await isInView(page, "#finding .formula >> nth=0");
    },
  ],
};

for (const [size, options] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  for (const [view, [link, reach]] of Object.entries(VIEWS)) {
    visit(
      `axe-core passes ${view} on a ${size}, light and dark`,
      link,
      async (page) => {
        await reach(page);
        await page.evaluate(axe.source);
        for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
          await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
          const { violations, passes } = /** @type {axe.AxeResults} */ (
            await page.evaluate("axe.run()")
          );
          assert.deepEqual(
            violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`)),
            [],
          );
          assert(passes.some(({ id }) => id === "color-contrast"));
        }
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        assert.equal(width, options.viewport.width);
        if (process.env.SHOTS)
          await page.screenshot({
            path: `${process.env.SHOTS}/${view}-${size}.png`,
            fullPage: size === "phone",
          });
      },
      options,
    );
  }
}

visit(
  "on a laptop all of Explore is in the window",
  "#v=1&game=nim2&heaps=3,5,8&view=explore",
  async (page) => {
    await press(page, "Discover a formula");
    await sees(page, "#finding", "Proved");
    for (const part of ["#games", "#finding", "#readout", "#cells", "#rules"])
      await isInView(page, part);
  },
);

visit(
  "on a phone a stone fits a finger, and the help names no keys",
  "",
  async (page) => {
    const box = await stone(page, 1, 0).boundingBox();
    assert(box && box.width >= 44, JSON.stringify(box));
    await sees(page, "#how", /^Touch a stone to choose, and again to play.$/);
  },
  PHONE,
);

visit("the focus stays on the board", "#v=1&game=nim&heaps=2&against=person", async (page) => {
  const focus = () =>
    page.evaluate(() => document.activeElement?.id || document.activeElement?.role);
  await stone(page, 1, 1).click();
  await page.press("#clear", "Enter");
  assert.equal(await focus(), "slider");
  for (const key of ["Home", "Enter"]) await page.keyboard.press(key);
  await hasHeaps(page, "0");
  assert.equal(await focus(), "status");
  await page.press("#undo", "Enter");
  await hasHeaps(page, "2");
  assert.equal(await focus(), "undo");
  await page.press("#redo", "Enter");
  await page.press("#again", "Enter");
  await hasHeaps(page, "2");
  assert.equal(await focus(), "slider");
});

visit(
  "arrow keys scroll to the heap that they choose",
  `#v=1&game=nim&heaps=${"2,".repeat(19)}3`,
  async (page) => {
    await page.getByRole("slider", { name: "Stones to leave in heap 1", exact: true }).focus();
    for (let heap = 1; heap < 20; heap++) await page.keyboard.press("ArrowDown");
    await isInView(page, "#heaps .heap:last-child .stones:focus");
  },
);
