// One record: its label, total, dice and, for a check, its reading.

import { labeller } from "../common/catalogue.js";
import { button, classes, element, fill } from "../common/dom.js";
import { exact, say } from "../common/language.js";
import { drawDie } from "./die.js";
import { pickerFor } from "./picker.js";
import { drawCards, drawEffects, drawOutcome } from "./verdict.js";

const GROUP_COLOURS = 4;

/** A check's headline is what it measured, which is not always the sum. Symbols have no such number. */
export function headline(record) {
  if (!record.check) return record.total;
  return record.keep === null ? (record.measure ?? record.total) : null;
}

/** A check has its own idea of a critical, so the roll's is not repeated beside it. */
export function naturals(record) {
  return record.check ? [] : ["critical", "fumble"].filter((word) => record[word]);
}

/** With `onRecord`, dice can be kept or rerolled where the check has that. */
export function drawResult(record, { mostDice, onRecord, effectsAction }) {
  const label = labeller(record.system, record.check);
  const picker = onRecord && pickerFor(record, onRecord);
  const draw = (die) =>
    drawDie(die, { label, isChosen: record.choice?.dice.includes(die.id), onPick: picker?.onPick(die) });
  const total = headline(record);
  return element(
    "article",
    { class: ["result", ...naturals(record)].join(" "), tabindex: -1 },
    element(
      "header",
      {},
      element(
        "div",
        { class: "about" },
        record.label && element("h3", { class: "label" }, record.label),
        record.system ? element("p", { class: "check-name" }, label(record.name)) : element("code", {}, record.formula),
      ),
      naturals(record).map((word) => element("strong", { class: `natural ${word}` }, say(`result.${word}`))),
      total !== null && element("strong", { class: classes({ total: true, long: exact(total).length > 6 }) }, exact(total)),
    ),
    record.check && drawOutcome(record, label),
    drawTerms(record, label, draw, mostDice),
    drawGroups(record, label),
    picker?.controls,
    record.check && [
      drawCards(record),
      record.effect_rolls.map((roll) => drawEffectRoll(roll, label, mostDice)),
      drawEffects(record, label, effectsAction?.(record)),
    ],
  );
}

/** Thousands of dice would stall a phone, so those past `mostDice` wait behind a button. */
function drawTerms(record, label, draw, mostDice) {
  const box = element("div", { class: classes({ terms: true, crowded: record.dice.length > 12 }) });

  function show(most) {
    let room = most;
    const terms = record.terms.map((term) => {
      const dice = term.dice.slice(0, room).map((id) => record.dice[id]);
      room -= dice.length;
      return dice.length > 0 && drawTerm(record, term, dice, label, draw);
    });
    const hidden = record.dice.length - most;
    fill(box, terms, hidden > 0 && button(say("result.more", { count: hidden }), () => show(Infinity)));
  }

  show(mostDice);
  return box;
}

function drawTerm(record, term, dice, label, draw) {
  const { groups } = dice[0];
  // A check's formula is the designer's business: its players see the groups and the kind of dice.
  const caption = record.check ? groups.map(label).join(", ") || dice[0].kind : term.text;
  const unnamed = record.check ? [] : groups.filter((name) => !term.text.includes(`[${name}]`));
  return element(
    "figure",
    { class: `term ${groupColour(record, groups[0])}` },
    element("div", { class: "dice" }, dice.map(draw)),
    element("figcaption", {}, caption, unnamed.map((name) => ` [${name}]`)),
  );
}

function groupColour(record, name) {
  const place = Object.keys(record.groups ?? {}).indexOf(name);
  return place < 0 ? "" : `grouped group-${place % GROUP_COLOURS}`;
}

function drawGroups(record, label) {
  const groups = record.check ? [] : Object.entries(record.groups);
  const chip = ([name, { total }]) =>
    element("li", { class: `chip ${groupColour(record, name)}` }, `${label(name)} `, element("b", {}, exact(total)));
  return groups.length > 0 && element("ul", { class: "groups", "aria-label": say("result.groups") }, groups.map(chip));
}

function drawEffectRoll(roll, label, mostDice) {
  return element(
    "div",
    { class: "effect-roll" },
    element("span", { class: "aside" }, `${label(roll.effect)}: ${exact(roll.total)}`),
    drawTerms(roll, label, (die) => drawDie(die, { label }), mostDice),
  );
}
