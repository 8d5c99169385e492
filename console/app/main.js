// Shows the page that the address names.

/** @import { Page } from "./navigation.js" */
import { fill, h } from "../view/dom.js";
import { heading, notice } from "../view/layout.js";
import { messageOf } from "./api.js";
import { comparePage } from "./compare-page.js";
import { createPage } from "./create-page.js";
import { editPage } from "./edit-page.js";
import { experimentPage } from "./experiment-page.js";
import { listPage } from "./list-page.js";
import { links } from "./navigation.js";
import { versionPage } from "./version-page.js";

let visit = new AbortController();

/**
 * @param {AbortSignal} left
 * @returns {Promise<Page>}
 */
async function route(left) {
  const [, section, id, part, rest] = location.hash.split("/").map(decodeURIComponent);
  if (!section) return listPage(left);
  if (section === "new") return createPage();
  if (section === "experiments" && id) {
    if (!part) return experimentPage(id, left);
    if (part === "compare" && rest) return comparePage(id, rest);
    if (rest === "edit") return editPage(id, Number(part));
    if (!rest) return versionPage(id, Number(part), left);
  }
  throw new Error("There is no such page.");
}

/** @type {(error: unknown) => Page} */
const errorPage = (error) => ({
  title: "Error",
  content: [
    heading("This page cannot be shown", null, h("a", { class: "button", href: links.home }, "All experiments")),
    notice("error", messageOf(error)),
  ],
});

/** @param {boolean} isNewPage */
async function show(isNewPage) {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const { title, within, content } = await route(signal).catch(errorPage);
  const [main, trail] = [document.querySelector("main"), document.querySelector("nav")];
  if (signal.aborted || !main || !trail) return;
  document.title = [title, within?.name, "Sluice simulator"].filter(Boolean).join(" · ");
  fill(trail,
    location.hash.length > links.home.length && h("a", { href: links.home }, "Experiments"),
    within && h("a", { href: links.experiment(within.id) }, within.name),
    h("span", { "aria-current": "page" }, title));
  main.replaceChildren(...content.filter((part) => part instanceof Node));
  if (isNewPage) {
    main.focus();
    scrollTo(0, 0);
  }
}

addEventListener("hashchange", () => show(true));
addEventListener("refresh", () => show(false));
show(false);
