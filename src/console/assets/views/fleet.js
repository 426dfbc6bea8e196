import { call } from "../api.js";
import { fill, h, href } from "../dom.js";
import { live } from "../live.js";
import { badge, card, choice, empty, filters, heading, link, pager, row, table } from "../parts.js";

/** @import { Cluster, Page, Visit } from "../types.js" */

const PHASES = ["ready", "provisioning", "updating", "stopped", "deleting", "failed", "missing"];

/** @param {Cluster} cluster */
export const kindOf = (cluster) =>
  cluster.selfManaged ? "Self-managed" : cluster.external ? "External" : cluster.discovered ? "GKE" : "AKS";

/** @param {Cluster} cluster */
export const driftOf = ({ status }) => [status, ...Object.values(status.gitops)].flatMap((part) => part.drift);

/**
 * Each leads to the clusters that share it.
 * @param {Cluster} cluster
 */
export const labelsOf = ({ labels }) =>
  Object.entries(labels).map(([key, value]) =>
    h("a", { class: "chip", href: href(["clusters"], { labelSelector: `${key}=${value}` }) }, `${key}=${value}`),
  );

/** @param {Visit} visit */
export function fleet({ root, query, signal, mayChange }) {
  const create = () => mayChange && h("a", { class: "button primary", href: href(["new"]) }, "New cluster");
  const selector = h("input", {
    type: "search",
    name: "labelSelector",
    value: query.get("labelSelector"),
    placeholder: "Label selector, such as env in (staging,prod)",
    "aria-label": "Label selector",
  });
  const team = h("input", {
    name: "team",
    value: query.get("team"),
    placeholder: "Any team",
    "aria-label": "Team",
    size: "14",
  });

  /** @param {Page<Cluster>} page */
  function render({ items, nextCursor }) {
    if (items.length) {
      return [
        card(null, table(["Name", "State", "Team", "Kind", "Version", "Nodes", "GitOps", "Labels"], items.map(cells))),
        pager("clusters", query, nextCursor),
      ];
    }
    return card(
      null,
      query.size
        ? empty(
            "No cluster matches",
            "The selector matches labels, as in env=prod, and not names. Loosen it or the filters.",
            h("a", { href: href(["clusters"]) }, "Show all"),
          )
        : empty("No clusters yet", "Those of your teams will show here.", create()),
    );
  }

  fill(
    root,
    heading("Clusters", null, create()),
    filters("clusters", selector, team, choice("phase", "Any phase", PHASES, query)),
    live(
      signal,
      5000,
      () => call("GET", ["clusters"], { query: { ...Object.fromEntries(query), limit: "50" }, signal }),
      render,
    ),
  );
}

/** @param {Cluster} cluster */
function cells(cluster) {
  const { status } = cluster;
  const [pools, states] = [Object.values(status.nodePools), Object.values(status.gitops).map((own) => own.compliance)];
  const worst = ["nonCompliant", "unknown", "pending", "suspended", "compliant"].find((state) =>
    states.includes(state),
  );
  return [
    link("clusters", cluster.name),
    row(badge(status.phase), !status.activeJob && driftOf(cluster).length > 0 && badge("drifted")),
    cluster.team,
    kindOf(cluster),
    status.kubernetesVersion,
    pools.length ? pools.reduce((sum, pool) => sum + pool.count, 0) : null,
    worst && badge(worst),
    row(labelsOf(cluster)),
  ];
}
