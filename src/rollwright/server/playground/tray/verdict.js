// How a check was read: its outcome, tags, cards and effects.

import { element } from "../common/dom.js";
import { exact, inLanguage, say, signed } from "../common/language.js";
import { tone } from "../common/outcomes.js";

export function drawOutcome(record, label) {
  const symbols = Object.entries(record.symbols).map(([symbol, count]) => `${label(symbol)} × ${count}`);
  const figures = [
    record.target !== null && say("check.target", { target: exact(record.target) }),
    record.margin !== null && say("check.margin", { margin: signed(record.margin) }),
  ].filter(Boolean);
  return element(
    "div",
    { class: "verdict" },
    element("strong", { class: `outcome ${tone(record.success)}` }, label(record.outcome)),
    [...record.tags.map(label), ...symbols].map((text) => element("span", { class: "chip" }, text)),
    figures.length > 0 && element("span", { class: "aside" }, figures.join(" · ")),
  );
}

export function drawCards(record) {
  if (record.cards.length === 0) return null;
  const cards = record.cards.map((name) => element("li", {}, cardName(record, name)));
  return element("ul", { class: "cards", "aria-label": say("check.cards") }, cards);
}

/** A record names its cards in the language that it was rolled in, and its check has the others. */
function cardName(record, name) {
  const card = record.check.cards?.find((card) => card.name && inLanguage(card.name, record.lang) === name);
  return card ? inLanguage(card.name) : name;
}

export function drawEffects(record, label, action) {
  const effects = Object.entries(record.effects);
  if (effects.length === 0) return null;
  const chips = effects.map(([name, amount]) => element("li", { class: "chip" }, `${label(name)} ${signed(amount)}`));
  return element("div", { class: "effects" }, element("ul", { "aria-label": say("check.effects") }, chips), action);
}
