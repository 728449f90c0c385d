// What each key writes: edits to the text of one formula. The server alone decides what the text means.

const SIGN = "[+\\-−]";
// A term of a plain sum ends at a sign or at the end, and follows something other than an operator.
const TERM_END = `(?=\\s*(?:${SIGN}|$)|\\s+(?:adv|dis)\\b)`;
const CONSTANT = new RegExp(`(?:(?<=[^\\s+\\-−*/^<>=])\\s*(${SIGN})|^(${SIGN})?)\\s*(\\d+)${TERM_END}`, "g");
const EDGED = /(?<![\w)@.])2d20(k[hl])1?(?!\w)/i;
const LONE_D20 = /(?<![\w)@.]|\d\s+)1?d20(?!\w)/i;

export function addDie(formula, sides) {
  if (formula === "") return `1d${sides}`;
  const same = lastMatch(formula, new RegExp(`(?<=^|\\+\\s*)(\\d*)d${sides}${TERM_END}`, "gi"));
  if (same) return spliced(formula, same, `${Number(same[1] || 1) + 1}d${sides}`);
  // Dice go before a closing constant, as people write them.
  const constant = lastMatch(formula, CONSTANT);
  const closes = constant?.[1] && constant.index + constant[0].length === formula.length;
  const at = closes ? constant.index : formula.length;
  const plus = /[+\-−*/]$/.test(formula) ? "" : "+";
  return `${formula.slice(0, at)}${plus}1d${sides}${formula.slice(at)}`;
}

export function adjustConstant(formula, step) {
  const constant = lastMatch(formula, CONSTANT);
  if (!constant) return formula === "" ? String(step) : formula.replace(/[+\-−]$/, "") + withSign(step);
  const [, laterSign, firstSign, digits] = constant;
  const value = ((laterSign ?? firstSign ?? "+") === "+" ? 1 : -1) * Number(digits) + step;
  return spliced(formula, constant, laterSign ? withSign(value) : String(value));
}

/** `keep` is "kh" for advantage and "kl" for disadvantage. Null if there is no d20 to change. */
export function toggleEdge(formula, keep) {
  const found = masked(formula, NAMES).match(EDGED) ?? masked(formula, NAMES).match(LONE_D20);
  return found && spliced(formula, found, found[1]?.toLowerCase() === keep ? "1d20" : `2d20${keep}1`);
}

export function edgeOf(text) {
  return text.match(EDGED)?.[1].toLowerCase();
}

function withSign(value) {
  return value === 0 ? "" : value > 0 ? `+${value}` : String(value);
}

const NAMES = /\[[^[\]]*\]/g;
const BRACKETS = /\[[^[\]]*\]|\([^()]*\)|\{[^{}]*\}/g;

/** Blanks out brackets and what they hold, innermost first, keeping every position. */
function masked(formula, brackets) {
  const once = formula.replace(brackets, (found) => "_".repeat(found.length - 1).padStart(found.length, "'"));
  return once === formula ? formula : masked(once, brackets);
}

function lastMatch(formula, pattern) {
  return [...masked(formula, BRACKETS).matchAll(pattern)].at(-1);
}

function spliced(formula, match, text) {
  return formula.slice(0, match.index) + text + formula.slice(match.index + match[0].length);
}
