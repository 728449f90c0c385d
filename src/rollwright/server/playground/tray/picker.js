// Choosing the dice to keep or roll again. The server enforces the rule; this only steers the player.

import { ask } from "../common/api.js";
import { button, element } from "../common/dom.js";
import { say } from "../common/language.js";
import { showProblems } from "../common/problems.js";

/** Null if the record offers no choice. `onRecord` is given the record that follows from one. */
export function pickerFor(record, onRecord) {
  const offer = offered(record);
  if (!offer) return null;
  const picked = new Map();
  const problems = element("div", { class: "problems", role: "alert" });
  const confirm = button(say(`pick.${offer.route}`), send, { class: "primary", disabled: offer.least > 0 });
  let isSending = false;

  function toggle(die, node) {
    if (!picked.delete(die.id)) picked.set(die.id, node);
    node.setAttribute("aria-pressed", picked.has(die.id));
    if (picked.size > offer.most) {
      const [[oldest, oldestNode]] = picked;
      picked.delete(oldest);
      oldestNode.setAttribute("aria-pressed", false);
    }
    confirm.disabled = picked.size < offer.least;
  }

  async function send() {
    if (isSending) return;
    isSending = true;
    const reply = await ask(offer.route, { record, dice: [...picked.keys()] });
    isSending = false;
    if (reply.answer) onRecord(reply.answer);
    else showProblems(problems, reply.problems);
  }

  const prompt = offer.most === Infinity ? say("pick.any") : say(`pick.${offer.route}-some`, { count: offer.most });
  return {
    onPick: (die) => offer.allows(die) && ((event) => toggle(die, event.currentTarget)),
    controls: element("div", { class: "picker" }, element("p", {}, prompt), confirm, problems),
  };
}

function offered(record) {
  if (!record.check || record.choice) return null;
  if (record.keep !== null) {
    const allows = (die) => die.kept;
    return { route: "choose", least: record.keep > 0 && record.dice.some(allows) ? 1 : 0, most: record.keep, allows };
  }
  const rule = record.check.reroll;
  if (!rule || record.rerolls.length >= limit(rule.times)) return null;
  const allows = (die) => !die.groups.some((group) => rule.except?.includes(group));
  return record.dice.some(allows) ? { route: "reroll", least: 1, most: limit(rule.most), allows } : null;
}

/** A limit that is a formula is left to the server. */
function limit(written) {
  return Number.isFinite(Number(written)) ? Number(written) : Infinity;
}
