// The Formula tab.

import { Turns, ask, typingPause } from "../common/api.js";
import { button, byId, element, fill, onSubmit } from "../common/dom.js";
import { numberField } from "../common/fields.js";
import { onLanguage, say } from "../common/language.js";
import { showProblems } from "../common/problems.js";
import { Tray } from "../tray/tray.js";
import { Colours } from "./colours.js";
import { drawDistribution } from "./distribution.js";
import { EXAMPLES } from "./examples.js";
import { readLink, showLink, startCopying } from "./link.js";

// Not 0, which would divide by zero or make a die with no sides.
const FIRST_VALUE = "1";

export function startFormulaTab() {
  const [editor, problemBox, oddsBox, atLeast] = ["formula-text", "formula-problems", "formula-odds", "at-least"].map(byId);
  const colours = new Colours(byId("formula-colours"));
  const tray = new Tray(byId("formula-tray"), "tray.empty-formula");
  const [editTurns, rollTurns] = [new Turns(), new Turns()];
  // A value outlives its reference, so that a slip of the finger does not lose it.
  let entered = new Map();
  let references = [];
  let odds = null;
  let hasOpened = false;

  // As text, so that the server reads 0.1 exactly and is the one to refuse what is not a number.
  const valuesOf = (names) => Object.fromEntries(names.map((name) => [name, entered.get(name) ?? FIRST_VALUE]));

  function open({ text, values }) {
    entered = new Map(Object.entries(values));
    showReferences([]);
    rollTurns.cancel();
    tray.clear();
    write(text);
  }

  function write(text) {
    editor.value = text;
    refresh();
  }

  function onFix(fix) {
    write(fix);
    editor.focus();
  }

  function showReferences(names) {
    // Drawing the same fields again would take the focus from the one being typed in.
    if (names.join() === references.join()) return;
    references = names;
    const field = ([name, value]) =>
      numberField(`@${name}`, { value }, (number) => {
        entered.set(name, String(number ?? ""));
        refresh();
      });
    fill(byId("references"), Object.entries(valuesOf(names)).map(field));
  }

  function report(text, problems) {
    const isValid = problems.every((problem) => problem.severity !== "error");
    showProblems(problemBox, problems, { text, onFix });
    editor.setAttribute("aria-invalid", !isValid);
    byId("formula-verdict").textContent = isValid ? say("formula.valid") : "";
  }

  function showOdds(content) {
    fill(oddsBox, content);
    oddsBox.removeAttribute("aria-busy");
  }

  async function refresh() {
    const [text, isNewest] = [editor.value, editTurns.begin()];
    colours.retype(text);
    showLink(text, valuesOf(references));
    oddsBox.setAttribute("aria-busy", true);
    await typingPause();
    if (!isNewest()) return;

    const { answer, problems } = await ask("validate", { formula: text });
    if (!isNewest()) return;
    report(text, problems ?? answer.diagnostics);
    if (answer) colours.paint(text, answer.tokens, answer.diagnostics);
    // A syntax error may hide the references, and their fields should not blink out in mid-word.
    if (answer?.valid || answer?.references.length > 0) showReferences(answer.references);
    showLink(text, valuesOf(references));
    odds = null;
    if (!answer?.valid) return showOdds(element("p", { class: "hint" }, say("odds.waiting")));

    const reply = await ask("odds", { formula: text, values: valuesOf(references) });
    if (!isNewest()) return;
    odds = reply.answer;
    if (odds) return showOdds(drawDistribution(odds, atLeast.checked));
    const refusal = element("div", { class: "problems", role: "status" });
    showProblems(refusal, reply.problems);
    showOdds(refusal);
  }

  async function roll() {
    const [text, isNewest] = [editor.value, rollTurns.begin()];
    // The fields may be a keystroke behind the text.
    const checked = await ask("validate", { formula: text });
    const values = valuesOf(checked.answer?.references ?? references);
    const { answer, problems } = await ask("roll", { formula: text, values });
    if (!isNewest()) return;
    if (text === editor.value) report(text, problems ?? answer.warnings);
    if (answer) tray.show(answer.results);
  }

  function drawExamples() {
    const item = (example) => {
      const face = [element("span", {}, say(`example.${example.name}`)), element("code", {}, example.text)];
      const choose = () => {
        open(example);
        editor.scrollIntoView({ block: "nearest" });
      };
      return element("li", {}, button(face, choose));
    };
    fill(byId("examples"), EXAMPLES.map(item));
  }

  editor.addEventListener("input", refresh);
  editor.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && roll());
  atLeast.addEventListener("change", () => odds && fill(oddsBox, drawDistribution(odds, atLeast.checked)));
  onSubmit(byId("formula-form"), roll);
  onLanguage(() => {
    drawExamples();
    if (!byId("formula").hidden) refresh();
  });
  drawExamples();
  startCopying();

  return (query) => {
    const wanted = readLink(query) ?? (hasOpened ? null : EXAMPLES[0]);
    hasOpened = true;
    if (wanted) open(wanted);
    else refresh();
  };
}
