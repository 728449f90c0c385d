// The latest rolls, newest first.

import { labeller, loadCatalogue } from "../common/catalogue.js";
import { button, byId, classes, element, fill } from "../common/dom.js";
import { exact, language, onLanguage, say } from "../common/language.js";
import { change, onStored, stored } from "../common/storage.js";
import { HISTORY_LENGTH } from "../common/stored-format.js";
import { headline, naturals } from "../tray/result.js";

/** `at` is when the roll was asked for, which keeps the order whenever its answer comes. */
export function remember(data, at, line, records) {
  const others = data.history.filter((entry) => entry.at !== at);
  const entries = [{ at, line, results: records.map(summary) }, ...others];
  data.history = entries.sort((a, b) => b.at - a.at).slice(0, HISTORY_LENGTH);
}

/** Later than any other roll's, so that it names this one even if the clock goes back. */
let lastStamp = 0;
export function stamp() {
  return (lastStamp = Math.max(Date.now(), lastStamp + 1, (stored().history[0]?.at ?? 0) + 1));
}

function summary(record) {
  return {
    total: headline(record) ?? "",
    ...Object.fromEntries(naturals(record).map((word) => [word, true])),
    ...(record.check && { system: record.system, outcome: record.outcome }),
  };
}

export function startHistory(roll) {
  const list = byId("history");

  function drawEntry({ at, line, results }) {
    const time = new Date(at);
    const clock = time.toLocaleTimeString(language(), { hour: "numeric", minute: "2-digit" });
    return element(
      "li",
      {},
      element("div", {}, element("code", {}, line), element("time", { datetime: time.toISOString() }, clock)),
      element("div", { class: "totals" }, results.map(drawSummary)),
      button("↻", () => roll(line), { "aria-label": say("history.repeat", { line }), "data-at": at }),
    );
  }

  function draw() {
    const { history } = stored();
    const focused = list.contains(document.activeElement) && document.activeElement.dataset.at;
    fill(list, history.map(drawEntry));
    if (focused) (list.querySelector(`[data-at="${focused}"]`) ?? list.querySelector("button"))?.focus({ preventScroll: true });
    byId("no-history").hidden = history.length > 0;
    byId("clear-history").hidden = history.length === 0;
  }

  byId("clear-history").addEventListener("click", () => confirm(say("history.sure")) && change((data) => (data.history = [])));
  onStored(draw);
  onLanguage(draw);
  draw();
  if (stored().history.some(({ results }) => results.some((result) => result.system))) loadCatalogue().then(draw);
}

function drawSummary({ total, critical, fumble, system, outcome }) {
  const natural = critical ? say("result.critical") : fumble ? say("result.fumble") : null;
  const reading = outcome ? labeller(system)(outcome) : natural;
  return element("b", { class: classes({ critical, fumble }) }, reading && element("small", {}, `${reading} `), exact(total));
}
