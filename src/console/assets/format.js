/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];
const RELATIVE = new Intl.RelativeTimeFormat("en");

/** @param {string} time */
export function relative(time) {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  return unit ? RELATIVE.format(Math.trunc(seconds / unit[1]), unit[0]) : "just now";
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 60) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/**
 * `nonCompliant` as "Non compliant", and `cluster.create` as "Cluster create".
 * @param {string} name
 */
export function words(name) {
  const spaced = name
    .replace(/\.|(?=[A-Z])/g, " ")
    .toLowerCase()
    .replace("gitops", "GitOps");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/** @param {unknown} value */
export const plain = (value) => (value === null ? "(none)" : typeof value === "string" ? value : JSON.stringify(value));

const TONES = {
  good: ["ready", "succeeded", "compliant", "passed", "rolledBack"],
  bad: ["failed", "missing", "halted", "nonCompliant"],
  warn: ["paused", "canceled", "drifted", "unknown", "disruptive"],
  busy: ["provisioning", "updating", "deleting", "running"],
};

/** @param {string} state */
export const tone = (state) => Object.entries(TONES).find(([, states]) => states.includes(state))?.[0] ?? "idle";
