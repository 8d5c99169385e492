// What the server sends: see src/sim/report.rs and src/sim/console/views.rs. Times are in seconds.

export interface Figures {
  jobs: number;
  cpuHours: number;
  utilisation: number;
  meanWait: number;
  medianWait: number;
  p95Wait: number;
  maxWait: number;
  meanSlowdown: number;
  fairness: number;
  pending: Record<string, number>;
}

export interface Timeline {
  start: number;
  step: number;
  busyCpus: number[];
  waitingJobs: number[];
}

export interface Results extends Figures {
  makespan: number;
  byQueue: Record<string, Figures>;
  byUser: Record<string, Figures>;
  waitPercentiles: number[];
  timeline: Timeline;
}

export type Remarks = Record<string, { count: number; firstLine: number }>;

export interface Mishap {
  fate: "rejected" | "neverStarted" | "cutShort" | "requeued";
  reason: string;
  count: number;
  firstJob: string;
  message: string;
}

export interface Report {
  hosts: number;
  cpus: number;
  jobs: number;
  skipped: Remarks;
  approximated: Remarks;
  notes: string[];
  mishaps: Mishap[];
  simulated: Results;
  baseline: Results | null;
}

export interface Settings {
  hosts?: string | null;
  arrivalRate: number;
  licencePoll?: string | null;
}

export type State = "queued" | "running" | "done" | "failed" | "cancelled" | "interrupted" | "damaged";

export type Headline = Pick<Report, "jobs" | "mishaps"> & { simulated: Figures; baseline: Figures | null };

export interface Summary {
  number: number;
  state: State;
  message?: string;
  headline?: Headline;
  created?: string;
  note?: string;
  settings?: Settings;
}

export interface Version {
  number: number;
  created: string;
  note: string;
  settings: Settings;
  importNotes: string[];
  config: string;
  report: Report | null;
}

export type Finished = Version & { report: Report };

export interface Experiment {
  id: string;
  name: string;
  created: string;
  workload: string;
  versions: Summary[];
}

export interface Listing {
  folder: string;
  experiments: Experiment[];
  damaged: { id: string; message: string }[];
}

export interface Comparison {
  name: string;
  workload: string;
  versions: Finished[];
}

export interface Progress {
  elapsed: number;
  jobs: number;
  finished: number;
  running: number;
  waiting: number;
  busyCpus: number;
  cpus: number;
  timeline: Timeline;
}

export interface Run {
  queued: boolean;
  compression: number | null;
  progress: Progress | null;
}

export interface Workload {
  id: string;
  name: string;
  jobs: number;
  cpus: number | null;
  skipped: number;
}

/** A column of a comparison: a version's results, or the baseline. */
export interface Subject {
  label: string;
  /** The classes that give it its colour and dashes. */
  tone: string;
  results: Results;
}
