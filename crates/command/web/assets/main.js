// Starts the parts of the page, switches between its views, and opens links.

import { fill, find, sentence } from "./dom.js";
import { startEditor } from "./editor.js";
import { startHints } from "./hints.js";
import { readLink } from "./link.js";
import { open, opening, prepare, startMatch, switchingTo } from "./match.js";
import { describe } from "./messages.js";
import { startMoves } from "./moves.js";
import { startBoard } from "./play.js";
import { startPlayers } from "./players.js";
import { startProofs } from "./proofs.js";
import { startQuestion } from "./question.js";
import { startSetup } from "./setup.js";
import { startShadow } from "./shadow.js";
import { activeMatch, address, arrive, restore, state, update, watch } from "./store.js";
import { startTable } from "./table.js";
import { openLesson, startTour } from "./tour.js";

const tabs = find("nav", "views").querySelectorAll("button");
const badLink = find("p", "bad-link");

function drawView() {
  const { view } = state;
  for (const tab of tabs) tab.ariaCurrent = tab.value === view ? "page" : null;
  find("div", "play").hidden = view === "explore";
  find("div", "explore").hidden = view !== "explore";
  find("section", "lesson").hidden = view !== "tour";
  find("div", "games").hidden = view === "tour";
  find("div", "record").hidden = view === "tour";
  document.body.className = view;
  window.scrollTo(0, 0);
}

function drawTitle() {
  const place = { play: "", tour: "Tour · ", explore: "Explore · " }[state.view];
  document.title = `${place}${activeMatch()?.game.title} · bouton`;
  badLink.hidden = true;
}

/** @param {View} view */
function show(view) {
  if (activeMatch({ ...state, view })) update({ view });
  else if (view === "tour") openLesson(undefined);
  else open(readLink(""), { view });
}

/**
 * Whatever was on the page stays there.
 * @param {Node} reason
 */
function refuseLink(reason) {
  /** @param {Partial<PageState>} changes */
  const stay = (changes) => {
    arrive(changes);
    fill(badLink, "This link cannot be opened. ", reason);
    badLink.hidden = false;
  };
  if (activeMatch()) stay({});
  else prepare(readLink(""), (play) => stay({ play }));
}

/** @param {Link} link */
function openLink(link) {
  const { view, table, question } = link;
  if (view === "tour") return openLesson(link.lesson, arrive);
  prepare(
    link,
    (play) => arrive({ ...switchingTo(play), text: undefined, view, table, question }),
    (refusal) => refuseLink(describe(refusal)),
  );
}

function openAddress() {
  opening.stop();
  if (restore()) return;
  if (activeMatch() && location.hash === address()) return arrive({});
  try {
    openLink(readLink(location.hash));
  } catch (error) {
    refuseLink(sentence(/** @type {Error} */ (error).message));
  }
}

watch(() => [state.view], drawView);
watch(() => [state.view, activeMatch()?.game], drawTitle);
for (const start of [
  startMatch,
  startSetup,
  startPlayers,
  startBoard,
  startHints,
  startShadow,
  startMoves,
  startTour,
  startEditor,
  startTable,
  startQuestion,
  startProofs,
]) {
  start();
}
for (const tab of tabs) tab.addEventListener("click", () => show(/** @type {View} */ (tab.value)));
window.addEventListener("popstate", openAddress);
openAddress();
