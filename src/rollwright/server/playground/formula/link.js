// A link that carries a formula and its values: `#formula?text=1d20%2B%40str&%40str=3`.
// It is all in the fragment, which browsers do not send, so no server's log holds it.

import { byId } from "../common/dom.js";
import { say } from "../common/language.js";
import { showAddress } from "../common/tabs.js";

export function readLink(query) {
  if (!query.has("text")) return null;
  const values = [...query].filter(([key]) => key.startsWith("@")).map(([key, value]) => [key.slice(1), value]);
  return { text: query.get("text"), values: Object.fromEntries(values) };
}

export function showLink(text, values) {
  const references = Object.entries(values).map(([name, value]) => [`@${name}`, value]);
  byId("link").value = showAddress("formula", [["text", text], ...references]);
  byId("link-status").textContent = "";
}

export function startCopying() {
  byId("copy-link").addEventListener("click", async () => {
    byId("link").select();
    try {
      await navigator.clipboard.writeText(byId("link").value);
      byId("link-status").textContent = say("link.copied");
    } catch {
      // There is no clipboard over plain HTTP, as on a table's own network.
      byId("link-status").textContent = say("link.selected");
    }
  });
}
