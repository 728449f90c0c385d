// The Systems tab. Its address names the system and the check: `#systems?system=duality&check=action`.

import { Turns, ask, ownProblem, typingPause } from "../common/api.js";
import { labeller, loadCatalogue, systemNamed, systems } from "../common/catalogue.js";
import { button, byId, element, fill, onSubmit, own } from "../common/dom.js";
import { options } from "../common/fields.js";
import { inLanguage, onLanguage, say } from "../common/language.js";
import { drawOutcomes } from "../common/outcomes.js";
import { showProblems } from "../common/problems.js";
import { showAddress } from "../common/tabs.js";
import { Tray } from "../tray/tray.js";
import { drawCharacter, showComputed } from "./character.js";
import { CheckInputs } from "./inputs.js";
import { SheetView } from "./sheet.js";

const FIRST_SYSTEM = "duality";

export function startSystemsTab() {
  const [systemMenu, checkMenu, checkProblems, oddsBox] = ["system", "check", "check-problems", "check-odds"].map(byId);
  const [characterBox, characterProblems, json] = ["character", "character-problems", "character-json"].map(byId);
  const tray = new Tray(byId("check-tray"), "tray.empty-check");
  const inputs = new CheckInputs(byId("check-inputs"), refreshOdds);
  const sheetView = new SheetView();
  const [sheetTurns, oddsTurns, rollTurns] = [new Turns(), new Turns(), new Turns()];
  // By system, so that a look at another game does not undo the edits.
  const characters = new Map();
  let system, checkName, sheet;

  const character = () => characters.get(system.id);
  const check = () => own(system.checks, checkName);
  const subject = () => ({ system, character: character(), label: labeller(system.id) });
  const request = () => ({ system: system.id, check: checkName, character: character(), ...inputs.request(character()) });

  function open(id, wantedCheck) {
    system = systemNamed(id) ?? systemNamed(FIRST_SYSTEM);
    checkName = own(system.checks, wantedCheck) ? wantedCheck : Object.keys(system.checks)[0];
    if (!characters.has(system.id)) characters.set(system.id, structuredClone(system.example));
    if (check()) inputs.open(system, check());
    rollTurns.cancel();
    tray.clear();
    draw();
  }

  function draw() {
    const { label } = subject();
    fill(systemMenu, options(systems().map(({ id, name }) => [id, inLanguage(name)]), system.id));
    fill(checkMenu, options(Object.keys(system.checks).map((name) => [name, label(name)]), checkName));
    fill(byId("system-about"), inLanguage(system.description));
    fill(byId("check-about"), inLanguage(check()?.description ?? ""));
    fill(byId("check-formula"), String(check()?.roll ?? ""));
    byId("roll-check").disabled = !check();
    if (check()) inputs.draw(character(), label);
    else fill(byId("check-inputs"));
    drawCharacter(characterBox, subject(), refresh);
    showAddress("systems", { system: system.id, check: checkName ?? "" });
    refresh();
  }

  function refresh() {
    json.value = JSON.stringify(character(), null, 2);
    refreshSheet();
    refreshOdds();
  }

  async function refreshSheet() {
    const isNewest = sheetTurns.begin();
    await typingPause();
    if (!isNewest()) return;
    const { answer, problems } = await ask("sheet", { system: system.id, character: character() });
    if (!isNewest()) return;
    showProblems(characterProblems, problems);
    if (!answer) return sheetView.clear();
    sheet = answer.sheet;
    sheetView.draw(sheet, subject());
    showComputed(characterBox, sheet);
    if (check()) inputs.showDefaults(sheet);
  }

  async function refreshOdds() {
    const isNewest = oddsTurns.begin();
    if (!check()) return fill(oddsBox);
    inputs.showDefaults(sheet);
    oddsBox.setAttribute("aria-busy", true);
    await typingPause();
    if (!isNewest()) return;
    const { answer, problems } = await ask("odds", request());
    if (!isNewest()) return;
    oddsBox.removeAttribute("aria-busy");
    // A check can still be rolled when its odds are too much work, so that is no fault of the form.
    const isTooBig = problems?.[0].code === "limit";
    showProblems(checkProblems, isTooBig ? [] : problems);
    if (answer) fill(oddsBox, drawOutcomes(answer, check(), labeller(system.id, check())));
    else fill(oddsBox, element("p", { class: "hint" }, isTooBig ? problems[0].message : say("odds.no-check")));
  }

  async function roll() {
    const isNewest = rollTurns.begin();
    const { answer, problems } = await ask("check", request());
    if (!isNewest()) return;
    showProblems(checkProblems, problems);
    if (answer) tray.show([answer], effectsOffer(isNewest));
  }

  /** A roll's effects can be applied once, and its dice then lie as they are. */
  function effectsOffer(isOnTray) {
    let state = "open";

    async function apply({ effects }) {
      if (state !== "open") return;
      state = "sent";
      const { id } = system;
      const { answer, problems } = await ask("apply", { system: id, character: character(), effects });
      state = answer ? "applied" : "open";
      if (!answer) return showProblems(checkProblems, problems);
      characters.set(id, answer.character);
      draw();
      if (!isOnTray()) return;
      tray.redraw();
      tray.focus();
    }

    function effectsAction(record) {
      const stored = [...system.bars, ...system.fields.map(({ name }) => name)];
      if (!stored.some((name) => own(record.effects, name))) return null;
      if (state === "applied") return element("strong", {}, say("check.applied"));
      return button(say("check.apply"), () => apply(record));
    }

    return { isSettled: () => state === "applied", effectsAction };
  }

  /** The form can only draw a character that the server accepts. */
  async function useJson() {
    const [{ id }, written] = [system, parsedObject(json.value)];
    if (!written) return showProblems(characterProblems, [ownProblem("character.broken-json")]);
    const { problems } = await ask("sheet", { system: id, character: written });
    if (problems) return showProblems(characterProblems, problems);
    characters.set(id, written);
    draw();
  }

  async function start(query) {
    const problems = await loadCatalogue();
    showProblems(checkProblems, problems);
    if (problems) checkProblems.append(button(say("systems.retry"), () => start(query)));
    else if (!system || query.has("system")) open(query.get("system"), query.get("check"));
    else showAddress("systems", { system: system.id, check: checkName ?? "" });
  }

  const onceOpen = (act) => () => system && act();
  systemMenu.addEventListener("change", () => open(systemMenu.value));
  checkMenu.addEventListener("change", () => open(system.id, checkMenu.value));
  onSubmit(byId("check-form"), onceOpen(roll));
  byId("use-json").addEventListener("click", onceOpen(useJson));
  byId("reset-character").addEventListener("click", onceOpen(() => {
    characters.set(system.id, structuredClone(system.example));
    draw();
  }));
  onLanguage(onceOpen(draw));
  return start;
}

function parsedObject(text) {
  try {
    const value = JSON.parse(text);
    return typeof value === "object" && !Array.isArray(value) ? value : null;
  } catch {
    return null;
  }
}
