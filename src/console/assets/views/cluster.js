import { call } from "../api.js";
import { fill, h, href } from "../dom.js";
import { plain, words } from "../format.js";
import { live } from "../live.js";
import { action, badge, body, card, facts, failure, heading, link, notice, row, table, when } from "../parts.js";
import { driftOf, kindOf, labelsOf } from "./fleet.js";
import { jobTable } from "./jobs.js";
import { planThenPost } from "./plan.js";

/** @import { Cluster, InAzure, Job, Page, Visit } from "../types.js" */

/** @param {Visit} visit */
export function cluster({ root, name, signal, mayChange }) {
  const outlet = h("div", { class: "stack" });
  const load = () =>
    Promise.all([
      call("GET", ["clusters", name], { signal }),
      call("GET", ["jobs"], { query: { cluster: name, limit: "5" }, signal }),
    ]);

  /** @type {(data: [Cluster, Page<Job>], reload: () => void) => import("../dom.js").Child} */
  function render([cluster, jobs], reload) {
    const [{ status }, drift, inAzure] = [cluster, driftOf(cluster), cluster.aks ?? cluster.selfManaged];
    const refresh = action("Refresh", outlet, () => call("POST", ["clusters", name, "refresh"]).then(reload));
    const reconcile = action("Reconcile", outlet, () => planThenPost(["clusters", name, "reconcile"], "Reconcile"));
    const error = status.problem ?? status.lastJob?.error;
    const failed = !status.activeJob && status.lastJob?.error && status.lastJob.id;
    const retry = failed && action("Retry", outlet, () => planThenPost(["jobs", failed, "retry"], "Retry"), "primary");
    return [
      heading(name, status.phase, mayChange && [retry, refresh]),
      outlet,
      status.activeJob
        ? notice(
            "running",
            `${words(status.activeJob.kind)} is under way`,
            link("jobs", status.activeJob.id, "Follow the job"),
          )
        : error && failure(error, status.lastJob && link("jobs", status.lastJob.id, "See the last job")),
      h(
        "div",
        { class: "columns" },
        card("Overview", body(overview(cluster, inAzure))),
        h("div", { class: "stack" }, inAzure && pools(cluster, inAzure), gitops(cluster)),
      ),
      drift.length > 0 &&
        card(
          status.activeJob ? "Not yet as asked" : "Drift",
          table(
            ["Field", "Asked for", "Seen"],
            drift.map((own) => [own.path, plain(own.wanted), plain(own.observed)].map(brief)),
          ),
          mayChange && !status.activeJob && h("span", { class: "push" }, reconcile),
        ),
      card(
        "Recent jobs",
        jobTable(jobs.items),
        h("a", { class: "push", href: href(["jobs"], { cluster: name }) }, "All jobs"),
      ),
    ];
  }

  fill(root, live(signal, 2000, load, render));
}

/** @param {string} text */
const brief = (text) => h("code", { title: text }, text.length > 80 ? `${text.slice(0, 80)}…` : text);

/** @type {(cluster: Cluster, inAzure?: InAzure) => HTMLElement} */
function overview(cluster, inAzure) {
  const [labels, tags] = [labelsOf(cluster), Object.entries(inAzure?.tags ?? {})];
  return facts({
    Kind: kindOf(cluster),
    Team: cluster.team,
    Kubernetes: cluster.status.kubernetesVersion,
    Region: inAzure?.location,
    "Resource group": inAzure?.resourceGroup,
    "API server": cluster.status.endpoint && h("code", {}, cluster.status.endpoint),
    Labels: labels.length > 0 && row(labels),
    Tags: tags.length > 0 && row(tags.map(([name, value]) => h("span", { class: "chip" }, `${name}: ${value}`))),
    Deletion: cluster.deletionProtection && "Protected",
    Expires: when(cluster.expiresAt),
    "Last seen": when(cluster.status.observedAt),
  });
}

/** @type {(cluster: Cluster, inAzure: InAzure) => HTMLElement} */
function pools({ status }, { nodePools }) {
  const rows = Object.keys({ ...nodePools, ...status.nodePools }).map((name) => {
    const [asked, seen] = [nodePools[name], status.nodePools[name]];
    return [
      name,
      asked?.vmSize,
      seen?.count,
      asked?.autoscaling ? `${asked.autoscaling.min} to ${asked.autoscaling.max}` : asked?.count,
      seen?.kubernetesVersion,
    ];
  });
  return card("Node pools", table(["Pool", "Size", "Nodes", "Asked for", "Version"], rows));
}

/** @param {Cluster} cluster */
function gitops({ status, gitops = {} }) {
  const each = Object.entries(status.gitops).map(([name, own]) => {
    const url = ["git", "oci", "bucket", "azureBlob"].map((source) => gitops[name]?.[source]?.url).find(Boolean);
    return h(
      "div",
      { class: "stack" },
      row(h("strong", {}, name), badge(own.compliance)),
      facts({
        Source: h("code", {}, url),
        Applied: own.revision && h("code", {}, own.revision),
        "Flux says": own.message,
      }),
    );
  });
  return card("GitOps", body(each.length ? each : h("p", { class: "muted" }, "It has no Flux configuration.")));
}
