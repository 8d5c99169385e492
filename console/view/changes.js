// A version's configuration and settings, and how they differ from another's.

/** @import { Finished } from "../types.js" */
import { notes } from "./caveats.js";
import { diff } from "./diff.js";
import { h } from "./dom.js";
import { settingsInWords } from "./format.js";
import { card } from "./layout.js";

const MOST_LINES = 2000;

/** @type {(pairs: [string, string][]) => HTMLElement} */
const facts = (pairs) =>
  h("dl", { class: "facts" }, pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))));

/** @param {Finished} version */
export function setup(version) {
  const { number, note, settings, config } = version;
  return card({ title: `Set-up of version ${number}`, hint: note },
    facts(settingsInWords(settings)),
    config.trim() === ""
      ? h("p", { class: "muted" }, "No configuration: one plain queue.")
      : h("details", {}, h("summary", {}, "Configuration"), h("pre", { class: "code", tabindex: 0 }, config)),
    notes(version));
}

/**
 * @param {Finished} before
 * @param {Finished} after
 */
export function changes(before, after) {
  const old = new Map(settingsInWords(before.settings));
  const settings = settingsInWords(after.settings).filter(([name, value]) => old.get(name) !== value);
  const lines = diff(before.config, after.config);
  const shown = lines.slice(0, MOST_LINES).map(({ kind, text }) =>
    h(kind === "added" ? "ins" : kind === "removed" ? "del" : "span", { class: kind }, text));
  return card({ title: `From version ${before.number} to ${after.number}`, hint: after.note },
    settings.length > 0 && facts(settings.map(([name, value]) => [name, `${old.get(name)} → ${value}`])),
    lines.length > 0
      ? h("pre", { class: "code diff", tabindex: 0 }, shown)
      : h("p", { class: "muted" }, settings.length > 0 ? "The configuration is the same." : "Nothing differs."),
    lines.length > MOST_LINES && h("p", { class: "muted" }, `${lines.length - MOST_LINES} more lines are not shown.`),
    notes(after, before));
}
