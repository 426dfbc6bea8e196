// The pieces that views are made of.

import { fill, h, href } from "./dom.js";
import { relative, tone, words } from "./format.js";

/** @import { Child, Leaf } from "./dom.js" */
/** @import { JobError } from "./types.js" */

/** @param {string} state */
export const badge = (state) => h("span", { class: "badge", "data-tone": tone(state) }, words(state));

/** @param {string | null | undefined} time */
export const when = (time) =>
  time && h("time", { datetime: time, title: new Date(time).toLocaleString() }, relative(time));

/** @type {(section: string, name: string, label?: string) => HTMLElement} */
export const link = (section, name, label = name) => h("a", { href: href([section, name]) }, label);

/** @type {(...children: Child[]) => HTMLElement} */
export const row = (...children) => h("div", { class: "row" }, ...children);

/** @type {(...children: Child[]) => HTMLElement} */
export const body = (...children) => h("div", { class: "body stack" }, ...children);

/** @type {(title: string, state: string | null, ...actions: Child[]) => HTMLElement} */
export const heading = (title, state, ...actions) =>
  row(h("h1", {}, title), state && badge(state), h("div", { class: "row push" }, ...actions));

/** @type {(title: string | null, content: Child, ...aside: Child[]) => HTMLElement} */
export const card = (title, content, ...aside) =>
  h("section", { class: "card" }, title && h("header", { class: "row" }, h("h2", {}, title), ...aside), content);

/** @type {(headings: string[], rows: Child[][]) => HTMLElement} */
export const table = (headings, rows) =>
  h(
    "table",
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((name) => h("th", { scope: "col" }, name)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((cells) =>
        h(
          "tr",
          {},
          cells.map((cell) => h("td", {}, cell ?? "–")),
        ),
      ),
    ),
  );

/**
 * Facts that have no value are left out.
 * @param {Record<string, Leaf>} all
 */
export const facts = (all) =>
  h(
    "dl",
    {},
    Object.entries(all).flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : [])),
  );

/** @type {(title: string, advice: string, action?: Child) => HTMLElement} */
export const empty = (title, advice, action) =>
  h("div", { class: "empty" }, h("h2", {}, title), h("p", { class: "muted" }, advice), action);

/** @type {(state: string, title: string, ...lines: Leaf[]) => HTMLElement} */
export const notice = (state, title, ...lines) =>
  h(
    "div",
    { class: "notice", "data-tone": tone(state), role: tone(state) === "bad" ? "alert" : "status" },
    h("strong", {}, title),
    lines.map((line) => line && h("p", {}, line)),
  );

/** @type {(error: unknown, advice?: string) => HTMLElement} */
export function problem(error, advice) {
  const message = error instanceof Error ? error.message : String(error);
  return notice("failed", message.charAt(0).toUpperCase() + message.slice(1), advice);
}

/** @type {(error: JobError, more?: Leaf) => HTMLElement} */
export const failure = (error, more) =>
  notice(
    "failed",
    error.code,
    error.message,
    `What to do: ${error.hint}`,
    error.azureRequestId && `Azure's request id: ${error.azureRequestId}`,
    more,
  );

/**
 * A button that cannot be pressed twice at once, and that shows a refusal in `outlet`.
 * @param {string} label
 * @param {HTMLElement} outlet
 * @param {() => Promise<unknown>} work
 * @param {string} [style]
 */
export function action(label, outlet, work, style) {
  const button = h("button", { type: "button", class: style }, label);
  button.addEventListener("click", async () => {
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    await work().then(
      () => fill(outlet),
      (error) => fill(outlet, problem(error)),
    );
    button.ariaDisabled = null;
  });
  return button;
}

/**
 * @param {string} question
 * @param {Child} detail
 * @param {string} verb
 * @returns {Promise<boolean>}
 */
export function confirm(question, detail, verb) {
  const [no, yes] = [h("button", { autofocus: true }, "Go back"), h("button", { class: "primary" }, verb)];
  const dialog = h(
    "dialog",
    { "aria-label": question },
    h("div", { class: "stack" }, h("h2", {}, question), detail, h("div", { class: "row push" }, no, yes)),
  );
  no.addEventListener("click", () => dialog.close());
  yes.addEventListener("click", () => dialog.close("yes"));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/**
 * Links to a list's first and next pages. Only one page is ever held, however long the list.
 * @param {string} section
 * @param {URLSearchParams} query
 * @param {string | null} nextCursor
 */
export function pager(section, query, nextCursor) {
  const first = new URLSearchParams(query);
  first.delete("cursor");
  const next = nextCursor && href([section], { ...Object.fromEntries(first), cursor: nextCursor });
  return h(
    "nav",
    { class: "row push", "aria-label": "Pages" },
    query.has("cursor") && h("a", { class: "button", href: href([section], first) }, "First page"),
    next && h("a", { class: "button", href: next }, "Next page"),
  );
}

/**
 * A form that puts its fields in the address, so that a filtered list can be linked to.
 * @param {string} section
 * @param {HTMLElement[]} fields
 */
export function filters(section, ...fields) {
  const form = h("form", { class: "row", role: "search" }, fields, h("button", {}, "Filter"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const given = [...new FormData(form)]
      .map(([name, value]) => [name, String(value).trim()])
      .filter(([, value]) => value);
    location.hash = href([section], new URLSearchParams(given));
  });
  return form;
}

/** @type {(name: string, any: string, states: string[], query: URLSearchParams) => HTMLElement} */
export const choice = (name, any, states, query) =>
  h(
    "select",
    { name, "aria-label": words(name) },
    h("option", { value: "" }, any),
    states.map((state) => h("option", { value: state, selected: state === query.get(name) }, words(state))),
  );
