// Signs in, and shows the view that the address names.

import { call, hasToken, Problem, setToken } from "./api.js";
import { fill, h } from "./dom.js";
import { words } from "./format.js";
import { card, empty, problem } from "./parts.js";
import { cluster } from "./views/cluster.js";
import { create } from "./views/create.js";
import { fleet } from "./views/fleet.js";
import { job } from "./views/job.js";
import { jobs } from "./views/jobs.js";
import { rollout } from "./views/rollout.js";
import { rollouts } from "./views/rollouts.js";
import { signIn } from "./views/sign-in.js";

/** @import { Caller } from "./types.js" */

const THEME = "fleetyard-theme";
const VIEWS = new Map([
  ["clusters", fleet],
  ["clusters/", cluster],
  ["new", create],
  ["jobs", jobs],
  ["jobs/", job],
  ["rollouts", rollouts],
  ["rollouts/", rollout],
]);
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const account = /** @type {HTMLElement} */ (document.getElementById("account"));

/** @type {Caller | null} */
let caller = null;
let visit = new AbortController();

function leave() {
  visit.abort();
  visit = new AbortController();
  const root = h("div", { class: "stack" });
  fill(main, root);
  return root;
}

function show() {
  if (!caller) return;
  const address = new URL(location.hash.slice(1) || "/", "console://view");
  const [section, name] = [address.pathname.split("/")[1] || "clusters", address.pathname.split("/")[2] ?? ""];
  const [root, view] = [leave(), VIEWS.get(name ? `${section}/` : section)];
  document.title = `${name || words(section)} · Fleetyard`;
  for (const tab of document.querySelectorAll(".top nav a"))
    tab.ariaCurrent = tab.getAttribute("href") === `#/${section}` ? "page" : null;
  if (view)
    view({
      root,
      name,
      query: address.searchParams,
      signal: visit.signal,
      caller,
      mayChange: caller.role !== "viewer",
    });
  else fill(root, card(null, empty("There is no such page", "Choose a section above.")));
}

function showAccount() {
  const [theme, signOut] = [h("button", {}, "Theme"), h("button", {}, "Sign out")];
  theme.addEventListener("click", () => {
    const now =
      document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    localStorage.setItem(THEME, (document.documentElement.dataset.theme = now === "dark" ? "light" : "dark"));
  });
  signOut.addEventListener("click", () => {
    setToken(null);
    start();
  });
  fill(
    account,
    caller && h("span", { class: "muted" }, `${caller.name} · ${caller.role}`),
    theme,
    hasToken() && signOut,
  );
}

async function start() {
  try {
    caller = await call("GET", ["whoami"]);
    show();
  } catch (error) {
    caller = null;
    if (error instanceof Problem && [401, 403].includes(error.status)) {
      signIn(leave(), hasToken() ? error : null, start);
      setToken(null);
    } else {
      fill(leave(), problem(error, "Trying again…"));
      setTimeout(start, 3000);
    }
  }
  showAccount();
}

const theme = localStorage.getItem(THEME);
if (theme) document.documentElement.dataset.theme = theme;
addEventListener("hashchange", () => {
  show();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
});
addEventListener("unauthenticated", () => {
  if (!caller) return;
  caller = null;
  start();
});
start();
