/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[]} Child */

/**
 * Makes an element. A string is always text, and never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean | null | undefined>} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value || value === "") element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces what is in the element, and gives the focus back to the link or button that had it.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  /** @param {Element} control */
  const identity = (control) => `${control.getAttribute("href")} ${control.firstChild?.textContent}`;
  const active = document.activeElement;
  const focused = active && element.contains(active) ? identity(active) : null;
  const present = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
  if (focused === null) return;
  const again = [...element.querySelectorAll("a, button")].find((control) => identity(control) === focused);
  (again instanceof HTMLElement ? again : element.closest("main"))?.focus({ preventScroll: true });
}

/**
 * @param {string[]} path
 * @param {Record<string, string> | URLSearchParams} [query]
 */
export function href(path, query = {}) {
  const search = String(new URLSearchParams(query));
  return `#/${path.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}
