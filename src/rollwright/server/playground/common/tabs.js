// The tab list. The address names the open tab, as in `#systems`.

import { byId } from "./dom.js";

/** `tabs` maps each panel's id to a function, if any, to call with the address's query when it opens. */
export function startTabs(tabs) {
  const names = Object.keys(tabs);

  function open(chosen, query = "") {
    for (const name of names) {
      byId(name).hidden = name !== chosen;
      byId(`tab-${name}`).setAttribute("aria-selected", name === chosen);
      byId(`tab-${name}`).tabIndex = name === chosen ? 0 : -1;
    }
    tabs[chosen]?.(new URLSearchParams(query));
  }

  function choose(name) {
    history.replaceState(null, "", `#${name}`);
    open(name);
    byId(`tab-${name}`).focus();
  }

  function followAddress() {
    const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
    open(names.includes(name) ? name : names[0], query);
  }

  names.forEach((name, place) => {
    byId(`tab-${name}`).addEventListener("click", () => choose(name));
    byId(`tab-${name}`).addEventListener("keydown", (event) => {
      const next = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      choose(names.at(next % names.length));
    });
  });
  addEventListener("hashchange", followAddress);
  followAddress();
}

/** Gives the address that opens a tab with this query, and shows it if that tab is open. */
export function showAddress(tab, query) {
  const address = new URL(`#${tab}?${new URLSearchParams(query)}`, location.href).href;
  try {
    if (!byId(tab).hidden) history.replaceState(null, "", address);
  } catch {
    // Safari limits how often the address may change.
  }
  return address;
}
