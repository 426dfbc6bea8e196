import { setToken } from "../api.js";
import { fill, h } from "../dom.js";
import { body, card, problem } from "../parts.js";

/**
 * @param {HTMLElement} root
 * @param {Error | null} refusal Of the last token.
 * @param {() => void} onward
 */
export function signIn(root, refusal, onward) {
  const token = h("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    pattern: "\\s*(Bearer )?[!-~]+\\s*",
  });
  const form = h(
    "form",
    { class: "narrow" },
    card(
      "Sign in",
      body(
        refusal && problem(refusal),
        h("label", {}, "API key or OIDC token", token),
        h("p", { class: "muted" }, "It stays in this tab, until you close it or sign out."),
        h("button", { class: "primary" }, "Sign in"),
      ),
    ),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    setToken(token.value.trim().replace(/^Bearer /, ""));
    onward();
  });
  fill(root, form);
  token.focus();
}
