// Drives the console on `fleetyard dev --demo --require-auth`.
// Arguments: its URL, the file with the admin's key, and a folder for screenshots.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const [url, keyFile, folder] = process.argv.slice(2);
const key = readFileSync(keyFile, "utf8");
const MARKUP = "<img src=x onerror=document.title='run'><b>bold</b>";

const browser = await chromium.launch({
  executablePath: process.env.FLEETYARD_TEST_CHROMIUM ?? execSync("command -v chromium").toString().trim(),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
page.setDefaultTimeout(90_000);
const complaints = [];
page.on("pageerror", (error) => complaints.push(error.message));
page.on("request", (request) => request.url().startsWith(url) || complaints.push(request.url()));
page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && complaints.push(message.text()));

const sees = (text) => page.getByText(text).first().waitFor();
const control = (role, name) => page.getByRole(role, { name, exact: true }).first();
const shoot = (name) => page.screenshot({ path: `${folder}/${name}.png` });
const isInState = (state) => page.locator("h1 + .badge", { hasText: state }).waitFor();
const hasRows = (count) =>
  page.waitForFunction((wanted) => document.querySelectorAll("tbody tr").length === wanted, count);

async function api(method, path, body) {
  const response = await fetch(url + path, {
    method,
    headers: { authorization: `Bearer ${key}` },
    body: JSON.stringify(body),
  });
  assert.ok(response.ok, `${path}: ${response.status}`);
  return response.json().catch(() => null);
}

async function enter(label, text) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

async function signsIn() {
  await page.goto(url);
  await enter("API key or OIDC token", "fyk_wrong");
  await sees("unknown, revoked or expired");
  await shoot("sign-in");
  await enter("API key or OIDC token", ` Bearer ${key} `);
  await hasRows(14);
}

async function filtersTheFleet() {
  await shoot("fleet");
  await enter("Label selector", "env in (dev,lab)");
  await hasRows(5);
  await enter("Label selector", "env in dev");
  await sees("needs '('");
  await enter("Label selector", "env=none");
  await sees("No cluster matches");
  await control("link", "Show all").click();
}

async function undoesDrift() {
  await control("link", "payments-prod-weu").click();
  await sees("aks.tags.cost-center");
  await shoot("cluster");
  await control("button", "Reconcile").click();
  await sees("aks.tags.cost-center: unknown → 42");
  await page.getByRole("dialog").getByRole("button", { name: "Reconcile" }).click();
  await isInState("Succeeded");
}

async function createsThroughAFailureAndACancel() {
  await page.goto(`${url}/#/new`);
  await page.waitForFunction(() => document.querySelector("[name='aks/location']")?.value);
  await page.getByLabel("Azure tags").fill(`note=${MARKUP}`);
  await enter("Name", "Bad Name");
  await sees("did you mean 'bad-name'");
  await enter("Name", "shop");
  await sees("Create AKS cluster shop");
  await shoot("create");
  assert.equal((await api("GET", "/jobs?cluster=shop")).items.length, 0);

  const refusal = { status: 400, body: { code: "QuotaExceeded", message: MARKUP } };
  await api("POST", "/_simulator/faults", { method: "PUT", path: "/managedClusters/shop", reply: refusal });
  await control("button", "Create shop").click();
  await isInState("Failed");
  await Promise.all([sees(MARKUP), sees("What to do:")]);
  await shoot("job-failed");

  // By keyboard alone. The dialog opens on "Go back".
  const agreeTo = async (button) => {
    await control("button", button).press("Enter");
    await page.getByRole("dialog").waitFor();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
  };
  await api("POST", "/_simulator/faults", { method: "PUT", path: "/managedClusters/shop", hold: true });
  await control("link", "shop").click();
  await sees("Recent jobs");
  await shoot("cluster-failed");
  await agreeTo("Retry");
  await sees("Azure is creating the cluster");
  await shoot("job-running");
  await agreeTo("Cancel");
  await isInState("Canceled");
  await agreeTo("Retry");
  await isInState("Succeeded");
  await control("link", "shop").click();
  await sees(`note: ${MARKUP}`);
  assert.equal(await page.locator("main img, main b").count(), 0);
}

async function steersARollout() {
  await control("link", "Rollouts").click();
  await control("link", "platform-v42").click();
  await sees("Paused after wave staging");
  await api("PATCH", "/_simulator/settings", { fluxPaused: true });
  await control("button", "Resume").click();
  await page.locator(".tile", { hasText: "Running" }).first().waitFor();
  await shoot("rollout");
  await control("button", "Pause").click();
  await sees("Paused by admin");
  await control("button", "Theme").click();
  await shoot("rollout-dark");
  await api("PATCH", "/_simulator/settings", { fluxPaused: false });
  await control("button", "Resume").click();
  await isInState("Succeeded");
  await control("button", "Roll back").click();
  await page.getByRole("dialog").getByRole("button", { name: "Roll back" }).click();
  await page.waitForURL(/#\/jobs\//);
  await page.locator(".timeline", { hasText: "Roll back wave prod" }).waitFor();
  await isInState("Succeeded");
  assert.equal((await api("GET", "/clusters/search-prod-eus/gitops/platform")).git.ref.tag, "v41");
}

async function pagesAndOutlastsAnOutage() {
  for (let count = 0; count < 50; count++) await api("POST", "/clusters/shop/refresh");
  await control("link", "Jobs").click();
  await control("link", "Next page").click();
  await control("link", "First page").click();
  await hasRows(50);
  await page.context().setOffline(true);
  await sees("Fleetyard does not answer");
  await hasRows(50);
  await page.context().setOffline(false);
  await page.getByRole("alert").waitFor({ state: "detached" });
  await page.goto(`${url}/#/clusters/nothing`);
  await sees("no cluster called 'nothing'");
}

async function showsAViewerNoActions() {
  const viewer = await api("POST", "/api-keys", { name: MARKUP, role: "viewer", teams: ["nobody"] });
  await control("link", "Clusters").click();
  await control("button", "Sign out").click();
  await enter("API key or OIDC token", viewer.key);
  await Promise.all([sees("No clusters yet"), sees(`${MARKUP} · viewer`)]);
  assert.equal(await page.getByText("New cluster").count(), 0);
  await api("DELETE", `/api-keys/${viewer.id}`);
  await sees("unknown, revoked or expired");
}

try {
  for (const scene of [
    signsIn,
    filtersTheFleet,
    undoesDrift,
    createsThroughAFailureAndACancel,
    steersARollout,
    pagesAndOutlastsAnOutage,
    showsAViewerNoActions,
  ]) {
    await scene();
  }
  assert.deepEqual(complaints, []);
} catch (error) {
  await shoot("failure");
  console.error(complaints);
  throw error;
} finally {
  await browser.close();
}
