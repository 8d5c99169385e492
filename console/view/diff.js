// The lines in which two YAML texts differ, but for blank lines and lines of comment.

/** @typedef {{ kind: "same" | "added" | "removed" | "gap", text: string }} Line */

const CONTEXT = 3;
/** Past this many pairs of lines, the differing stretch shows as replaced whole. */
const MOST_PAIRS = 4_000_000;

/** @param {string} text */
const linesOf = (text) => text.split(/\r?\n/).filter((line) => !/^\s*(#|$)/.test(line));

/** @type {(kind: Line["kind"], texts: string[]) => Line[]} */
const marked = (kind, texts) => texts.map((text) => ({ kind, text }));

/**
 * The changed lines with a few around them, or nothing if there are none.
 * @param {string} before
 * @param {string} after
 */
export function diff(before, after) {
  const [old, now] = [linesOf(before), linesOf(after)];
  const shortest = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === now[head]) head++;
  while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const middle = align(old.slice(head, old.length - tail), now.slice(head, now.length - tail));
  if (middle.length === 0) return [];
  return abridge([...marked("same", old.slice(0, head)), ...middle, ...marked("same", old.slice(old.length - tail))]);
}

/**
 * By the longest common subsequence.
 * @param {string[]} old
 * @param {string[]} now
 */
function align(old, now) {
  /** @type {Line[]} */
  const lines = [];
  let [i, j] = [0, 0];
  if (old.length * now.length <= MOST_PAIRS) {
    const width = now.length + 1;
    const lengths = new Uint16Array((old.length + 1) * width);
    /** @type {(i: number, j: number) => number} */
    const common = (i, j) => lengths[i * width + j] ?? 0;
    for (let a = old.length - 1; a >= 0; a--) {
      for (let b = now.length - 1; b >= 0; b--) {
        const diagonal = common(a + 1, b + 1) + Number(old[a] === now[b]);
        lengths[a * width + b] = Math.max(diagonal, common(a + 1, b), common(a, b + 1));
      }
    }
    while (i < old.length && j < now.length) {
      const kind = old[i] === now[j] ? "same" : common(i + 1, j) >= common(i, j + 1) ? "removed" : "added";
      lines.push({ kind, text: (kind === "added" ? now[j] : old[i]) ?? "" });
      if (kind !== "added") i++;
      if (kind !== "removed") j++;
    }
  }
  return [...lines, ...marked("removed", old.slice(i)), ...marked("added", now.slice(j))];
}

/**
 * @param {Line[]} lines
 * @returns {Line[]}
 */
function abridge(lines) {
  const isShown = lines.map((_, at) =>
    lines.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).some(({ kind }) => kind !== "same"));
  return lines.flatMap((line, at) => (isShown[at] ? [line] : at === 0 || isShown[at - 1] ? marked("gap", ["⋯"]) : []));
}
