// Workloads whose outcomes can be worked out by hand.

/** Each job is [submitted, waited, ran, CPUs, user], and its limit is its run time. */
export function swf(cpus, jobs) {
  const line = ([submitted, waited, ran, size, user], at) =>
    `${at + 1} ${submitted} ${waited} ${ran} ${size} -1 -1 ${size} ${ran} -1 1 ${user} 1 -1 -1 -1 -1 -1\n`;
  return `; MaxProcs: ${cpus}\n${jobs.map(line).join("")}`;
}

/**
 * On 2 CPUs, job 2 needs both. With a reservation the waits are 0, 600 and 1,200 s. Without, job 3 passes job 2, and
 * they are 0, 900 and 0 s. The recorded mean wait is 1,200 s.
 */
export const OVERTAKING = swf(2, [[0, 0, 600, 1, 1], [0, 1200, 600, 2, 2], [0, 2400, 900, 1, 3]]);

export const queue = (name, spec) =>
  `apiVersion: sluice.dev/v1alpha1\nkind: Queue\nmetadata:\n  name: ${JSON.stringify(name)}\nspec:\n  ${spec}\n`;

/** One job's record in lsb.acct. */
export function finished(id, user, queue) {
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  return `"JOB_FINISH" "9.1" 1700000200 ${id} 1000 0 1 1700000000 0 0 1700000100 ${quoted(user)} ${quoted(queue)} ` +
    `"" "" "" "login" "" "" "" "" "1700000000.${id}" 0 1 "node1" 64 1.0 "" "true" ` +
    `${"0 ".repeat(19)}"" "default" 0 1 "" ""\n`;
}
