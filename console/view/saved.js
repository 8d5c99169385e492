// The script of a saved comparison, whose data lie in the file itself.

/** @import { Comparison } from "../types.js" */
import { comparison } from "./comparison.js";
import { fill, h } from "./dom.js";

/** @type {Comparison} */
const data = JSON.parse(document.querySelector("#comparison")?.textContent ?? "");
document.title = `${data.name} · Sluice simulator`;
document.body.append(fill(h("main"), comparison(data)));
