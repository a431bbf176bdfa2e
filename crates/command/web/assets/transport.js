// Asking the server; the static site has its own version of this file.
// The server answers in lines of JSON: progress, and then a result or an error.

const NEWLINE = 10;
const GONE = "the server does not answer. Start `bouton serve` again; your game is still here";

/**
 * @template {keyof Tasks} Task
 * @typedef {{ result: Tasks[Task][1], file: Blob } | { error: Failure }} Answer
 */

/**
 * Never throws: a server that has gone away is a refusal too.
 * @template {keyof Tasks} Task
 * @param {Task} task
 * @param {Tasks[Task][0]} request
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} report
 * @returns {Promise<Answer<Task>>}
 */
export async function ask(task, request, signal, report) {
  try {
    const headers = { "Content-Type": "application/json" };
    const body = JSON.stringify(request);
    const response = await fetch(`api/${task}`, { method: "POST", headers, body, signal });
    if (response.ok && response.body) return await read(response.body.getReader(), report);
    return { error: { kind: "input", message: await response.text(), help: null, place: null } };
  } catch {
    return { error: { kind: "unreachable", message: GONE, help: null, place: null } };
  }
}

/**
 * @param {ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>>} reader
 * @param {(progress: Progress) => void} report
 */
async function read(reader, report) {
  /** @type {Uint8Array<ArrayBuffer>[]} */
  let pieces = [];
  let last;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    let bytes = chunk.value;
    while (!last && bytes.includes(NEWLINE)) {
      const end = bytes.indexOf(NEWLINE);
      const line = JSON.parse(await new Blob([...pieces, bytes.subarray(0, end)]).text());
      [pieces, bytes] = [[], bytes.subarray(end + 1)];
      if ("progress" in line) report(line.progress);
      else last = line;
    }
    pieces.push(bytes);
  }
  if (!last) throw new Error("the answer was cut short");
  return { ...last, file: new Blob(pieces) };
}
