// On a phone the controls of a move are fixed to the bottom of the screen, over the rest of the page.

import { bringIntoView, find } from "./dom.js";
import { update } from "./store.js";

const dock = find("div", "dock");

/** The style sheet keeps this much of the screen clear. */
function measure() {
  document.documentElement.style.setProperty("--dock-height", `${dock.offsetHeight}px`);
}

export function startDock() {
  new ResizeObserver(measure).observe(dock);
  find("button", "to-understand").addEventListener("click", () => {
    update({ reveal: true });
    // As many of the stones stay in view as the table leaves room for.
    find("div", "heaps").scrollIntoView();
    bringIntoView(find("div", "binary").querySelector("table") ?? find("section", "understand"));
  });
}
