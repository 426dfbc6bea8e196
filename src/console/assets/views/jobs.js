import { call } from "../api.js";
import { fill, h } from "../dom.js";
import { duration, words } from "../format.js";
import { live } from "../live.js";
import { badge, card, choice, empty, filters, heading, link, pager, table, when } from "../parts.js";

/** @import { Job, Page, Visit } from "../types.js" */

/** @type {(from: string | null, to: string | null) => string | null} */
export const took = (from, to) => from && to && duration((Date.parse(to) - Date.parse(from)) / 1000);

/** @param {Job[]} jobs */
export function jobTable(jobs) {
  if (!jobs.length) return empty("No jobs", "Every change to a cluster shows here.");
  const rows = jobs.map((job) => [
    link("jobs", job.id, words(job.kind)),
    badge(job.status),
    job.cluster ? link("clusters", job.cluster) : link("rollouts", job.rollout ?? ""),
    job.createdBy,
    when(job.createdAt),
    took(job.createdAt, job.finishedAt),
  ]);
  return table(["Job", "Status", "For", "By", "Accepted", "Took"], rows);
}

/** @param {Visit} visit */
export function jobs({ root, query, signal }) {
  const cluster = h("input", {
    type: "search",
    name: "cluster",
    value: query.get("cluster"),
    placeholder: "A cluster's name",
    "aria-label": "Cluster",
  });
  fill(
    root,
    heading("Jobs", null),
    filters(
      "jobs",
      cluster,
      choice("status", "Any status", ["queued", "running", "succeeded", "failed", "canceled"], query),
    ),
    live(
      signal,
      3000,
      () => call("GET", ["jobs"], { query: { ...Object.fromEntries(query), limit: "50" }, signal }),
      (/** @type {Page<Job>} */ page) => [card(null, jobTable(page.items)), pager("jobs", query, page.nextCursor)],
    ),
  );
}
