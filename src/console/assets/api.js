// The token lasts as long as the tab, and no other tab or cookie holds it.
const TOKEN = "fleetyard-token";

export class Problem extends Error {
  /**
   * @param {number} status 0 if there was no answer.
   * @param {{detail?: string, errors?: {pointer: string, detail: string}[]}} body
   */
  constructor(status, body) {
    super(body.detail ?? `The server answered ${status}.`);
    this.status = status;
    this.errors = body.errors ?? [];
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

/** @param {string | null} token */
export function setToken(token) {
  if (token === null) sessionStorage.removeItem(TOKEN);
  else sessionStorage.setItem(TOKEN, token);
}

/**
 * @param {string} method
 * @param {string[]} path Each part is escaped.
 * @param {{query?: Record<string, string | null>, body?: unknown, headers?: Record<string, string>,
 *   signal?: AbortSignal}} [options]
 * @returns {Promise<any>}
 */
export async function call(method, path, { query = {}, body, headers = {}, signal } = {}) {
  const url = new URL(path.map(encodeURIComponent).join("/"), location.href);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  if (hasToken()) headers = { ...headers, authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` };
  // A cluster's ETag follows its spec, so the browser's cache would hide a new status.
  const response = await fetch(url, { method, headers, signal, body: JSON.stringify(body), cache: "no-store" }).catch(
    () => {
      throw new Problem(0, { detail: "Fleetyard does not answer." });
    },
  );
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  if (response.status === 401) dispatchEvent(new Event("unauthenticated"));
  throw new Problem(response.status, reply ?? {});
}
