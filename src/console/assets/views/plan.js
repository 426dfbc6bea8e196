// A dry run's answer, shown before the real request is sent.

import { call } from "../api.js";
import { h, href } from "../dom.js";
import { duration, plain, words } from "../format.js";
import { badge, confirm, notice, row } from "../parts.js";

/** @import { Job, Plan } from "../types.js" */

/** @param {Plan} plan */
export const isDoomed = (plan) => plan.checks.some((check) => check.status === "failed");

/** @param {Plan} plan */
export function planParts(plan) {
  const steps = plan.steps.map((step) =>
    h(
      "li",
      { "data-tone": "idle" },
      row(step.summary, step.disruptive && badge("disruptive")),
      step.changes
        .filter((change) => change.from !== null)
        .map((change) =>
          h("p", { class: "muted" }, h("code", {}, `${change.path}: ${plain(change.from)} → ${plain(change.to)}`)),
        ),
    ),
  );
  const passed = plan.checks
    .filter((check) => check.status === "passed")
    .map((check) => words(check.name).toLowerCase());
  return [
    ...plan.checks
      .filter((check) => check.status !== "passed")
      .map((check) => notice(check.status, `${words(check.name)}: ${check.status}`, check.detail)),
    // The console gives the confirmations itself, so the request will not be refused for lack of one.
    ...plan.warningDetails
      .filter((warning) => warning.code !== "ConfirmationMissing")
      .map((warning) => notice("unknown", "Note", warning.message)),
    steps.length ? h("ol", { class: "timeline" }, steps) : h("p", {}, "No step would be taken."),
    passed.length > 0 && h("p", { class: "muted" }, `Checked: ${passed.join(", ")}.`),
    plan.estimatedSeconds > 0 && h("p", { class: "muted" }, `It usually takes ${duration(plan.estimatedSeconds)}.`),
  ];
}

/** @param {Job} job */
export function openJob(job) {
  location.hash = href(["jobs", job.id]);
}

/**
 * Asks, with the plan in view. It confirms what that plan needs, and no more.
 * @param {string[]} path
 * @param {string} verb
 */
export async function planThenPost(path, verb) {
  /** @type {Plan} */
  const plan = await call("POST", path, { query: { dryRun: "true" } });
  if (!(await confirm(`${verb} by this plan?`, planParts(plan), verb))) return;
  openJob(await call("POST", path, { query: Object.fromEntries(plan.confirmations.map((name) => [name, "true"])) }));
}
