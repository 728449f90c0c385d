// What survives a reload. Nothing that is found in storage is written over until a copy of it is safe.

import { VERSION, isWhole, salvaged } from "./stored-format.js";

const KEY = "rollwright.playground";

const listeners = [];
let data = salvaged({});
// After a failed write (blocked or full), memory is newer than storage.
let isSaving = true;
// What could not be opened: `{ kind: "damaged" | "newer", text }`.
let trouble = null;
load();

export const stored = () => data;
export const onStored = (listener) => listeners.push(listener);
export const storageTrouble = () => trouble ?? (isSaving ? null : { kind: "unsaved", text: JSON.stringify(data) });

export function change(edit) {
  load(); // another window may have written since
  edit(data);
  save();
  announce();
}

addEventListener("storage", ({ key }) => {
  if (key !== KEY && key !== null) return;
  load();
  announce();
});

function announce() {
  for (const listener of listeners) listener();
}

function load() {
  if (!isSaving) return;
  try {
    const text = localStorage.getItem(KEY);
    const found = parsed(text);
    if (isNewer(found)) {
      trouble = { kind: "newer", text };
      return;
    }
    data = salvaged(found?.version === VERSION ? found : {});
    if (text === null || isWhole(found)) return;
    setAside(text);
    trouble = { kind: "damaged", text };
  } catch {
    isSaving = false; // blocked, or too full for the copy: the page works from memory
  }
}

function save() {
  try {
    const text = localStorage.getItem(KEY);
    const found = parsed(text);
    if (isNewer(found)) return; // it stays where the release that wrote it will look
    if (text !== null && !isWhole(found)) setAside(text);
    localStorage.setItem(KEY, JSON.stringify(data));
    isSaving = true;
  } catch {
    isSaving = false;
  }
}

/** Under the first free number, unless a copy is there already. */
function setAside(text) {
  let number = 1;
  while (![null, text].includes(localStorage.getItem(`${KEY}.damaged.${number}`))) number++;
  localStorage.setItem(`${KEY}.damaged.${number}`, text);
}

function isNewer(found) {
  return Number.isInteger(found?.version) && found.version > VERSION;
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
