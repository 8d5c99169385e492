// The fields that make a version: its configuration and settings.

/** @import { Version } from "../types.js" */
/** @import { Values } from "./form.js" */
import { fill, h } from "../view/dom.js";
import { card, noteList } from "../view/layout.js";
import * as api from "./api.js";
import { editor } from "./editor.js";
import { complain, compressionField, field, problemWith } from "./form.js";
import { source } from "./source.js";

const LARGEST_CONFIG = 16 << 20;

/** @type {(version: Version) => Values} */
export const valuesFrom = ({ config, importNotes, settings }) => ({
  config,
  importNotes: JSON.stringify(importNotes),
  hosts: settings.hosts ?? "",
  arrivalRate: String(settings.arrivalRate),
  handOver: settings.licencePoll ? "poll" : "atOnce",
  licencePoll: settings.licencePoll ?? "1m",
});

/** @param {Values} values */
export const draftFrom = ({ config, importNotes, note, hosts, arrivalRate, handOver, licencePoll, compression }) => ({
  config,
  importNotes: JSON.parse(importNotes || "[]"),
  note,
  hosts,
  arrivalRate,
  licencePoll: handOver === "poll" ? licencePoll : null,
  compression,
});

/** @param {Values} values */
export const draftFields = (values) => h("div", { class: "draft" }, configuration(values), settings(values));

/** @param {Values} values */
function configuration({ config = "", importNotes = "[]" }) {
  const text = editor("config", "Manifests", config, "Paste manifests here, or leave this empty for one plain queue.");
  const [kept, notes] = [h("input", { type: "hidden", name: "importNotes" }), h("div")];
  /** @param {string[]} list */
  const showNotes = (list) => {
    kept.value = JSON.stringify(list);
    fill(notes, noteList("Notes from the import", list));
  };
  showNotes(JSON.parse(importNotes || "[]"));

  /** @param {Promise<{ text: string, notes: string[] }>} loading */
  async function take(loading) {
    try {
      const loaded = await loading;
      path.setCustomValidity("");
      showNotes(loaded.notes);
      text.replace(loaded.text);
      for (const name of ["config", "configurationPath"]) complain(element, name, "");
    } catch (error) {
      complain(element, "configurationPath", api.messageOf(error));
    }
  }
  const { element: chooser, path } = source({
    noun: "configuration",
    placeholder: "Path to manifests, or to an LSF folder",
    upload: (file) => take(read(file)),
    load: (path) => take(api.loadConfig(path)),
  });
  path.addEventListener("input", () => path.setCustomValidity(path.value && "Load this path first, or clear it."));
  const hint = "Queues, host groups, the Policy and Nodes, as YAML.";
  const element = card({ title: "Configuration", hint },
    chooser, problemWith("configurationPath"), text.element, problemWith("config"), notes, kept);
  return element;
}

/**
 * Unlike `File.text`, a FileReader honours a UTF-16 byte order mark.
 * @param {File} file
 * @returns {Promise<{ text: string, notes: string[] }>}
 */
const read = (file) =>
  new Promise((resolve, reject) => {
    if (file.size > LARGEST_CONFIG) return reject(new Error(`${file.name} is larger than the limit of 16 MiB`));
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve({ text: String(reader.result), notes: [] }));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsText(file);
  });

/** @param {Values} values */
function settings({ note, hosts, arrivalRate = "1", handOver = "atOnce", licencePoll = "1m", compression = "" }) {
  /** @type {(value: string) => HTMLInputElement} */
  const radio = (value) => h("input", { type: "radio", name: "handOver", value, checked: value === handOver });
  const afterPoll = radio("poll");
  const interval = h("input", {
    id: "licencePoll",
    name: "licencePoll",
    value: licencePoll,
    size: 5,
    "aria-label": "Time between polls",
    input: () => (afterPoll.checked = true),
  });
  return card({ title: "Settings" },
    field("note", "Note", "What this version tries.", { value: note, placeholder: "Optional", spellcheck: "true" }),
    field("hosts", "Hosts", "COUNTxCPUS, such as 120x2. If empty: the configuration’s Nodes, else the trace’s CPUs.",
      { value: hosts }),
    field("arrivalRate", "Arrival rate", "2 submits the same jobs in half the time.",
      { value: arrivalRate, inputmode: "decimal" }),
    h("fieldset", { class: "field" },
      h("legend", {}, "Licence hand-over"),
      h("label", { class: "inline" }, radio("atOnce"), "At once"),
      h("div", { class: "inline" }, h("label", { class: "inline" }, afterPoll, "After the next poll, every"), interval),
      problemWith("licencePoll")),
    compressionField(compression));
}
