// The same task, asked of the WebAssembly engine and of a native server.

import { readFile } from "node:fs/promises";
import path from "node:path";

import { startEngine } from "../../../bindings/wasm/site/engine.js";
import { siteFolder } from "../hosts.js";

/** @typedef {(task: string, request: object) => Promise<{ result?: any, error?: Refusal, file?: Buffer }>} Ask */

/** Those of the server's long work. */
const LIMITS = { mebibytes: 512, work: 4e10 };

export async function compileEngine() {
  return WebAssembly.compile(await readFile(path.join(siteFolder(), "assets/bouton.wasm")));
}

/**
 * @param {WebAssembly.Module} module
 * @returns {Ask}
 */
export function inBrowser(module, limits = LIMITS) {
  const ask = startEngine(module, () => {});
  return async (task, request) => {
    const { result, error, file } = ask(task, request, limits);
    return error ? { error } : { result, file: Buffer.from(await file.arrayBuffer()) };
  };
}

/**
 * @param {string} url
 * @returns {Ask}
 */
export function onServer(url) {
  return async (task, request) => {
    const headers = { "Content-Type": "application/json", Connection: "close" };
    const body = JSON.stringify(request);
    const response = await fetch(`${url}api/${task}`, { method: "POST", headers, body });
    let rest = Buffer.from(await response.arrayBuffer());
    for (;;) {
      const end = rest.indexOf("\n");
      const { progress, result, error } = JSON.parse(rest.toString("utf8", 0, end));
      rest = rest.subarray(end + 1);
      if (!progress) return error ? { error } : { result, file: rest };
    }
  };
}
