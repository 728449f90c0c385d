// Labelled form fields.

import { button, element } from "./dom.js";

let count = 0;

function labelled(label, control, shown = control) {
  control.id = `field-${++count}`;
  return element("div", { class: "field" }, element("label", { for: control.id }, label), shown);
}

/** `onChange` is given the number, or null while the field is empty. */
export function numberField(label, { value, min, max, placeholder, name }, onChange) {
  const input = element("input", { type: "number", step: "any", value, min, max, placeholder, name });
  const report = () => onChange(input.value === "" ? null : Number(input.value));
  input.addEventListener("input", report);

  // For thumbs. The arrow keys do the same, so these stay out of the way of keyboards and screen readers.
  const stepper = (sign, step) => {
    const nudge = () => {
      const next = Number(input.value || Number(input.placeholder) || 0) + step;
      input.value = Math.min(Math.max(next, min ?? -Infinity), max ?? Infinity);
      report();
    };
    return button(sign, nudge, { tabindex: -1, "aria-hidden": "true" });
  };
  return labelled(label, input, element("div", { class: "stepper" }, stepper("−", -1), input, stepper("+", 1)));
}

/** `choices` are pairs of a value and its text. */
export function choiceField(label, choices, chosen, onChange) {
  const menu = element("select", { onchange: () => onChange(menu.value) }, options(choices, chosen));
  return labelled(label, menu);
}

export function options(choices, chosen) {
  return choices.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
}

export function tickField(label, checked, onChange) {
  const box = element("input", { type: "checkbox", checked, onchange: () => onChange(box.checked) });
  return element("label", { class: "tick" }, box, label);
}
