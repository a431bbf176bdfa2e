import assert from "node:assert/strict";

import {
  ON_SITE,
  PHONE,
  follow,
  hasHeaps,
  isInView,
  leave,
  press,
  sees,
  stone,
  visit,
} from "./support.js";

/** @import { Page } from "playwright-core" */

/**
 * Follows the hints until the game is over.
 * @param {Page} page
 */
async function playToTheEnd(page) {
  await press(page, "Hints");
  for (let moves = 1; ; moves += 2) {
    await page.locator("#hint-list button.wins").first().click();
    await page.waitForSelector(`#moves li:nth-child(${moves + 2}), #status .over`);
    if (await page.isVisible("#status .over")) return;
  }
}

for (const title of ["Nim", "Nim 2", "Nim 3"]) {
  visit(`a whole game of ${title} is won by following the hints`, "", async (page) => {
    await press(page, title);
    await sees(page, "#title", new RegExp(`^${title}$`));
    await playToTheEnd(page);
    await sees(page, "#status", "You win!");
    await sees(page, "#turning", "never turned");
  });
}

visit(
  "the computer punishes a slip, and the review finds it",
  "#v=1&game=nim&heaps=1,2",
  async (page) => {
    await leave(page, 2, 0);
    await sees(page, "#status", "Computer wins.");
    await sees(page, "#turning", "turned at move 1");
    await sees(page, "#moves", "Better: take 1 from heap 2");
    await press(page, "Undo");
    await hasHeaps(page, "1 2");
    await press(page, "Redo");
    await hasHeaps(page, "0 0");
  },
);

visit(
  "a special move takes from two heaps, once",
  "#v=1&game=nim2&heaps=3,5,8&against=person",
  async (page) => {
    await press(page, "★ Use the special move");
    await stone(page, 1, 2).click();
    await leave(page, 3, 4);
    await hasHeaps(page, "2 5 4");
    await sees(page, ".player:first-child", "special move spent");
    await sees(page, ".player:last-child", "★ special move");
    await leave(page, 2, 4);
    await hasHeaps(page, "2 4 4");
    assert(await page.isDisabled("button.token"));
  },
);

visit("Nim 3 refuses equal heaps, and says why", "#v=1&game=nim3&heaps=1,4,6", async (page) => {
  await leave(page, 3, 4);
  await sees(page, "#objection", "heaps 2 and 3 are both 4");
  await press(page, "Put back");
  await hasHeaps(page, "1 4 6");
});

visit("hints mark every stone", "#v=1&game=nim&heaps=3,5,7", async (page) => {
  await press(page, "Hints");
  await sees(page, "#hint-list", "3 winning moves");
  assert.equal(await page.locator(".stone.wins:last-child").count(), 3);
  assert.equal(await page.locator(".stone.loses").count(), 12);
});

visit(
  "the shadow hides a stone and mirrors the move",
  "#v=1&game=nim2&heaps=3,5,8",
  async (page) => {
    await sees(page, "#binary tfoot .decimal", /^1$/);
    assert.deepEqual(await page.locator("#shadow .count").allInnerTexts(), ["2", "4", "7"]);
    assert.equal(await page.locator(".shadow-heaps .concealed").count(), 3);
    await stone(page, 3, 7).click();
    await sees(page, "#shadow", "shadow heap 3 goes from 7 to 6");
    await sees(page, "#binary tfoot .decimal", /^0$/);
    await stone(page, 3, 0).click();
    await sees(page, "#shadow", "cannot mirror");
  },
);

visit(
  "the keyboard plays stones and numbers",
  `#v=1&game=nim&heaps=3,5,${10n ** 30n}&against=person`,
  async (page) => {
    await page.getByRole("slider", { name: "Stones to leave in heap 1" }).focus();
    for (const key of ["ArrowDown", "ArrowLeft", "ArrowLeft", "Enter"])
      await page.keyboard.press(key);
    await hasHeaps(page, `3 3 ${10n ** 30n}`);
    for (const key of ["ArrowDown", "7", "Enter"]) await page.keyboard.press(key);
    await hasHeaps(page, "3 3 7");
  },
);

visit(
  "a pin from the middle splits the row",
  "#v=1&game=kayles&heaps=7&against=person",
  async (page) => {
    await leave(page, 1, 4);
    await sees(page, "#status", /take 1 from heap 1 and split the rest into (4 and 2|2 and 4)/);
  },
);

visit("a pass needs no stones", "#v=1&game=nim-pass&heaps=2,3&against=person", async (page) => {
  await press(page, "★ Use the pass move");
  await page.click("#commit");
  await sees(page, "#extras", "shared pass spent");
});

visit(
  "on a phone two touches play, and no view is wider than the screen",
  "#v=1&game=nim2&heaps=3,5,28&against=person",
  async (page) => {
    await stone(page, 3, 26).tap();
    await stone(page, 3, 26).tap();
    await hasHeaps(page, "3 5 26");
    const views = { Play: "#binary table", Explore: "#legend .swatch", Tour: "#lesson-text p" };
    for (const [view, content] of Object.entries(views)) {
      await press(page, view);
      await page.waitForSelector(content);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, view);
    }
  },
  PHONE,
);

visit(
  "Kayles takes only neighbours, and offers no gap",
  "#v=1&game=kayles&heaps=7&against=person",
  async (page) => {
    await stone(page, 1, 0).click();
    await stone(page, 1, 2).click();
    await sees(page, "#commit", /^Take 1 from heap 1 and split/);
    await stone(page, 1, 3).click();
    await sees(page, "#commit", /^Take 2 from heap 1 and split/);
    await stone(page, 1, 4).click();
    await page.click("#commit");
    await sees(page, "#objection", "Take 1 or 2 when you split a heap.");
    assert.equal(await page.locator(".gap").count(), 0);
  },
);

visit("Grundy's game splits at a gap", "#v=1&game=grundy&heaps=6&against=person", async (page) => {
  await page.locator(".gap").nth(2).click();
  await sees(page, "#objection", "The parts must be of different sizes.");
  await page.locator(".gap").nth(1).click();
  await page.click("#commit");
  await hasHeaps(page, "2 4");
});

visit(
  "a split may pass the 40 heaps of other games",
  `#v=1&game=kayles&heaps=${"0,".repeat(39)}3`,
  async (page) => {
    await page.locator(".stone").nth(1).click();
    await page.click("#commit");
    await sees(page, "#status", /Computer: take 1 from heap 4\d. Your move/);
    await page.locator(".stone").click();
    await page.click("#commit");
    await sees(page, "#status", "You win!");
    await isInView(page, "#status");
  },
);

visit(
  "an illegal move gets a plain sentence",
  "#v=1&game=fibonacci&heaps=20&state.limit=4",
  async (page) => {
    await stone(page, 1, 10).click();
    await sees(page, "#objection", /^Not allowed. Take at most 4.$/);
  },
);

visit(
  "one's own move in the list can be looked at, and played on from",
  "#v=1&game=nim&heaps=3,5",
  async (page) => {
    await leave(page, 2, 4);
    await hasHeaps(page, "3 3");
    await page.click("#moves li:nth-child(2) button");
    await sees(page, "#status", "The computer answered: take 1 from heap 2.");
    await press(page, "Go on from here");
    await hasHeaps(page, "3 3");
    await sees(page, "#status", "Your move");
  },
);

visit(
  "typed numbers are read by the engine, and doubts are refused",
  "#v=1&game=nim&against=person",
  async (page) => {
    /** @param {string} text */
    const start = async (text) => {
      await page.fill("#start", text);
      await press(page, "New game");
    };
    await start("1e6 2**10 1_000");
    await hasHeaps(page, "1000000 1024 1000");
    await page.getByLabel("Leave in heap 1").fill("1 000");
    await sees(page, "#objection", "1 000 could be one number");
    await page.getByLabel("Leave in heap 1").fill("1e3");
    await page.click("#commit");
    await hasHeaps(page, "1000 1024 1000");
    await start("5 10^18");
    await sees(page, "#setup-objection", "10**18");
    await start("100,200,300");
    await sees(page, "#setup-objection", "100, 200, 300");
    await start("100, 200, 300");
    await hasHeaps(page, "100 200 300");
    for (const text of ["1,000,000", "1 000 000"]) {
      await start(text);
      await sees(page, "#setup-objection", text.slice(0, 5));
    }
  },
);

visit(
  "Nim 3 on five heaps shows the numbers behind its total",
  "#v=1&game=nim3&heaps=1,3,4,7,9",
  async (page) => {
    await sees(page, "#binary", /Heap 5[^]*Correction for 3 and 7/);
  },
);

visit(
  "the reason for a refusal is in view",
  "#v=1&game=nim3&heaps=3,8,14,20",
  async (page) => {
    await stone(page, 2, 3).tap();
    await sees(page, "#objection", "Not allowed");
    await isInView(page, "#objection");
  },
  PHONE,
);

visit(
  "a move from a huge heap with sparse moves waits for no search",
  "#v=1&game=subtract-square&heaps=1000000000000000000000000&against=person",
  async (page) => {
    await page.getByLabel("Leave in heap 1").fill("9".repeat(24));
    await page.click("#commit");
    await sees(page, "#status", "take 1 from heap 1. Player 2 to move");
  },
);

visit(
  "a game that is too large to solve can be played on",
  "#v=1&game=nim2&heaps=1000,2000,3000,4000,5000&turn=2",
  async (page) => {
    await page.locator("#reply-work").getByText("Play on without certainty").click();
    await sees(page, "#status", /^Computer, guessing: take .* Your move/);
    await sees(page, "#insight-work", /^The computer cannot solve this position. \D*$/);
  },
);

/**
 * The hint on each stone or gap: ✓, ✕, or a dot for none.
 * @param {Page} page
 * @param {string} parts
 */
async function marks(page, parts) {
  const classes = await page.locator(parts).evaluateAll((all) => all.map((it) => it.className));
  return classes.map((it) => (/wins/.test(it) ? "✓" : /loses/.test(it) ? "✕" : "·")).join("");
}

visit(
  "hints on pins and gaps speak of the move that is chosen",
  "#v=1&game=kayles&heaps=9",
  async (page) => {
    await press(page, "Hints");
    await sees(page, "#hint-list", "winning");
    assert.equal(await marks(page, "#heaps .stone"), "✕✕✕✕✓✕✕✕✕");
    await stone(page, 1, 0).click();
    assert.equal(await marks(page, "#heaps .stone"), "✕✕✕✕✓✕✕✕✕");
    // Of six pins, only the middle two win.
    await follow(page, "#v=1&game=dawsons-kayles&heaps=6");
    await sees(page, "#hint-list button.wins", "2 and 2");
    assert.equal(await marks(page, "#heaps .stone"), "✕✕✓✓✕✕");
    await stone(page, 1, 2).click();
    assert.equal(await marks(page, "#heaps .stone"), "✕✕✓✓✕✕");
    await stone(page, 1, 1).click();
    assert.equal(await marks(page, "#heaps .stone"), "·✕✕·✕✕");
    await follow(page, "#v=1&game=grundy&heaps=6");
    await sees(page, "#hint-list button.wins", "Split heap 1");
    assert.equal(await marks(page, ".gap"), "✕✓·✓✕");
    assert.equal(await page.locator(".stone.barred").count(), 0);
  },
);

visit("the review gives no advice about the computer's move", "", async (page) => {
  // With this luck the easy computer does not find its one winning move.
  await page.evaluate("Math.random = () => 0.25");
  await follow(page, "#v=1&game=nim&heaps=3,20&level=easy&turn=2");
  await sees(page, "#status", "Computer: take");
  await press(page, "Review");
  await sees(page, "#turning", /^The game turned at move 1. The computer gave up a win. $/);
  await sees(page, "#moves li p", /^✕ The computer gave up a win.$/);
});

visit("instructions come from the game on the board", "", async (page) => {
  /** @type {[string, string, RegExp][]} */
  const cases = [
    ["nim&heaps=0,1000", "#how", /^Type what to leave in a heap.$/],
    ["moore:3", "#summary", /Here k is 3/],
    ["wythoff", "#how", /a stone in each heap/],
    ["fibonacci&heaps=20&state.limit=4", "#how", /^Take 1 to 4. Click a stone/],
    ["lasker", "#how", /^Click a stone .* split a heap/],
    ["grundy", "#how", /^Split a heap/],
    ["staircase", "#how", /^Click a stone to choose, and again/],
  ];
  for (const [game, part, text] of cases) {
    await follow(page, `#v=1&game=${game}`);
    await sees(page, part, text);
  }
});

visit("only the site needs WebAssembly, and says so", "", async (page) => {
  await page.addInitScript("delete window.WebAssembly");
  await page.reload();
  if (ON_SITE) await sees(page, "#unreachable", "needs WebAssembly");
  else await sees(page, "#verdict", "you win");
});
