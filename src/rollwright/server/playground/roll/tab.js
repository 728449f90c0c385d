// The Roll tab.

import { Turns, ask } from "../common/api.js";
import { loadCatalogue } from "../common/catalogue.js";
import { byId, onSubmit } from "../common/dom.js";
import { onLanguage } from "../common/language.js";
import { showProblems } from "../common/problems.js";
import { change, stored } from "../common/storage.js";
import { Tray } from "../tray/tray.js";
import { startFavourites } from "./favourites.js";
import { remember, stamp, startHistory } from "./history.js";
import { Keypad } from "./keypad.js";
import { startStatistics, tally } from "./statistics.js";

export function startRollTab() {
  const [field, basic, problemBox] = ["line", "basic", "roll-problems"].map(byId);
  const tray = new Tray(byId("roll-tray"), "tray.empty-roll");
  // Typing outdates a roll's problems but not its dice, so the two take turns apart.
  const [rollTurns, problemTurns] = [new Turns(), new Turns()];
  const keypad = new Keypad(field, forgetProblems);
  const chartDiceOf = startStatistics();
  const profile = () => (basic.checked ? "basic" : "full");

  function report(line, problems) {
    showProblems(problemBox, problems, { text: line, onFix });
    field.setAttribute("aria-invalid", problems.some((problem) => problem.code && problem.severity === "error"));
  }

  function forgetProblems() {
    problemTurns.cancel();
    report("", []);
  }

  function onFix(fix) {
    keypad.write(fix);
    field.focus();
  }

  async function roll() {
    const [line, at] = [field.value, stamp()];
    const [isNewest, isUnedited] = [rollTurns.begin(), problemTurns.begin()];
    keypad.markRolled(true);
    const { answer, problems } = await ask("roll", { line, profile: profile() });
    if (isUnedited()) {
      report(line, problems ?? answer.warnings);
      keypad.markRolled(!problems);
    }
    if (problems) return;
    const records = answer.results;
    if (records.some((record) => record.system)) await loadCatalogue();
    change((data) => {
      remember(data, at, line, records);
      tally(data, records);
    });
    if (!isNewest()) return;
    tray.show(records, { onChange: (changed) => change((data) => remember(data, at, line, changed)) });
    chartDiceOf(records);
  }

  /** The field's text, or null if it has errors, which are then shown. */
  async function checkedLine() {
    const [line, isUnedited] = [field.value, problemTurns.begin()];
    const { answer, problems } = await ask("validate", { line, profile: profile() });
    if (isUnedited()) report(line, problems ?? answer.diagnostics);
    return answer?.valid ? line : null;
  }

  function rollAgain(line) {
    keypad.inTurn(() => {
      keypad.write(line);
      roll();
    });
  }

  // The next key need not wait for the dice, so the roll is not awaited.
  onSubmit(byId("roll-form"), () => keypad.inTurn(() => void roll()));
  basic.checked = stored().settings.profile === "basic";
  basic.addEventListener("change", () => {
    change((data) => (data.settings.profile = profile()));
    forgetProblems();
  });
  onLanguage(() => problemBox.hasChildNodes() && checkedLine());
  startFavourites(checkedLine, rollAgain);
  startHistory(rollAgain);
}
