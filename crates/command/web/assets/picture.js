// Draws a table's cells, with axes and a legend, and follows the pointer or the keys over them.

import { capital, el, fill, find, times } from "./dom.js";

/** The canvas is about this many pixels wide, so that cells stay sharp. */
const PIXELS = 1024;
/** Cells at least this wide get a gap between them. */
const RULED_PIXELS = 12;
const SHADES = 64;

const canvas = find("canvas", "cells");
const cursor = find("div", "cursor");

/** @typedef {{ x: number, y: number, number: number | null, forbidden: boolean }} Cell */

/**
 * Lighter all the way up, so that it also reads in grey.
 * @param {number} share
 */
function shade(share) {
  return `oklch(${0.32 + 0.58 * share} 0.125 ${290 - 190 * share})`;
}

/**
 * @param {HTMLElement} axis
 * @param {string} name
 * @param {number} last
 */
function label(axis, name, last) {
  axis.classList.toggle("long", name.length > 2);
  fill(axis, el("span", {}, "0"), el("code", {}, name), el("span", {}, String(last)));
}

/**
 * One entry of the legend, which stays on one line.
 * @param {...import("./dom.js").Child} parts
 */
function entry(...parts) {
  return el("span", { class: "row" }, ...parts);
}

/**
 * @param {Picture} picture
 * @param {string} markName
 * @param {number} largest
 */
function legend({ scale, cells, forbidden }, markName, largest) {
  const barred =
    forbidden.length > 0 && entry(el("span", { class: "swatch barred" }), "not a position");
  if (!scale) return [entry(el("span", { class: "swatch marked" }), markName), barred];
  const ramp = el("span", { class: "ramp" });
  ramp.style.background = `linear-gradient(to right, ${times(9, (stop) => shade(stop / 8))})`;
  const hasBlanks = cells.filter((cell) => cell === null).length > forbidden.length;
  const blank = hasBlanks && entry(el("span", { class: "swatch" }), scale.blank);
  return [entry(`${scale.name}: 0`, ramp, String(largest)), blank, barred];
}

export class Plot {
  /** @type {Picture | undefined} */
  #picture;
  #markName = "";
  /** @type {Set<number>} */
  #forbidden = new Set();
  /** @type {Cell | undefined} */
  #cell;
  #point;

  /**
   * @param {(cell: Cell | undefined) => void} point
   * @param {(cell: Cell) => void} choose
   */
  constructor(point, choose) {
    this.#point = point;
    let wasPointedAt = true;
    canvas.addEventListener("pointermove", (event) => this.#pointAt(event));
    canvas.addEventListener("pointerdown", (event) => {
      const before = this.#cell;
      this.#pointAt(event);
      // A finger cannot hover: its first touch only points.
      wasPointedAt =
        event.pointerType !== "touch" ||
        (before?.x === this.#cell?.x && before?.y === this.#cell?.y);
    });
    canvas.addEventListener("click", () => wasPointedAt && this.#cell && choose(this.#cell));
    canvas.addEventListener("keydown", (event) => {
      const [right = 0, up = 0] =
        { ArrowLeft: [-1], ArrowRight: [1], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key] ?? [];
      if (event.key === "Enter" && this.#cell) choose(this.#cell);
      if (!right && !up) return;
      this.#moveTo(this.#cell ? this.#cell.x + right : 0, this.#cell ? this.#cell.y + up : 0);
      event.preventDefault();
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#paint());
  }

  /**
   * @param {Picture} picture
   * @param {string} markName What a marked cell is.
   */
  show(picture, markName) {
    [this.#picture, this.#markName, this.#cell] = [picture, markName, undefined];
    this.#forbidden = new Set(picture.forbidden);
    cursor.hidden = true;
    label(find("div", "x-axis"), picture.axes[0], picture.size[0] * picture.span[0] - 1);
    label(find("div", "y-axis"), picture.axes[1], picture.size[1] * picture.span[1] - 1);
    find("p", "caption").textContent = `${capital(picture.caption)}.`;
    this.#paint();
    this.#point(undefined);
  }

  #paint() {
    const context = canvas.getContext("2d");
    if (!this.#picture || !context) return;
    const {
      size: [columns, rows],
      cells,
      scale,
    } = this.#picture;
    const side = Math.ceil(PIXELS / Math.max(columns, rows));
    const inner = side >= RULED_PIXELS ? side - 2 : side;
    [canvas.width, canvas.height] = [columns * side, rows * side];
    const largest = cells.reduce(
      (/** @type {number} */ most, cell) => Math.max(most, cell ?? 0),
      0,
    );
    const styles = getComputedStyle(canvas);
    const [blank, mark, barred] = [
      styles.getPropertyValue("--sunken"),
      styles.getPropertyValue("--accent"),
      styles.getPropertyValue("--barred"),
    ];
    const shades = times(SHADES + 1, (step) => shade(step / SHADES));
    cells.forEach((cell, index) => {
      const filled = scale ? shades[Math.round((SHADES * (cell ?? 0)) / (largest || 1))] : mark;
      const empty = this.#forbidden.has(index) ? barred : blank;
      context.fillStyle = cell === null ? empty : (filled ?? mark);
      context.fillRect(
        (index % columns) * side,
        (rows - 1 - Math.floor(index / columns)) * side,
        inner,
        inner,
      );
    });
    fill(find("div", "legend"), ...legend(this.#picture, this.#markName, largest));
  }

  /** @param {PointerEvent} event */
  #pointAt({ clientX, clientY }) {
    const [columns, rows] = this.#picture?.size ?? [0, 0];
    const { left, bottom, width, height } = canvas.getBoundingClientRect();
    this.#moveTo(
      Math.floor(((clientX - left) / width) * columns),
      Math.floor(((bottom - clientY) / height) * rows),
    );
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #moveTo(x, y) {
    const [columns, rows] = this.#picture?.size ?? [0, 0];
    const index = y * columns + x;
    const number = this.#picture?.cells[index];
    if (x < 0 || x >= columns || number === undefined) return;
    this.#cell = { x, y, number, forbidden: this.#forbidden.has(index) };
    cursor.hidden = false;
    const [width, height] = [100 / columns, 100 / rows];
    Object.assign(cursor.style, {
      left: `${x * width}%`,
      bottom: `${y * height}%`,
      width: `${width}%`,
      height: `${height}%`,
    });
    this.#point(this.#cell);
  }
}
