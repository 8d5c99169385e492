// A new version, which starts as a copy of another.

/** @import { Page } from "./navigation.js" */
import { heading } from "../view/layout.js";
import * as api from "./api.js";
import { draftFields, draftFrom, valuesFrom } from "./draft.js";
import { lastingForm } from "./form.js";
import { links } from "./navigation.js";

/**
 * @param {string} id
 * @param {number} number
 * @returns {Promise<Page>}
 */
export async function editPage(id, number) {
  const [{ name }, version] = await Promise.all([api.experiment(id), api.version(id, number)]);
  const config = version.config.trim() ? version.config : await (await fetch("starter.yaml")).text();
  const form = lastingForm("Save and run", valuesFrom({ ...version, config }),
    (values) => [draftFields(values)],
    async (values) => links.version(id, await api.addVersion(id, draftFrom(values))));
  return {
    title: "New version",
    within: { id, name },
    content: [heading("New version", `It starts as a copy of version ${number}, which stays as it is.`), form],
  };
}
