// The line of some manifests that a message is about.

/**
 * Counts from 1, and gives 0 if it cannot tell. A message names a line, or begins as `Queue normal: spec.priority`.
 * @param {string} message
 * @param {string} manifests
 */
export function faultLine(message, manifests) {
  const stated = /\bline (\d+)/.exec(message);
  if (stated) return Number(stated[1]);
  const [, kind, name, path = ""] = /^(\w+) (\S+): (spec\S*)?/.exec(message) ?? [];
  if (!kind || !name) return 0;
  /** @type {(key: string, value: string) => RegExp} */
  const entry = (key, value) => new RegExp(`^[^#\\n]*\\b${key}"?: *["']?${RegExp.escape(value)}(?![\\w.-])`, "m");

  let before = 0;
  for (const document of manifests.split(/\n(?=---)/)) {
    const lines = document.split("\n");
    if (entry("kind", kind).test(document) && entry("name", name).test(document)) {
      let at = path ? 0 : lines.findIndex((line) => entry("name", name).test(line));
      for (const key of path.match(/[A-Za-z][\w-]*/g) ?? []) {
        const pattern = new RegExp(`^[^#]*\\b${key}"?:`);
        at = Math.max(at, lines.findIndex((line, index) => index >= at && pattern.test(line)));
      }
      return before + at + 1;
    }
    before += lines.length;
  }
  return 0;
}
