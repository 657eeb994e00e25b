// The data that the C++ files of the folder above put into the page. All of its text may come from a user.

type Point = [x: number, y: number];
type State = "passed" | "failed" | "open";

interface Label { kind: string; text: string; at: Point }

/** A location. With a `box`, Graphviz has placed it. */
interface Place {
  name: string;
  kind: "ordinary" | "urgent" | "committed";
  at: Point;
  box: Point | null;
  labels: Label[];
  comment: string;
}

/** An edge. Between boxes, its nails are Bézier curves and then its tip. */
interface Arrow { source: number; target: number; nails: Point[]; labels: Label[]; comment: string; place?: string }

interface Drawing { name: string; initial: number; nodes: Place[]; arrows: Arrow[] }

/** It is not `counted` for a process that only stands in for a device. */
interface Coverage { entries: number[]; taken: number[]; counted: boolean }

interface Process { name: string; drawing: number; coverage: Coverage | null }

interface Mark { title: string; fails: boolean; row: number | null; query: number | null }

/** A running clock has `amount` at the first stop, and grows with the ticks or the cycles. */
type ValueChange = [variable: number, amount: number, kind?: "unknown" | "ticks" | "cycles"];

/** Where the cursor can stand: just after a step or an output, at a mark, or at an end. */
interface Stop {
  /** The ticks since the first stop. */
  elapsed: number;
  /** With devices, the cycles since the first stop. */
  at?: number;
  tick: string;
  time: string;
  moves: [process: number, arrow: number, selection?: string][];
  cycle?: string;
  channel?: string;
  mark?: Mark;
  note?: string;
  /** These two have only what differs from the stop before. */
  values?: ValueChange[];
  terms?: [term: number, value: string][];
}

/** `first` and `last` are the bounds of the window of an output in time, where it has them. */
type PinChange = [at: number, value: number, first: number | null, last: number | null];

interface PinLane {
  pin: string;
  process: string;
  route: string;
  isEvent: boolean;
  direction: "in" | "out" | "inout";
  initial: number;
  changes: PinChange[];
  windows: [from: number, to: number | null, value: number | null][];
}

/** The cycles between an output and its window, or those in which it did not come. */
interface PinMiss {
  lane: number;
  /** That of its fault among the verdicts. */
  row: number | null;
  since: number;
  from: number;
  to: number;
  came: number | null;
  text: string;
}

/** All times are cycles since the first stop, which is in the cycle `origin`. */
interface Pins { hertz: number; origin: number; lanes: PinLane[]; misses: PinMiss[] }

interface Timeline {
  title: string;
  /** True for a run that the checker found. */
  isWitness: boolean;
  /** The loop or the wait in which a witness ends, from this stop on. */
  endless: { from: number; label: string; text: string } | null;
  resolution: number;
  divider: number;
  start: number[];
  stops: Stop[];
  variables: { name: string; kind: "int" | "bool" | "clock" }[];
  omitted: number;
  queries: { title: string; isPartial: boolean }[];
  terms: { query: number; text: string; isOperand: boolean }[];
  pins: Pins | null;
}

interface Figures { drawings: Drawing[]; processes: Process[]; timelines: Timeline[]; notes: string[] }

interface Histogram {
  title: string;
  finding: string;
  deadline: string;
  bins: { least: number; most: number; count: number; late: boolean }[];
  /** The requests with no response at the end of their run: those past the deadline, and the others. */
  unanswered: number;
  waiting: number;
}

interface Row {
  /** What the `row` of a mark refers to. */
  id: number | null;
  state: State;
  title: string;
  formula: string;
  finding: string;
  standing: string;
  details: string[];
  commands: [label: string, text: string][];
}

interface TimingParameter {
  state: State;
  title: string;
  limit: string;
  worst: string;
  margin: string;
}

interface Scenario {
  name: string;
  state: State;
  word: string;
  outcome: string;
  summary: string;
  facts: [label: string, text: string][];
  rows: Row[];
  margins: { title: string; margin: string; place: string }[];
  parameters: TimingParameter[];
  values: string[];
  histograms: Histogram[];
  figures: Figures | null;
}
