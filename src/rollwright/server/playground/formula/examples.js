// Formulas to open. Each name has its title in the word lists, under `example.`.

export const EXAMPLES = [
  { name: "attack", text: "2d20kh1 + floor((@str - 10) / 2) + @prof", values: { str: "16", prof: "2" } },
  { name: "ability", text: "4d6kh3", values: {} },
  { name: "damage", text: "2d6ro<3[slashing] + 1d8[fire] + @str", values: { str: "3" } },
  { name: "pool", text: "(@pool)d10>=8f1", values: { pool: "6" } },
  { name: "exploding", text: "{d8!!, d6!!}kh1", values: {} },
  { name: "branch", text: "if d20 + @bonus >= @armour\nthen 2d6 + 3\nelse 0", values: { bonus: "5", armour: "15" } },
  { name: "table", text: "(lookup(@level, 1, 5, 2, 11, 3, 17, 4))d10", values: { level: "5" } },
  { name: "fate", text: "4dF + @skill", values: { skill: "2" } },
];
