// The character's form. It edits plain data, and the server says what is allowed.

import { element, fill, own } from "../common/dom.js";
import { choiceField, numberField } from "../common/fields.js";
import { inLanguage, say } from "../common/language.js";
import { gearName } from "./inputs.js";

/** Edits `character` in place, and then calls `onChange`. */
export function drawCharacter(box, { system, character, label }, onChange) {
  function setter(table, name) {
    return (value) => {
      const others = Object.entries(character[table] ?? {}).filter(([other]) => other !== name);
      character[table] = value === null ? Object.fromEntries(others) : { ...character[table], [name]: value };
      onChange();
    };
  }

  function number(table, name, range = {}) {
    return numberField(label(name), { name, value: own(character[table], name), ...range }, setter(table, name));
  }

  function die(name) {
    const base = own(character.attributes, name);
    const rungs = [...new Set([...system.ladder, base ?? system.ladder[0]])].sort((a, b) => a - b);
    const choices = rungs.map((rung) => [String(rung), system.ladder.includes(rung) ? `d${rung}` : String(rung)]);
    const set = setter("attributes", name);
    const choose = (rung) => set(rung === "" ? null : Number(rung));
    return choiceField(label(name), [["", say("systems.default")], ...choices], String(base ?? ""), choose);
  }

  function classLevel(id) {
    const taken = () => character.classes?.find((entry) => entry.id === id);
    // The order of classes has a meaning, so a level is changed where it stands.
    const setLevel = (level) => {
      if (!level) character.classes = character.classes?.filter((entry) => entry.id !== id);
      else if (taken()) taken().level = level;
      else (character.classes ??= []).push({ id, level });
      onChange();
    };
    return numberField(label(id), { value: taken() && (taken().level ?? 1), min: 0, placeholder: 0 }, setLevel);
  }

  const gear = (character.gear ?? []).map((item) => gearName(item, label));
  fill(
    box,
    character.name && element("h3", {}, inLanguage(character.name)),
    part("attributes", system.attributes.map((name) => (system.ladder.length > 0 ? die(name) : number("attributes", name)))),
    part("fields", system.fields.map(({ name, min, max }) => number("fields", name, { min, max }))),
    part("bars", system.bars.map((name) => number("bars", name, { min: 0 }))),
    part("classes", system.classes.map(classLevel)),
    part("conditions", system.conditions.map((name) => number("conditions", name, { name: null, min: 0, placeholder: 0 }))),
    gear.length > 0 && element("p", { class: "hint" }, `${say("character.gear")}: ${gear.join(", ")}`),
  );
}

/** What the character leaves out, the sheet fills in. */
export function showComputed(box, sheet) {
  for (const field of box.querySelectorAll("input[name]")) field.placeholder = own(sheet, field.name) ?? "";
}

function part(name, fields) {
  const legend = element("legend", {}, say(`character.${name}`));
  return fields.length > 0 && element("fieldset", {}, legend, element("div", { class: "fields" }, fields));
}
