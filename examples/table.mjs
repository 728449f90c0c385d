// One turn at a table, from JavaScript (node 20, or a browser's fetch).
// Start `rollwright serve`, then: node examples/table.mjs http://127.0.0.1:8000

const server = process.argv[2]?.replace(/\/+$/, "");
if (!server) {
  console.error("Usage: node table.mjs SERVER_URL");
  process.exit(2);
}

// A real host keeps its seed secret, and gives each roll a key of its own.
const seed = "the campaign's secret";

class Refusal extends Error {
  constructor(diagnostics) {
    super(diagnostics[0].message);
    this.diagnostics = diagnostics;
  }
}

async function call(route, body) {
  const response = await fetch(`${server}/v1/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (response.ok) return response.json();
  if ([413, 422].includes(response.status)) throw new Refusal((await response.json()).diagnostics);
  throw new Error(`${route}: HTTP ${response.status}`);
}

// An author saves a formula with a slip in it, and takes the fix.
const checked = await call("validate", { formula: "2d20kh1 + @strenght", schema: ["strength"] });
const [formula] = checked.diagnostics[0].fixes;
console.log(`${checked.diagnostics[0].message} Saved as: ${formula}`);

// A player rolls it. The record has what a tray needs to draw each die.
const { results } = await call("roll", { line: `${formula} attack`, values: { strength: 3 }, seed, key: "turn-1/ana" });
for (const { label, dice, total } of results) {
  console.log(`${label}: ${dice.map((die) => (die.kept ? die.value : `(${die.value})`)).join(" ")} = ${total}`);
}

// A character makes a check: first its odds, then the roll, then its effects.
const [system, character] = ["duality", { attributes: { agility: 2 }, bars: { hope: 2, stress: 1 } }];
const leap = { system, character, check: "action", inputs: { stat: "agility", difficulty: 14 } };
const odds = await call("odds", leap);
console.log(`Chance of success: ${odds.success}`);

const record = await call("check", { ...leap, seed, key: "turn-2/ana" });
console.log(`Rolled ${record.total}: ${[record.outcome, ...record.tags].join(", ")}`);

const after = await call("apply", { system, character, effects: record.effects });
const { sheet } = await call("sheet", { system, character: after.character });
console.log(`Hope is now ${sheet.hope} of ${sheet["hope.max"]}`);

// The server keeps nothing. The host stores the record, and any server can verify it later.
const replayed = await call("replay", { record, seed, key: "turn-2/ana" });
console.log(`Verified: ${replayed.total}`);
try {
  await call("replay", { record: { ...record, total: 99 } });
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.log(`A changed record is refused: ${error.diagnostics[0].code}`);
}
