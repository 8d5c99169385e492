// A console on a folder of its own, and Chromium to look at it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const SLUICE = process.env.SLUICE ?? join(import.meta.dirname, "../../target/debug/sluice");

const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

/** A test fails if its page throws, or if the content security policy has to stop anything. */
export async function openPage(t, options) {
  const context = await browser.newContext(options);
  const [page, errors] = [await context.newPage(), []];
  page.on("pageerror", (error) => errors.push(error));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return page;
}

export class Site {
  scratch = mkdtempSync(join(tmpdir(), "sluice-console-"));
  folder = join(this.scratch, "experiments");

  static async open(t) {
    const site = new Site();
    t.after(async () => {
      await site.stop();
      rmSync(site.scratch, { recursive: true });
    });
    await site.start();
    return site;
  }

  async start() {
    this.server = spawn(SLUICE, ["sim", "serve", "--dir", this.folder]);
    this.exited = once(this.server, "exit");
    for await (const line of createInterface(this.server.stdout)) return void (this.url = line);
    assert.fail(`the console did not start: ${await this.server.stderr.toArray()}`);
  }

  async stop() {
    this.server.kill("SIGKILL");
    await this.exited;
  }

  file(name, content) {
    writeFileSync(join(this.scratch, name), content);
    return join(this.scratch, name);
  }

  async call(method, path, content) {
    const request = { method, headers: { "content-type": "application/json" }, body: JSON.stringify(content) };
    const response = await fetch(`${this.url}api/${path}`, request);
    assert.ok(response.ok, await response.clone().text());
    return response.json();
  }

  /** Makes an experiment with a version for each draft, and gives its page's address. */
  async create(name, path, draft, ...later) {
    const workload = (await this.call("POST", "workloads", { path })).id;
    const id = await this.call("POST", "experiments", { name, workload, draft });
    for (const next of later) await this.call("POST", `experiments/${id}/versions`, next);
    return `${this.url}#/experiments/${id}`;
  }
}

export const press = (page, name) =>
  page.getByRole("button", { name, exact: true }).or(page.getByRole("link", { name, exact: true })).click();

export const results = (page) => page.getByRole("link", { name: "Jobs as CSV" }).waitFor();

export const card = (page, name) => page.getByRole("region", { name, exact: true });

const squeeze = (text) => text.replace(/\s+/g, " ").trim();

export const textOf = async (locator) => squeeze(await locator.innerText());

export async function rowsOf(locator) {
  await locator.waitFor();
  return (await locator.locator("tbody tr").allInnerTexts()).map(squeeze);
}

export async function download(page, name, path) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  await file.saveAs(path);
  return file.suggestedFilename();
}
