// Requests to the server.

import { changed, state } from "./state.js";

const running = new Map();
const waitingForKey = [];

/** Return a successful response. Any other becomes an error with the server's words and status. */
export async function attempt(path, options = {}, key = state.key) {
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  const reply = await fetch(path, { ...options, headers }).catch((error) => {
    throw isCancelled(error) ? error : new Error("The server does not answer.");
  });
  if (reply.ok) return reply;
  const body = await reply.json().catch(() => ({}));
  const message = body.error ?? `The server answered with status ${reply.status}.`;
  throw Object.assign(new Error(message), { status: reply.status });
}

/** Like `attempt`, but a request that needs the key waits for it. */
export async function request(path, options) {
  for (;;) {
    if (state.isLocked) await new Promise((resume) => waitingForKey.push(resume));
    try {
      return await attempt(path, options);
    } catch (error) {
      if (error.status !== 401) throw error;
      state.isLocked = true;
      changed();
    }
  }
}

export function unlock(key) {
  Object.assign(state, { key, isLocked: false });
  for (const resume of waitingForKey.splice(0)) resume();
}

export const address = ({ langpair }, path, query) =>
  `${path}?${new URLSearchParams({ langpair, ...query })}`;

/** Ask of one pair's model. A call cancels the last in its `lane`, so no stale reply is shown. */
export async function call(pair, method, path, { body, query, lane } = {}) {
  const controller = new AbortController();
  if (lane) {
    running.get(lane)?.abort();
    running.set(lane, controller);
  }
  const isRaw = body instanceof Blob;
  const reply = await request(address(pair, path, query), {
    method,
    headers: { "Content-Type": isRaw ? "application/octet-stream" : "application/json" },
    body: isRaw ? body : JSON.stringify(body),
    signal: controller.signal,
  });
  return reply.status === 204 ? null : reply.json();
}

export const isCancelled = (error) => error.name === "AbortError";
