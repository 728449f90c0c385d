// The coloured copy of the text that lies under the editor's transparent one.

import { element, fill } from "../common/dom.js";

export class Colours {
  #box;
  #points = [];
  #kinds = [];

  constructor(box) {
    this.#box = box;
  }

  /** Colours by the server's tokens, and underlines its diagnostics. Both count code points. */
  paint(text, tokens, diagnostics) {
    this.#points = [...text];
    this.#kinds = this.#points.map(() => "");
    for (const { kind, start, end } of tokens) this.#kinds.fill(`token-${kind}`, start, end);
    for (const { severity, start, end } of diagnostics) {
      for (let at = start; at < Math.min(end, this.#kinds.length); at++) this.#kinds[at] += ` has-${severity}`;
    }
    this.#draw();
  }

  /** Until the server answers, the text around an edit keeps its colours, so that typing does not flicker. */
  retype(text) {
    const [before, after] = [this.#points, [...text]];
    const shortest = Math.min(before.length, after.length);
    let [head, tail] = [0, 0];
    while (head < shortest && before[head] === after[head]) head++;
    while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    const typed = Array(after.length - head - tail).fill("");
    this.#kinds = [...this.#kinds.slice(0, head), ...typed, ...this.#kinds.slice(before.length - tail)];
    this.#points = after;
    this.#draw();
  }

  #draw() {
    const runs = [];
    this.#points.forEach((point, at) => {
      if (runs.at(-1)?.kind === this.#kinds[at]) runs.at(-1).text += point;
      else runs.push({ kind: this.#kinds[at], text: point });
    });
    // The last line break gives a closing empty line its height.
    fill(this.#box, runs.map(({ kind, text }) => element("span", { class: kind }, text)), "\n");
  }
}
