// The fields of one check: its inputs, the gear in use and the opponent.

import { fill, own } from "../common/dom.js";
import { choiceField, numberField, tickField } from "../common/fields.js";
import { exact, inLanguage, say } from "../common/language.js";

// Menu entries that stand beside a system's own names.
const [A_NUMBER, NONE, TWIN] = ["(number)", "", "(example)"];

export class CheckInputs {
  #box;
  #onChange;
  #system;
  #check;
  #given = new Map();
  #using = NONE;
  #opponent = { id: NONE, level: 1 };

  constructor(box, onChange) {
    this.#box = box;
    this.#onChange = onChange;
  }

  open(system, check) {
    [this.#system, this.#check] = [system, check];
    this.#given = new Map(check.inputs.map((input) => [input.name, suggestion(input, system)]));
    this.#using = NONE;
    this.#opponent = { id: NONE, level: 1 };
  }

  /** This form's part of a body for `/v1/check` or `/v1/odds`. An empty field takes the check's default. */
  request(character) {
    const { id, level } = this.#opponent;
    return {
      inputs: Object.fromEntries([...this.#given].filter(([, value]) => value !== null)),
      using: gearOf(character).some((item) => item.id === this.#using) ? this.#using : null,
      opponent: id === NONE ? null : id === TWIN ? this.#system.example : { enemy: { id, level: level ?? 1 } },
    };
  }

  draw(character, label) {
    const redraw = () => {
      const place = [...this.#box.querySelectorAll("select")].indexOf(document.activeElement);
      this.draw(character, label);
      this.#box.querySelectorAll("select")[place]?.focus();
      this.#onChange();
    };
    fill(
      this.#box,
      this.#check.inputs.map((input) => this.#inputFields(input, label, redraw)),
      this.#gearField(gearOf(character), label, redraw),
      this.#check.opposed.length > 0 && this.#opponentFields(label, redraw),
    );
  }

  /** An empty field whose default is a value of the sheet shows that value. */
  showDefaults(sheet) {
    for (const input of this.#check.inputs) {
      const value = own(sheet, String(input.default).match(/^@(.+)$/)?.[1]);
      const field = [...this.#box.querySelectorAll("input")].find(({ name }) => name === input.name);
      if (field && value !== undefined) field.placeholder = value;
    }
  }

  #inputFields(input, label, redraw) {
    const { name, min, max } = input;
    const value = this.#given.get(name);
    const set = (next) => {
      this.#given.set(name, next);
      this.#onChange();
    };
    const placeholder = input.default ?? (input.required ? "" : say("systems.secret"));
    const asNumber = (title) => numberField(title, { name, value, min, max, placeholder }, set);
    const words = wordsFor(input, this.#system, label);
    if (words.length === 0) {
      const isYesOrNo = input.type === "int" && min === 0 && max === 1 && value !== null;
      return isYesOrNo ? tickField(label(name), value === 1, (ticked) => set(Number(ticked))) : asNumber(label(name));
    }
    const isWord = typeof value === "string";
    const choices = [...words, [A_NUMBER, say("systems.a-number")]];
    const menu = choiceField(label(name), choices, isWord ? value : A_NUMBER, (word) => {
      this.#given.set(name, word === A_NUMBER ? numberFor(input) : word);
      redraw();
    });
    return [menu, !isWord && asNumber(say("systems.number-of", { name: label(name) }))];
  }

  /** Only gear that changes what this check reads. Its attributes show in the menus, where they can be overruled. */
  #gearField(gear, label, redraw) {
    const readsOf = (item) => Object.entries(item?.reads ?? {}).filter(([name]) => this.#given.has(name));
    const useful = gear.filter((item) => readsOf(item).length > 0);
    const choices = useful.map((item) => [item.id, gearName(item, label)]);
    const use = (id) => {
      this.#using = id;
      for (const [name, attribute] of readsOf(useful.find((item) => item.id === id))) {
        this.#given.set(name, attribute.replace(/^@/, ""));
      }
      redraw();
    };
    return useful.length > 0 && choiceField(say("systems.using"), [[NONE, say("systems.nothing")], ...choices], this.#using, use);
  }

  #opponentFields(label, redraw) {
    const opponent = this.#opponent;
    const enemies = this.#system.enemies.map((id) => [id, label(id)]);
    const choices = [[NONE, say("systems.nobody")], ...enemies, [TWIN, say("systems.twin")]];
    const menu = choiceField(say("systems.opponent"), choices, opponent.id, (id) => {
      opponent.id = id;
      redraw();
    });
    const setLevel = (level) => {
      opponent.level = level;
      this.#onChange();
    };
    const hasLevel = opponent.id !== NONE && opponent.id !== TWIN;
    return [menu, hasLevel && numberField(say("systems.opponent-level"), { value: opponent.level, min: 0, placeholder: 1 }, setLevel)];
  }
}

export const gearName = (item, label) => (item.name ? inLanguage(item.name) : label(item.id ?? "?"));
const gearOf = (character) => (character.gear ?? []).filter((item) => item.id);

function wordsFor(input, system, label) {
  return [
    ...Object.entries(input.words).map(([word, number]) => [word, `${label(word)} (${exact(number)})`]),
    ...(input.type === "attribute" ? system.attributes.map((name) => [name, label(name)]) : []),
  ];
}

/** What a field opens with: something that makes the first roll worth seeing. */
function suggestion(input, system) {
  const words = Object.keys(input.words);
  const attributes = input.type === "attribute" ? system.attributes : [];
  if ([...words, ...attributes].includes(input.default)) return input.default;
  if (attributes.length > 0) {
    const score = (name) => own(system.example.attributes, name) ?? -Infinity;
    return attributes.reduce((best, name) => (score(name) > score(best) ? name : best));
  }
  if (typeof input.default === "number") return words.find((word) => input.words[word] === input.default) ?? input.default;
  if (input.default !== null) return null; // a formula, which the server computes
  return words[(words.length - 1) >> 1] ?? (input.required ? numberFor(input) : null);
}

function numberFor({ default: usual, required, min, max }) {
  if (usual === null && !required) return null;
  return typeof usual === "number" ? usual : [min, max, 1].find(Number.isFinite);
}
