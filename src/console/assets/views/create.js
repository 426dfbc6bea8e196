import { call, Problem } from "../api.js";
import { fill, h } from "../dom.js";
import { action, body, card, empty, heading, problem } from "../parts.js";
import { isDoomed, openJob, planParts } from "./plan.js";

/** @import { Cluster, Page, Plan, Visit } from "../types.js" */

/** Each field's place in the request, which is also where the API points when it is wrong. */
const FIELDS = [
  { label: "Name", place: "name", example: "payments-dev", isRequired: true },
  { label: "Team", place: "team", example: "default" },
  { label: "Subscription", place: "aks/subscriptionId", example: "A GUID", isRequired: true, isWide: true },
  { label: "Resource group", place: "aks/resourceGroup", example: "The cluster's name" },
  { label: "Region", place: "aks/location", example: "westeurope", isRequired: true },
  { label: "Node size", place: "aks/nodePools/system/vmSize", example: "Standard_D4s_v5" },
  { label: "Nodes", place: "aks/nodePools/system/count", example: "3" },
  { label: "Kubernetes version", place: "aks/kubernetesVersion", example: "Azure's default" },
  { label: "Labels", place: "labels", example: "env=dev, tier=web" },
  { label: "Azure tags", place: "aks/tags", example: "cost-center=42", isWide: true },
];

/** @param {Visit} visit */
export function create({ root, signal, caller }) {
  const fields = FIELDS.map((field, index) => {
    const [fault, options] = [h("small", { id: `fault-${index}` }), h("datalist", { id: `options-${index}` })];
    const input = h("input", {
      name: field.place,
      placeholder: field.example,
      required: field.isRequired,
      list: options.id,
      "aria-label": field.label,
      "aria-describedby": fault.id,
      autocomplete: "off",
    });
    return { ...field, input, fault, options };
  });
  /** @param {string} place */
  const at = (place) => /** @type {typeof fields[number]} */ (fields.find((field) => field.place.endsWith(place)));
  /** @type {(place: string, values: string[]) => void} */
  const offer = (place, values) =>
    fill(
      at(place).options,
      values.map((value) => h("option", { value })),
    );
  const form = h(
    "form",
    {},
    body(
      h(
        "div",
        { class: "fields" },
        fields.map((own) => h("label", { class: own.isWide && "wide" }, own.label, own.input, own.options, own.fault)),
      ),
      h("div", {}, h("button", { class: "primary" }, "Show the plan")),
    ),
  );
  const preview = h("div", { "aria-live": "polite" });
  const request = () => requestOf((place) => at(place).input.value.trim());
  const forgetPlan = () => fill(preview, empty("No plan yet", "Nothing is made until you have seen the plan."));

  async function offerOptions() {
    const options = await call(
      "GET",
      ["azure", at("subscriptionId").input.value.trim(), "locations", at("location").input.value.trim(), "options"],
      { signal },
    );
    offer(
      "vmSize",
      options.vmSizes.map((/** @type {{name: string}} */ size) => size.name),
    );
    offer(
      "kubernetesVersion",
      options.kubernetesVersions.map((/** @type {{version: string}} */ own) => own.version).reverse(),
    );
  }

  /** Most new clusters go where the caller's others are. */
  async function suggest() {
    /** @type {Page<Cluster>} */
    const { items } = await call("GET", ["clusters"], { query: { limit: "50" }, signal });
    const known = items.flatMap((cluster) => cluster.aks ?? []);
    offer("team", [
      ...new Set([...caller.teams.filter((team) => team !== "*"), ...items.map((cluster) => cluster.team)]),
    ]);
    for (const place of /** @type {const} */ (["subscriptionId", "location"])) {
      offer(place, [...new Set(known.map((aks) => aks[place]))]);
      at(place).input.value ||= known[0]?.[place] ?? "";
    }
    if (known.length) await offerOptions();
  }

  /** @param {unknown} error */
  function showFaults(error) {
    const faults = error instanceof Problem ? error.errors : [];
    const elsewhere = faults.filter(({ pointer, detail }) => {
      const field = fields.find(({ place }) => `${pointer}/`.startsWith(`#/${place}/`));
      field?.fault.append(`${detail} `);
      field?.input.setAttribute("aria-invalid", "true");
      return !field;
    });
    fields.find(({ input }) => input.ariaInvalid)?.input.focus();
    fill(
      preview,
      body(
        faults.length
          ? problem("Correct the marked fields.", elsewhere.map((own) => `${own.pointer}: ${own.detail}`).join(" "))
          : problem(error),
      ),
    );
  }

  async function showPlan() {
    const wanted = request();
    /** @type {Plan} */
    const plan = await call("POST", ["clusters"], { query: { dryRun: "true" }, body: wanted, signal });
    if (JSON.stringify(wanted) !== JSON.stringify(request())) return;
    // With one key for this plan, pressing again after a lost reply finds the same job.
    const [outlet, headers] = [
      h("div", { class: "stack" }),
      { "idempotency-key": crypto.getRandomValues(new Uint32Array(4)).join("-") },
    ];
    const submit = action(
      `Create ${wanted.name}`,
      outlet,
      () => call("POST", ["clusters"], { body: wanted, headers }).then(openJob),
      "primary",
    );
    fill(preview, body(planParts(plan), outlet, !isDoomed(plan) && h("div", {}, submit)));
  }

  form.addEventListener("input", forgetPlan);
  // Suggestions are a convenience. The plan reports anything that is really wrong.
  for (const place of ["subscriptionId", "location"])
    at(place).input.addEventListener("change", () => offerOptions().catch(() => {}));
  suggest().catch(() => {});
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    for (const { input, fault } of fields) {
      input.ariaInvalid = null;
      fill(fault);
    }
    fill(preview, empty("Planning…", "Azure is being asked about versions, sizes and quota."));
    showPlan().catch(showFaults);
  });
  forgetPlan();
  fill(
    root,
    heading("New AKS cluster", null),
    h("div", { class: "columns" }, card("Cluster", form), card("Plan", preview)),
  );
}

/** @param {(place: string) => string} text */
function requestOf(text) {
  /** @param {string} place */
  const pairs = (place) =>
    Object.fromEntries(
      text(place)
        .split(",")
        .filter((pair) => pair.trim())
        .map((pair) => {
          const [key = "", ...rest] = pair.split("=");
          return [key.trim(), rest.join("=").trim()];
        }),
    );
  const count = /^\d+$/.test(text("count")) ? Number(text("count")) : text("count") || null;
  return {
    name: text("name"),
    team: text("team") || null,
    labels: pairs("labels"),
    aks: {
      subscriptionId: text("subscriptionId"),
      resourceGroup: text("resourceGroup") || text("name"),
      location: text("location"),
      kubernetesVersion: text("kubernetesVersion") || null,
      tags: pairs("tags"),
      nodePools: { system: { vmSize: text("vmSize") || null, count } },
    },
  };
}
