// The outline and facets of each die, on a 100 by 100 square.

import { svg } from "../common/dom.js";

const KITE = {
  outline: "M50 3 95 44v17L50 97 5 61V44z",
  front: "M50 3 79 62 50 80 21 62z",
  edges: "M5 61l16 1M95 61l-16 1M50 80v17",
};
const CUBE = {
  outline: "M22 9h56q13 0 13 13v56q0 13-13 13H22Q9 91 9 78V22Q9 9 22 9z",
  front: "M26 18h48q8 0 8 8v48q0 8-8 8H26q-8 0-8-8V26q0-8 8-8z",
};
const SHAPES = {
  d4: { outline: "M50 4 98 88H2z", front: "M50 19 85 80H15z", edges: "M50 4v15M98 88l-13-8M2 88l13-8" },
  d6: CUBE,
  d8: { outline: "M50 2 92 27v46L50 98 8 73V27z", front: "M50 2 92 73H8z" },
  d10: KITE,
  d12: {
    outline: "M50 3 78 12 95 35v30L78 88 50 97 22 88 5 65V35l17-23z",
    front: "M50 17 81 40 69 77H31L19 40z",
    edges: "M50 3v14M95 35l-14 5M78 88l-9-11M22 88l9-11M5 35l14 5",
  },
  d20: {
    outline: "M50 2 92 26v48L50 98 8 74V26z",
    front: "M50 17 81 71H19z",
    edges: "M50 2v15M8 26l42-9 42 9M8 26l11 45-11 3M92 26 81 71l11 3M19 71l31 27 31-27",
  },
  d100: KITE,
  dF: CUBE,
  other: {
    outline: "M50 5a45 45 0 1 0 0 90 45 45 0 0 0 0-90z",
    front: "M50 14a36 36 0 1 0 0 72 36 36 0 0 0 0-72z",
  },
};

/** The class that gives a kind of die its shape and colour. */
export function family(kind) {
  if (kind.startsWith("dF")) return "dF";
  return Object.hasOwn(SHAPES, kind) ? kind : "other";
}

export function dieShape(kind) {
  const { outline, front, edges } = SHAPES[family(kind)];
  return svg(
    "svg",
    { viewBox: "0 0 100 100", class: "shape", "aria-hidden": "true" },
    svg("path", { class: "outline", d: outline }),
    svg("path", { class: "front", d: front }),
    edges && svg("path", { class: "edges", d: edges }),
  );
}
