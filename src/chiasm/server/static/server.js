// Requests to the server.

import { changed, state } from "./state.js";

const running = new Map();

/** Return a successful response. Any other becomes an error with the server's own words. */
export async function request(path, { headers = {}, ...options } = {}) {
  if (state.key) headers.Authorization = `Bearer ${state.key}`;
  const reply = await fetch(path, { headers, ...options }).catch((error) => {
    throw isCancelled(error) ? error : new Error("The server does not answer.");
  });
  if (reply.ok) return reply;
  if (reply.status === 401) {
    state.isLocked = true;
    changed();
  }
  const body = await reply.json().catch(() => ({}));
  throw new Error(body.error ?? `The server answered with status ${reply.status}.`);
}

/** Ask of one pair's model. A call cancels the last in its `lane`, so no stale reply is shown. */
export async function call(pair, method, path, body, lane) {
  const controller = new AbortController();
  if (lane) {
    running.get(lane)?.abort();
    running.set(lane, controller);
  }
  const reply = await request(`${path}?${new URLSearchParams({ langpair: pair.langpair })}`, {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal: controller.signal,
  });
  return reply.status === 204 ? null : reply.json();
}

export const isCancelled = (error) => error.name === "AbortError";
