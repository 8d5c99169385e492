import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer, get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { SLUICE, Site, download, openPage, press, results } from "./harness.js";
import { OVERTAKING, finished, queue } from "./workloads.js";

const MARKUP = `<!--<script></script><img/src=x/onerror="document.title='ran'">`;

test("users' text stays text on every page, and in the saved file", async (t) => {
  const [site, page] = [await Site.open(t), await openPage(t)];
  const [name, user, queueName, note] = ["name", "user", "queue", "note"].map((word) => `${word}${MARKUP}`);
  const path = site.file("<b>.acct", finished(1, user, queueName) + finished(2, "__proto__", queueName));
  const config = `${queue("normal", "priority: 1")}# </textarea>`;
  const experiment = await site.create(name, path, { config, note, hosts: "1x1", importNotes: [MARKUP] });
  const showsAsText = async (...texts) => {
    for (const text of texts) await page.locator("main").getByText(text).first().waitFor();
    assert.equal(await page.locator("main :is(img, script, b)").count(), 0);
  };

  await page.goto(`${experiment}/1`);
  await results(page);
  await showsAsText(user, "__proto__", note, "<b>.acct");
  await press(page, "Edit as a new version");
  assert.equal(await page.getByLabel("Manifests").inputValue(), config);
  await showsAsText(MARKUP);
  await press(page, "Experiments");
  await showsAsText(name, note);
  await press(page, name);
  await press(page, "Compare selected");
  const saved = join(site.scratch, "saved.html");
  await download(page, "Save as HTML", saved);
  await page.goto(pathToFileURL(saved).href);
  await showsAsText(name, user, /queue-+script/, note);
});

test("another site cannot drive, read or frame the console, even with its secret", async (t) => {
  const site = await Site.open(t);
  await site.create("day", site.file("day.swf", OVERTAKING), { compression: "0.001" });
  const other = createServer((_, response) => response.setHeader("content-type", "text/html").end("<body>"));
  await once(other.listen(0, "127.0.0.1"), "listening");
  t.after(() => other.close());
  const page = await openPage(t);
  await page.goto(`http://127.0.0.1:${other.address().port}/`);

  const outcomes = await page.evaluate(async (url) => {
    const attempts = [
      fetch(`${url}api/experiments`),
      fetch(`${url}api/experiments/day/versions/1/run`, { method: "DELETE" }),
      fetch(`${url}api/experiments/day/versions`, { method: "POST", mode: "no-cors", body: "{}" }),
      import(`${url}app/api.js`),
    ];
    return (await Promise.allSettled(attempts)).map(({ status }) => status);
  }, site.url);
  assert.deepEqual(outcomes, Array(4).fill("rejected"));

  const [posted] = await Promise.all([
    page.waitForResponse(`${site.url}api/experiments/day/versions`),
    page.evaluate((action) => {
      document.body.appendChild(Object.assign(document.createElement("form"), { action, method: "post" })).submit();
    }, `${site.url}api/experiments/day/versions`),
  ]);
  assert.equal(posted.status(), 403);
  assert.equal((await site.call("GET", "experiments/day")).versions.length, 1);
  assert.notEqual(await site.call("GET", "experiments/day/versions/1/run"), null);

  const framer = await (await page.context().browser().newContext()).newPage();
  await framer.goto(`http://127.0.0.1:${other.address().port}/`);
  await framer.setContent(`<iframe src="${site.url}"></iframe>`);
  assert.equal(framer.frames()[1].url(), "chrome-error://chromewebdata/");
  await framer.context().close();
});

test("the console answers no other name, nobody without the secret, and no other address", async (t) => {
  const site = await Site.open(t);
  const status = async (url, headers) => (await once(get(url, { headers }), "response"))[0].resume().statusCode;
  assert.equal(await status(site.url), 200);
  assert.equal(await status(site.url, { host: "rebound.example" }), 403);
  assert.equal(await status(new URL("/api/experiments", site.url)), 403);
  const refused = spawnSync(SLUICE, ["sim", "serve", "--dir", site.folder, "--listen", "0.0.0.0:0"]);
  assert.equal(refused.status, 1);
  assert.match(String(refused.stderr), /only on loopback/);
});
