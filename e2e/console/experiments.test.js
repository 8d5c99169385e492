import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { SLUICE, Site, card, download, openPage, press, results, rowsOf, textOf } from "./harness.js";
import { OVERTAKING, queue, swf } from "./workloads.js";

const tile = (page, label) => page.locator(".tile", { hasText: label });

/** A graph's curves. They come a frame after the graph, once it has a width. */
async function drawn(page, name) {
  const curves = card(page, name).locator(".line");
  await curves.first().waitFor({ state: "attached" });
  return curves;
}

test("an experiment is created, edited, compared, and saved as a file that needs no network", async (t) => {
  const [site, page] = [await Site.open(t), await openPage(t)];
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(site.url);
  await press(page, "New experiment");
  await page.getByLabel("Upload a workload").setInputFiles(site.file("day.swf.gz", gzipSync(OVERTAKING)));
  await page.getByText("3 jobs · 2 CPUs").waitFor();
  await page.getByLabel("Name").fill("One day");
  await press(page, "Create and run");
  await results(page);
  assert.equal(await textOf(tile(page, "Mean wait")), "Mean wait 10 min Baseline 20 min ▼ 50% better");
  assert.match(await textOf(card(page, "Time lost to each pending reason")), /HostsFull.* Reserved/);
  const csv = join(site.scratch, "jobs.csv");
  assert.equal(await download(page, "Jobs as CSV", csv), "one-day-1-jobs.csv");
  assert.match(readFileSync(csv, "utf8"),
    /^id,submit,start,end,cpus.*\n1,0,0,600,1.*\n2,0,600,1200,2.*\n3,0,1200,2100,1/);

  await press(page, "Edit as a new version");
  const editor = page.getByLabel("Manifests");
  await editor.fill((await editor.inputValue()).replace("# reservations", "reservations"));
  await page.getByLabel("Hosts").fill("2x1");
  await page.getByLabel("Time between polls").fill("90s");
  await press(page, "Save and run");
  await press(page, "Compare");
  const figures = await rowsOf(card(page, "Figures"));
  assert.deepEqual(figures.map((row) => row.match(/^.*? min( ▼ \d+%)?/)[0]),
    ["Baseline As recorded 20 min", "Version 1 10 min ▼ 50%", "Version 2 5 min ▼ 75%"]);
  assert.match(await textOf(card(page, "From version 1 to 2")), /→ 2x1 .* at once → .* every 1m30s .* reservations: 0/);
  assert.equal(await (await drawn(page, "Jobs waiting")).count(), 3);
  assert.deepEqual(requests.filter((url) => !url.startsWith(site.url)), []);

  const saved = join(site.scratch, "saved.html");
  await download(page, "Save as HTML", saved);
  await page.goBack();
  await page.reload();
  await page.getByRole("heading", { name: "Version 2", exact: true }).waitFor();
  await site.stop();
  assert.ok(!readFileSync(saved, "utf8").includes(new URL(site.url).pathname.slice(1, -1)), "it holds the secret");

  const reader = await openPage(t, { viewport: { width: 360, height: 700 } });
  const fetched = [];
  reader.on("request", (request) => fetched.push(request.url()));
  await reader.goto(pathToFileURL(saved).href);
  assert.deepEqual(await rowsOf(card(reader, "Figures")), figures);
  await reader.getByLabel("Against").selectOption("Version 2");
  assert.match((await rowsOf(card(reader, "Figures")))[1], /^Version 1 10 min ▲ 100% worse/);
  await drawn(reader, "Wait percentiles");
  await card(reader, "Wait percentiles").getByRole("img").press("End");
  assert.equal(await textOf(card(reader, "Wait percentiles").getByRole("status")),
    "Percentile 100 Baseline 40 min Version 1 20 min Version 2 15 min");
  assert.equal(await reader.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.deepEqual(fetched.filter((url) => !url.startsWith("data:")), [pathToFileURL(saved).href]);
});

test("a problem shows beside its field, and what was typed stays", async (t) => {
  const [site, page] = [await Site.open(t), await openPage(t)];
  const problem = (name, text) => page.locator(`#${name}-problem`, { hasText: text }).waitFor();
  await page.goto(`${site.url}#/new`);
  await page.getByLabel("Path of a workload").fill(site.file("notes.txt", "\nnot a trace\n"));
  await press(page, "Create and run");
  await problem("workloadPath", /^notes.txt: line 2: /);

  await page.getByLabel("Path of a workload").fill(site.file("day.swf", OVERTAKING));
  const mistyped = `${queue("a", "priority: 1")}---\n${queue("b", "priorty: 2")}`;
  for (const [text, message, line] of [["kind: Queue\nspec: a: b\n", "line 2", "2"], [mistyped, "priorty", "13"]]) {
    await page.getByLabel("Manifests").fill(text);
    await press(page, "Create and run");
    await problem("config", message);
    assert.equal(await page.locator(".editor mark").textContent(), line);
  }
  await page.reload();
  assert.equal(await page.getByLabel("Manifests").inputValue(), mistyped);

  const manifests = queue("narrow", "maxCapacity: {cpu: 1}");
  const asWindowsSavesIt = Buffer.from(`\ufeff${manifests.replaceAll("\n", "\r\n")}`, "utf16le");
  await page.getByLabel("Upload a configuration").setInputFiles(site.file("queues.yaml", asWindowsSavesIt));
  await page.waitForFunction((text) => document.querySelector("textarea").value === text, manifests);
  await page.getByLabel("Path of a workload").fill(join(site.scratch, "day.swf"));
  await page.getByLabel("Hosts").fill("many");
  await press(page, "Create and run");
  await problem("hosts", "COUNTxCPUS");
  await page.getByLabel("Hosts").fill("");
  await press(page, "Create and run");
  await page.getByText("1 of 3 jobs never ran").waitFor();
  assert.match((await rowsOf(card(page, "Jobs that did not run their course in version 1")))[0], /QueueLimit|Rejected/);
});

test("lists say when jobs did not run their course, and no figure stands for jobs that never ran", async (t) => {
  const [site, page] = [await Site.open(t), await openPage(t, { viewport: { width: 420, height: 800 } })];
  const path = site.file("day.swf", swf(4, [[0, 10, 600, 2, 1], [0, 10, 600, 2, 2], [610, 10, 600, 4, 3]]));
  const config = `${queue("normal", "default: true")}  users: [${"user1, user2, user3, ".repeat(9)}user4]\n`;
  const experiment = await site.create("day", path, { hosts: "1x2" }, { hosts: "1x1", config });
  for (const number of [1, 2]) {
    await page.goto(`${experiment}/${number}`);
    await page.getByRole("heading", { name: `Set-up of version ${number}` }).waitFor();
  }
  assert.equal(await textOf(tile(page, "Mean wait")), "Mean wait – Baseline 10 s");
  await page.goto(site.url);
  await page.getByRole("row", { name: "Incomplete 3 of 3 jobs never ran –" }).waitFor();
  await page.goto(experiment);
  const [some, none] = await rowsOf(card(page, "Versions"));
  assert.match(some, /^Version 1 Incomplete 1 of 3 jobs never ran 5 min ▲ 2,900% .* 100.0% ▲ 1.6 points /);
  assert.match(none, /never ran – – – – – /);
  assert.equal(await page.locator(".delta.better").count(), 0);

  await press(page, "Compare selected");
  assert.equal((await rowsOf(card(page, "Figures")))[2], "Version 2 – – – – – – – 0 ▼ 100% worse");
  const mishaps = card(page, "Jobs that did not run their course in version 1").locator(".scroller");
  for (const part of [page.locator(".diff"), mishaps]) {
    assert.ok(await part.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth), `${part} is cut off`);
  }
});

test("an LSF folder is imported, and its notes stay with the version", async (t) => {
  const [site, page] = [await Site.open(t), await openPage(t)];
  site.file("lsb.params", "Begin Parameters\nDEFAULT_QUEUE = night\nEnd Parameters\n");
  site.file("lsb.queues", "Begin Queue\nQUEUE_NAME = night\nNICE = 10\nEnd Queue\n");
  await page.goto(`${site.url}#/new`);
  await page.getByLabel("Path of a configuration").fill(site.scratch);
  await page.getByLabel("Path of a configuration").press("Enter");
  await page.getByText("Notes from the import").waitFor();
  await page.getByLabel("Upload a workload").setInputFiles(site.file("day.swf", OVERTAKING));
  await press(page, "Create and run");
  assert.match((await rowsOf(card(page, "By queue")))[0], /^night 3 /);
  assert.match(await card(page, "Set-up of version 1").textContent(), /lsb.queues:3: .*NICE/);
});

test("a slow replay is watched, queued, cancelled and interrupted, and ends as a fast one does", async (t) => {
  const [site, page] = [await Site.open(t), await openPage(t)];
  const path = site.file("year.swf", swf(2, [[0, 0, 3e7, 2, 1], [0, 0, 60, 2, 2]]));
  const slow = { compression: "1000" };
  await page.goto(`${await site.create("slow", path, slow, slow, slow)}/3`);
  await page.getByText("Waiting for another replay").waitFor();
  await site.call("DELETE", "experiments/slow/versions/1/run");
  await page.getByText("Running at 16.7 min").waitFor();
  await drawn(page, "CPUs in use");
  assert.equal(await textOf(tile(page, "Waiting")), "Waiting 1");
  await press(page, "Cancel");
  await page.getByText("was cancelled").waitFor();

  await site.stop();
  await site.start();
  await page.goto(`${site.url}#/experiments/slow`);
  const states = (await rowsOf(card(page, "Versions"))).map((row) => row.split(" ")[2]);
  assert.deepEqual(states, ["Cancelled", "Interrupted", "Cancelled"]);
  await press(page, "Version 2");
  await page.getByLabel("Time compression").fill("1000");
  await press(page, "Run again");
  await drawn(page, "CPUs in use");
  await press(page, "Skip to the end");
  await results(page);
  assert.deepEqual(JSON.parse(readFileSync(join(site.folder, "slow/2/report.json"))),
    JSON.parse(execFileSync(SLUICE, ["sim", "run", "--json", "--trace", path])));
});

test("thousands of users are paged, sorted and filtered, with no baseline", async (t) => {
  const [site, page] = [await Site.open(t), await openPage(t)];
  const jobs = Array.from({ length: 2000 }, (_, at) => [at * 3600, -1, at + 1, 1, at + 1]);
  await page.goto(`${await site.create("crowd", site.file("crowd.swf", swf(1, jobs)), {})}/1`);
  await page.getByText("there is no baseline").waitFor();
  const users = card(page, "By user");
  const names = async () => (await rowsOf(users)).map((row) => row.split(" ")[0]);
  assert.equal((await names())[0], "user2000");
  await press(users, "User");
  await press(users, "Next");
  assert.deepEqual(await names(), Array.from({ length: 12 }, (_, at) => `user${at + 13}`));
  await users.getByRole("searchbox").fill("USER1234");
  assert.deepEqual(await names(), ["user1234"]);
});

test("an experiment of the first format opens beside a damaged one, and can be deleted", async (t) => {
  const [site, page] = [await Site.open(t), await openPage(t)];
  const fixture = join(import.meta.dirname, "../../src/sim/experiments/fixtures/format-1");
  for (const id of ["old", "cut"]) cpSync(fixture, join(site.folder, id), { recursive: true });
  writeFileSync(join(site.folder, "cut/experiment.json"), "{");
  await page.goto(site.url);
  await page.getByText("cut cannot be opened").waitFor();
  await press(page, "Format 1");
  await press(page, "Compare selected");
  assert.equal((await rowsOf(card(page, "Figures"))).length, 2);
  await page.goBack();
  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Delete");
  await page.getByText("Try a policy").waitFor();
});
