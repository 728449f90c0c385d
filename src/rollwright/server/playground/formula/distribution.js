// The odds of a formula's totals, as a chart and a table.

import { columnChart } from "../common/columns.js";
import { element, fill } from "../common/dom.js";
import { decimal, exact, percent, say } from "../common/language.js";

const MOST_BARS = 60;
const MOST_ROWS = 1000;
// Beside the tallest bar, one this much lower could not be seen.
const VISIBLE = 0.001;

/** `odds` is the route's answer. With `isAtLeast`, a bar is the chance of that total or more. */
export function drawDistribution(odds, isAtLeast) {
  const { totals, chances, at_least: atLeast, mean, stddev } = odds.approximate;
  const isCut = String(odds.truncated) !== "0";
  const rows = totals.map((total, place) => ({ total, chance: chances[place], atLeast: atLeast[place] }));
  const bars = bundled(withoutTails(rows)).map(({ name, label, chance, atLeast }) => ({
    label,
    value: isAtLeast ? atLeast : chance,
    detail: say("odds.bar", { total: name, chance: percent(chance), atLeast: percent(atLeast) }),
  }));
  return [
    element(
      "dl",
      { class: "figures" },
      figure("odds.mean", number(mean)),
      figure("odds.spread", number(stddev)),
      figure("odds.lowest", number(totals[0])),
      figure("odds.highest", number(totals.at(-1)) + (isCut ? "+" : "")),
    ),
    columnChart({ bars, caption: say(isAtLeast ? "odds.caption-at-least" : "odds.caption"), format: percent }),
    isCut && element("p", { class: "hint" }, say("odds.truncated")),
    table(rows),
  ];
}

const number = (value) => exact(decimal(value));

function figure(key, text) {
  return element("div", {}, element("dt", {}, say(key)), element("dd", {}, text));
}

function withoutTails(rows) {
  if (rows.length <= MOST_BARS / 2) return rows;
  const tallest = rows.reduce((most, row) => Math.max(most, row.chance), 0);
  const isVisible = (row) => row.chance >= tallest * VISIBLE;
  return rows.slice(rows.findIndex(isVisible), rows.findLastIndex(isVisible) + 1);
}

/** Neighbouring totals share a bar when there are too many to draw. */
function bundled(rows) {
  const size = Math.ceil(rows.length / MOST_BARS);
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, place) => {
    const bundle = rows.slice(place * size, (place + 1) * size);
    const label = number(bundle[0].total);
    return {
      label,
      name: bundle.length > 1 ? `${label}…${number(bundle.at(-1).total)}` : label,
      chance: bundle.reduce((sum, row) => sum + row.chance, 0),
      atLeast: bundle[0].atLeast,
    };
  });
}

/** Filled only when it is opened, since it may be long. */
function table(rows) {
  const body = element("tbody");
  const cells = (tag, texts) => element("tr", {}, texts.map((text) => element(tag, {}, text)));
  const row = ({ total, chance, atLeast }) => cells("td", [number(total), percent(chance), percent(atLeast)]);
  const head = element("thead", {}, cells("th", ["odds.total", "odds.chance", "odds.at-least"].map((key) => say(key))));
  return element(
    "details",
    { ontoggle: () => fill(body, rows.slice(0, MOST_ROWS).map(row)) },
    element("summary", {}, rows.length > MOST_ROWS ? say("odds.table-start", { count: MOST_ROWS }) : say("odds.table")),
    element("div", { class: "scroller", tabindex: 0 }, element("table", {}, head, body)),
  );
}
