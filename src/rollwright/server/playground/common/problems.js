// Showing diagnostics: why, where, and the fixes.

import { button, element, fill } from "./dom.js";
import { say } from "./language.js";

const CONTEXT = 30;

/** With `text`, each problem's place in it is marked, and `onFix` is given the fix that is clicked. */
export function showProblems(box, problems = [], { text, onFix } = {}) {
  fill(box, problems.map((problem) => drawProblem(problem, text, onFix)));
}

function drawProblem({ severity, message, start, end, path, fixes }, text, onFix) {
  const isInText = Boolean(text) && start !== undefined && (end > start || (start > 0 && !path));
  return element(
    "div",
    { class: `problem ${severity}` },
    isInText && excerpt(text, start, end),
    element(
      "p",
      {},
      element("strong", {}, say(`problem.${severity}`)),
      isInText && ` (${say("problem.column", { column: start + 1 })})`,
      ": ",
      message,
    ),
    onFix && fixes.length > 0 && element("div", { class: "fixes" }, fixes.map((fix) => fixButton(fix, onFix))),
  );
}

function fixButton(fix, onFix) {
  return button([`${say("problem.use")} `, element("code", {}, fix)], () => onFix(fix));
}

function excerpt(text, start, end) {
  const points = [...text]; // the server counts code points, and JavaScript's strings do not
  const between = (from, to) => points.slice(Math.max(from, 0), to).join("");
  return element(
    "code",
    { class: "excerpt" },
    start > CONTEXT && "…",
    between(start - CONTEXT, start),
    element("mark", {}, between(start, end) || " "),
    between(end, end + CONTEXT),
    points.length > end + CONTEXT && "…",
  );
}
