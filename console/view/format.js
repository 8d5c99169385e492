// Figures as people read them.

/** @import { Settings } from "../types.js" */

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const MOMENT = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** @param {number} value */
export const number = (value) => (Math.abs(value) >= 100 ? WHOLE : SHORT).format(Math.round(value * 100) / 100);

/** @param {number} share */
export const percent = (share) => `${(share * 100).toFixed(1)}%`;

/** @param {string} timestamp */
export const moment = (timestamp) => MOMENT.format(new Date(timestamp));

/**
 * @param {number} amount
 * @param {string} noun
 */
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/**
 * The largest unit of time of which there are at least two.
 * @param {number} seconds
 * @returns {[number, string]}
 */
export function unitFor(seconds) {
  if (seconds >= 2 * DAY) return [DAY, "d"];
  if (seconds >= 2 * HOUR) return [HOUR, "h"];
  return seconds >= 2 * MINUTE ? [MINUTE, "min"] : [1, "s"];
}

/** @param {number} seconds */
export function duration(seconds) {
  const [size, unit] = unitFor(seconds);
  return `${number(seconds / size)}\u00a0${unit}`;
}

/**
 * @param {Settings} settings
 * @returns {[string, string][]}
 */
export const settingsInWords = ({ hosts, arrivalRate, licencePoll }) => [
  ["Hosts", hosts ?? "as configured or recorded"],
  ["Arrival rate", `${arrivalRate}×`],
  ["Licence hand-over", licencePoll ? `after the next poll, every ${licencePoll}` : "at once"],
];
