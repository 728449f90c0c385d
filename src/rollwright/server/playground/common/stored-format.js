// The format of browser storage. Stored text may be anything, so each piece is checked and the sound ones are kept.
// Every later release must open every earlier version: a change of shape takes a new version and an upgrade here.

import { LANGUAGES } from "./language.js";

export const VERSION = 1;
export const HISTORY_LENGTH = 100;

export function salvaged({ settings, favourites, history, faces }) {
  return {
    version: VERSION,
    settings: {
      language: LANGUAGES.includes(settings?.language) ? settings.language : null,
      theme: ["light", "dark"].includes(settings?.theme) ? settings.theme : "auto",
      profile: settings?.profile === "basic" ? "basic" : "full",
    },
    favourites: listed(favourites).filter((favourite) => isText(favourite?.name) && isText(favourite.line)),
    history: listed(history).filter(isPastRoll).slice(0, HISTORY_LENGTH),
    faces: Object.fromEntries(Object.entries(faces ?? {}).filter(isTally)),
  };
}

/** True if salvaging it would lose nothing. */
export function isWhole(found) {
  return found?.version === VERSION && isWithin(found, salvaged(found));
}

function isWithin(part, whole) {
  if (part === whole) return true;
  const areTables = [part, whole].every((value) => value !== null && typeof value === "object");
  return areTables && Object.keys(part).every((key) => isWithin(part[key], whole[key]));
}

function isPastRoll(entry) {
  const isTime = Number.isInteger(entry?.at) && entry.at >= 0 && entry.at < Date.UTC(10_000);
  return isTime && isText(entry.line) && Array.isArray(entry.results) && entry.results.every(isSummary);
}

function isSummary(result) {
  const isTotal = Number.isFinite(result?.total) || isText(result?.total);
  return isTotal && [result.system, result.outcome].every((name) => name === undefined || isText(name));
}

function isTally([kind, counts]) {
  const sides = kind === "dF" ? 3 : Number(kind.match(/^d([1-9]\d?|100)$/)?.[1]);
  return Array.isArray(counts) && counts.length === sides && counts.every((n) => Number.isSafeInteger(n) && n >= 0);
}

function listed(value) {
  return Array.isArray(value) ? value : [];
}

function isText(value) {
  return typeof value === "string";
}
