// Nothing that a person has done is lost.

import assert from "node:assert/strict";

import {
  PHONE,
  follow,
  hasHeaps,
  holds,
  leave,
  newTab,
  press,
  reopen,
  sees,
  stone,
  visit,
} from "./support.js";

const TWO_PLAYERS = "#v=1&game=nim&heaps=3,5,7&against=person";
const EXPLORE = "#v=1&game=nim&heaps=3,5,7&view=explore";
const RULES = "# Mine\nheaps any\nmove any x: x - x' in {1, 3}";

visit(
  "a reload keeps the moves, Undo, the review and the start",
  "#v=1&game=nim&heaps=1,2",
  async (page) => {
    await leave(page, 2, 0);
    await sees(page, "#status", "Computer wins.");
    await page.reload();
    await sees(page, "#turning", "turned at move 1");
    await press(page, "Undo");
    await hasHeaps(page, "1 2");
    await page.reload();
    await press(page, "Redo");
    await press(page, "Play again");
    await hasHeaps(page, "1 2");
  },
);

visit(
  "Back and Forward go through the views, and the tour leaves the game alone",
  TWO_PLAYERS,
  async (page) => {
    await leave(page, 3, 4);
    await hasHeaps(page, "3 5 4");
    await press(page, "Tour");
    await sees(page, "#lesson-count", "Step 1");
    await press(page, "Next");
    await sees(page, "#lesson-count", "Step 2");
    await press(page, "Play");
    await hasHeaps(page, "3 5 4");
    await page.goBack();
    await sees(page, "#lesson-count:visible", "Step 2");
    await page.goBack();
    await sees(page, "#lesson-count", "Step 1");
    await page.goBack();
    await press(page, "Undo");
    await hasHeaps(page, "3 5 7");
    await page.goForward();
    await sees(page, "#lesson-count:visible", "Step 1");
  },
);

visit("leaving the site and coming back keeps the moves", TWO_PLAYERS, async (page) => {
  await leave(page, 3, 4);
  await hasHeaps(page, "3 5 4");
  await page.goto(new URL("assets/icon.svg", page.url()).href);
  await page.goBack();
  await press(page, "Undo");
  await hasHeaps(page, "3 5 7");
});

visit("whatever replaces a game leaves a way back to it", TWO_PLAYERS, async (page) => {
  await leave(page, 3, 4);
  await hasHeaps(page, "3 5 4");
  await press(page, "Nim");
  await page.evaluate(() => (location.hash = "#v=1&game=nim3&heaps=2,2"));
  await sees(page, "#bad-link", "both 2");
  await hasHeaps(page, "3 5 4");
  const replacements = [
    () => page.click("#misere"),
    () => press(page, "Nim 3"),
    () => press(page, "New game"),
    () => page.evaluate(() => (location.hash = "#v=1&game=wythoff")),
  ];
  for (const replace of replacements) {
    for (const goBack of [() => page.goBack(), () => reopen(page, "1 move from 3 5 7")]) {
      await replace();
      await page.waitForSelector("#moves li:only-child");
      await goBack();
      await hasHeaps(page, "3 5 4");
      await sees(page, "#moves", "Player 1: take 3 from heap 3");
    }
  }
});

visit("another move after Undo leaves the first line in the history", TWO_PLAYERS, async (page) => {
  await leave(page, 3, 4);
  await hasHeaps(page, "3 5 4");
  await press(page, "Undo");
  await leave(page, 1, 0);
  await hasHeaps(page, "0 5 7");
  await page.goBack();
  await press(page, "Redo");
  await hasHeaps(page, "3 5 4");
});

visit("a reload does not bring back moves that were undone", TWO_PLAYERS, async (page) => {
  await leave(page, 3, 4);
  await hasHeaps(page, "3 5 4");
  await leave(page, 1, 0);
  await hasHeaps(page, "0 5 4");
  await page.click("#moves li:first-child button");
  await leave(page, 3, 4);
  await hasHeaps(page, "3 5 4");
  await page.reload();
  await sees(page, "#verdict", "best play");
  await hasHeaps(page, "3 5 4");
});

visit(
  "Misère leaves a spent token with its player",
  "#v=1&game=nim2&heaps=2,3,6&token.special=1,0&against=person&turn=2",
  async (page) => {
    await page.click("#misere");
    await sees(page, "#summary", "cannot move wins");
    await sees(page, "#status", "Player 2 to move");
    await sees(page, ".player:first-child", "special move spent");
  },
);

visit("edited rules outlast a typo, a reload, the tour and another game", EXPLORE, async (page) => {
  await page.fill("#rules", RULES);
  await page.waitForURL(/rules=/);
  const typo = `${RULES} and`;
  await page.fill("#rules", typo);
  await sees(page, "#rules-objection", "Line 3.");
  await page.reload();
  await sees(page, "#rules-objection", "Line 3.");
  await press(page, "Tour");
  await sees(page, "#lesson-count", "Step 1");
  await press(page, "Explore");
  await page.click("#misere");
  await page.waitForURL(/misere=1/);
  await holds(page, "#rules", typo);
  await press(page, "Nim 3");
  await page.waitForURL(/game=nim3/);
  await reopen(page, "{1, 3} and");
  await holds(page, "#rules", typo);
});

visit("Back moves between views, and takes back no move", TWO_PLAYERS, async (page) => {
  await leave(page, 3, 4);
  await hasHeaps(page, "3 5 4");
  await press(page, "Explore");
  await press(page, "Play");
  await leave(page, 2, 4);
  await hasHeaps(page, "3 4 4");
  await leave(page, 1, 2);
  await hasHeaps(page, "2 4 4");
  await page.goBack();
  await page.waitForSelector("#explore");
  await page.goBack();
  await page.waitForSelector("#play");
  await hasHeaps(page, "2 4 4");
  await sees(page, "#moves", "Player 1: take 3 from heap 3");
});

visit("an old entry of the history catches up with its game", TWO_PLAYERS, async (page) => {
  await press(page, "Explore");
  await press(page, "Play");
  await leave(page, 3, 4);
  await hasHeaps(page, "3 5 4");
  await press(page, "Nim 3");
  await sees(page, "#title", "Nim 3");
  await page.evaluate(() => history.go(-3));
  await hasHeaps(page, "3 5 4");
});

visit("the page goes on while the history refuses writes", TWO_PLAYERS, async (page) => {
  await page.evaluate(() => {
    history.pushState = history.replaceState = () => {
      throw new DOMException("too many writes", "SecurityError");
    };
  });
  await leave(page, 3, 4);
  await sees(page, "#status", "take 3 from heap 3");
  await press(page, "Explore");
  await sees(page, "#caption", "Lost positions");
  await page.evaluate("delete history.pushState, delete history.replaceState");
  await page.waitForURL(/heaps=3,5,4.*view=explore/);
});

visit(
  "steady typing writes the history fewer than 100 times in 30 seconds",
  EXPLORE,
  async (page) => {
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 3_600_000);
    await page.evaluate(`{
      const write = history.replaceState.bind(history);
      window.writes = 0;
      history.replaceState = (...entry) => (writes++, write(...entry));
      const claim = document.querySelector("#claim");
      setInterval(() => ((claim.value += "1"), claim.dispatchEvent(new Event("input"))), 200);
    }`);
    await page.clock.runFor(30_000);
    const writes = Number(await page.evaluate("writes"));
    assert(writes > 30 && writes < 100, String(writes));
  },
  // A window of its own, since the clock belongs to the window.
  { ...PHONE },
);

visit("Misère leaves alone what is typed under Set up", TWO_PLAYERS, async (page) => {
  await page.fill("#start", "9 9 2");
  await page.selectOption("#first", "1");
  await page.click("#misere");
  await sees(page, "#summary", "cannot move wins");
  await press(page, "New game");
  await hasHeaps(page, "9 9 2");
  await sees(page, "#status", "Player 2 to move");
});

visit(
  "the tour's last button leaves typed rules, and takes no claim along",
  EXPLORE,
  async (page) => {
    const finishTour = async () => {
      await follow(page, "#v=1&view=tour&lesson=beyond");
      await sees(page, "#lesson-count:visible", "Step 7");
      await page.click("#lesson-next");
      await page.waitForSelector("#explore");
    };
    await page.fill("#claim", "a == b");
    await finishTour();
    await page.waitForURL(/game=nim2/);
    await holds(page, "#claim", "");
    await page.fill("#rules", RULES);
    await page.fill("#claim", "a == c");
    await finishTour();
    await holds(page, "#rules", RULES);
    await holds(page, "#claim", "a == c");
  },
);

visit("a link holds rules that have a typo", EXPLORE, async (page) => {
  await page.fill("#rules", `${RULES} andd`);
  await page.waitForURL(/andd/);
  const other = await newTab(page, page.url());
  await holds(other, "#rules", `${RULES} andd`);
  await sees(other, "#marks mark", "andd");
});

visit("Back and then another view leave a way to the rules", EXPLORE, async (page) => {
  const nim = await page.inputValue("#rules");
  await page.fill("#rules", RULES);
  await page.waitForURL(/rules=/);
  await page.goBack();
  await holds(page, "#rules", nim);
  await press(page, "Play");
  await reopen(page, "{1, 3}");
  await holds(page, "#rules", RULES);
});

visit("a spell of typing is one step back", EXPLORE, async (page) => {
  const nim = await page.inputValue("#rules");
  await page.fill("#rules", RULES);
  await page.waitForFunction(() => document.title.includes("Mine"));
  for (const key of ["ArrowLeft", "Backspace", "4"]) await page.keyboard.press(key);
  await page.waitForURL(/1,\+4/);
  await page.goBack();
  await holds(page, "#rules", nim);
  await page.goForward();
  await holds(page, "#rules", RULES.replace("1, 3", "1, 4"));
});

visit("a link to Explore carries the table and the formula", EXPLORE, async (page) => {
  const choices = { "#heap-count": "2", "#max": "15", "#showing": "values" };
  for (const [field, value] of Object.entries(choices)) await page.selectOption(field, value);
  await page.fill("#claim", "a == b");
  await press(page, "Prove mine");
  await sees(page, "#finding", "Proved");
  await page.reload();
  await sees(page, "#finding", "Proved");
  const other = await page.context().newPage();
  await other.goto(page.url());
  for (const [field, value] of Object.entries({ ...choices, "#claim": "a == b" }))
    await holds(other, field, value);
});

visit(
  "a double tap on the last move does not start another game",
  "#v=1&game=nim&heaps=2&against=person",
  async (page) => {
    await stone(page, 1, 0).tap();
    // However slow the machine is, the second touch follows at once.
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    await page.tap("#commit");
    await page.waitForSelector("#again");
    const box = await page.locator("#again").boundingBox();
    assert(box);
    await page.touchscreen.tap(box.x + 20, box.y + 20);
    await page.clock.resume();
    await sees(page, "#turning", "never turned");
    await page.waitForSelector("#board:not(.untouchable)");
    await hasHeaps(page, "0");
  },
  // A window of its own, since the clock belongs to the window.
  { ...PHONE },
);

visit(
  "Play again after a link to a finished game starts a real one",
  "#v=1&game=nim&heaps=0,0,0",
  async (page) => {
    await press(page, "Play again");
    await sees(page, "#status", "Your move");
  },
);
