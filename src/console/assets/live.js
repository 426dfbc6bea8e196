import { Problem } from "./api.js";
import { fill, h } from "./dom.js";
import { problem } from "./parts.js";

/**
 * An element that loads, and then keeps itself fresh until `signal` ends. While the server is away it
 * keeps what it had, under a notice.
 * @template T
 * @param {AbortSignal} signal
 * @param {number} period In milliseconds.
 * @param {() => Promise<T>} load
 * @param {(data: T, reload: () => void) => import("./dom.js").Child} render
 */
export function live(signal, period, load, render) {
  const trouble = h("div", { class: "stack" });
  const content = h("div", { class: "stack" }, h("p", { class: "muted" }, "Loading…"));
  let [shown, reload] = ["", () => {}];

  async function refresh() {
    try {
      const data = await load();
      // Ages on the page move on by the minute.
      const now = JSON.stringify([data, new Date().getMinutes()]);
      if (now !== shown)
        fill(
          content,
          render(data, () => reload()),
        );
      shown = now;
      fill(trouble);
    } catch (error) {
      const isLasting = error instanceof Problem && [400, 403, 404].includes(error.status);
      if (isLasting || !shown) fill(content);
      if (isLasting) shown = "";
      const notice = problem(error, isLasting ? undefined : "Trying again…");
      if (notice.textContent !== trouble.textContent) fill(trouble, notice);
    }
  }

  (async () => {
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      if (isFirst || !document.hidden) await refresh();
      await new Promise((resolve) => {
        reload = () => resolve(null);
        setTimeout(reload, period);
      });
    }
  })();
  return h("div", { class: "stack" }, trouble, content);
}
