// Calling the routes.

import { language, say } from "./language.js";

const ROUTES = new URL("../../v1/", import.meta.url);
const PATIENCE_MS = 20_000;

/**
 * Never rejects: gives `{ answer }`, or `{ problems }` with the server's diagnostics or one of our own.
 * With no body it is a GET.
 */
export async function ask(route, body) {
  const request = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ lang: language(), ...body }),
  };
  try {
    const response = await fetch(new URL(route, ROUTES), { ...request, signal: AbortSignal.timeout(PATIENCE_MS) });
    const answer = await response.json();
    if (response.ok) return { answer };
    if (Array.isArray(answer.diagnostics)) return { problems: answer.diagnostics };
  } catch {
    // No network, no answer in time, or a proxy's error page: all the same to a player.
  }
  return { problems: [ownProblem("problem.unreachable")] };
}

export function ownProblem(key, details) {
  return { severity: "error", message: say(key, details), fixes: [] };
}

/** Answers can arrive out of order. `begin()` gives a function that is true until the next `begin()`. */
export class Turns {
  #newest = 0;

  begin() {
    const turn = ++this.#newest;
    return () => turn === this.#newest;
  }

  cancel() {
    this.#newest++;
  }
}

/** Lets a burst of keystrokes pass before the server is asked. */
export function typingPause() {
  return new Promise((resolve) => setTimeout(resolve, 80));
}
