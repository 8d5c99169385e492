// The server's API. Addresses are relative, since the page's own path holds the launch's secret.

/** @import { Comparison, Experiment, Listing, Run, Version, Workload } from "../types.js" */

/** What the server would not do, and the field at fault, if one is. */
export class Refusal extends Error {
  /** @param {{ message: string, field?: string }} problem */
  constructor({ message, field }) {
    super(message);
    this.field = field;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @template Reply
 * @param {string} method
 * @param {string} path
 * @param {object} [content] A file goes as it is, and anything else as JSON.
 * @returns {Promise<Reply>}
 */
async function call(method, path, content) {
  const request = content instanceof Blob
    ? { body: content }
    : content && { body: JSON.stringify(content), headers: { "content-type": "application/json" } };
  const response = await fetch(path, { method, ...request }).catch(() => {
    throw new Refusal({ message: "The console does not answer. Is sluice sim serve still running?" });
  });
  const isJson = response.headers.get("content-type") === "application/json";
  if (response.ok) return response.json();
  throw new Refusal(isJson ? await response.json() : { message: await response.text() });
}

/** @type {(id: string) => string} */
const experimentAt = (id) => `api/experiments/${encodeURIComponent(id)}`;
/** @type {(id: string, number: number) => string} */
const versionAt = (id, number) => `${experimentAt(id)}/versions/${number}`;

/** @type {() => Promise<Listing>} */
export const listing = () => call("GET", "api/experiments");
/** @type {(id: string) => Promise<Experiment>} */
export const experiment = (id) => call("GET", experimentAt(id));
/** @type {(name: string, workload: string, draft: object) => Promise<string>} */
export const create = (name, workload, draft) => call("POST", "api/experiments", { name, workload, draft });
/** @type {(id: string) => Promise<null>} */
export const remove = (id) => call("DELETE", experimentAt(id));

/** @type {(file: File) => Promise<Workload>} */
export const uploadWorkload = (file) => call("PUT", `api/workloads?name=${encodeURIComponent(file.name)}`, file);
/** @type {(path: string) => Promise<Workload>} */
export const copyWorkload = (path) => call("POST", "api/workloads", { path });
/** @type {(path: string) => Promise<{ text: string, notes: string[] }>} */
export const loadConfig = (path) => call("POST", "api/configurations", { path });

/** @type {(id: string, number: number) => Promise<Version>} */
export const version = (id, number) => call("GET", versionAt(id, number));
/** @type {(id: string, draft: object) => Promise<number>} */
export const addVersion = (id, draft) => call("POST", `${experimentAt(id)}/versions`, draft);
/** @type {(id: string, number: number) => string} */
export const jobsCsv = (id, number) => `${versionAt(id, number)}/jobs.csv`;

/** @type {(id: string, number: number) => Promise<Run | null>} */
export const run = (id, number) => call("GET", `${versionAt(id, number)}/run`);
/** @type {(id: string, number: number, compression: string) => Promise<null>} */
export const runAgain = (id, number, compression) => call("POST", `${versionAt(id, number)}/run`, { compression });
/** @type {(id: string, number: number, compression: string) => Promise<null>} */
export const pace = (id, number, compression) => call("PATCH", `${versionAt(id, number)}/run`, { compression });
/** @type {(id: string, number: number) => Promise<null>} */
export const cancel = (id, number) => call("DELETE", `${versionAt(id, number)}/run`);

/** @type {(id: string, numbers: string) => Promise<Comparison>} */
export const comparison = (id, numbers) => call("GET", `${experimentAt(id)}/comparison?versions=${numbers}`);
/** @type {(id: string, numbers: string) => string} */
export const comparisonFile = (id, numbers) => `${experimentAt(id)}/comparison.html?versions=${numbers}`;
