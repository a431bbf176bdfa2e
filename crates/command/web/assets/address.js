// Opening what an address stands for: an entry of the history, or a link.

import { fill, find, sentence } from "./dom.js";
import { laterCopy } from "./keeping.js";
import { readLink } from "./link.js";
import { opening, prepare, switchingTo } from "./match.js";
import { describe } from "./messages.js";
import { activeMatch, address, arrive, restore, state, watch } from "./store.js";
import { openLesson } from "./tour.js";

const badLink = find("p", "bad-link");

/**
 * Rules that cannot be read open in the editor, and the rest of the link waits for them there.
 * @param {Link} link
 * @param {(changes: Partial<PageState>) => void} apply
 * @param {(refusal: Failure) => void} refuse
 * @param {Kept} [record] With the moves that were played from the link.
 */
export function openLink(link, apply, refuse, record) {
  const { game, position, seating, view, table, question } = link;
  if (view === "tour") return openLesson(link.lesson, apply);
  /**
   * @param {Match} play
   * @param {Partial<PageState>} [more]
   */
  const show = (play, more) =>
    apply({ ...switchingTo(play), text: undefined, view, table, question, ...more });
  const edit = () =>
    prepare({ game: { name: "nim", misere: game.misere }, seating }, (play) =>
      show(play, { view: "explore", text: game.rules, linked: position }),
    );
  prepare({ ...link, id: record?.match, moves: record?.moves }, show, (refusal) => {
    if (game.rules === undefined) refuse(refusal);
    else prepare({ game }, () => refuse(refusal), edit);
  });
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

/** The shelf may have later moves of the game that the history has brought back. */
function catchUp() {
  const later = state.play && laterCopy(state.play);
  if (!later) return;
  const { link, record } = later;
  prepare({ ...link, id: record.match, moves: record.moves }, (play) => arrive({ play }));
}

function openAddress() {
  opening.stop();
  if (restore()) return catchUp();
  if (activeMatch() && location.hash === address()) return arrive({});
  try {
    openLink(readLink(location.hash), arrive, (refusal) => refuseLink(describe(refusal)));
  } catch (error) {
    refuseLink(sentence(/** @type {Error} */ (error).message));
  }
}

export function startAddress() {
  watch(
    () => [state.view, activeMatch()?.game],
    () => (badLink.hidden = true),
  );
  window.addEventListener("popstate", openAddress);
  openAddress();
}
