// What a timeline says about each stop: the locations, the values and the queries' terms.
/* exported Run, countWhile, pinNames */

/**
 * The number of leading items for which the test holds, in a list where no later one passes it.
 * @type {<T>(items: T[], test: (item: T) => boolean) => number}
 */
function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The pins' names, with their devices if there are several.
 * @type {(pins: Pins) => string[]}
 */
function pinNames({lanes}) {
  const hasMany = lanes.some(({process}) => process !== lanes[0].process);
  return lanes.map(({pin, process}) => hasMany ? `${process}.${pin}` : pin);
}

/**
 * Something that changes at some stops.
 * @template T
 */
class Track {
  constructor() {
    /** @type {{stop: number, value: T}[]} */
    this.changes = [];
  }

  /** @param {number} stop */
  changeAt(stop) { return this.changes[countWhile(this.changes, change => change.stop <= stop) - 1]; }

  /** @param {number} stop */
  at(stop) { return this.changeAt(stop).value; }
}

/** @typedef {{now: string, before: string | null}} Reading  `before` is null if it has not just changed */

class Run {
  /**
   * @param {Figures} figures
   * @param {Timeline} timeline
   */
  constructor({processes, drawings}, timeline) {
    this.timeline = timeline;
    this.stops = timeline.stops;
    /** @type {Track<number>[]} */
    this.locations = timeline.start.map(() => new Track());
    /** @type {Track<ValueChange>[]} */
    this.values = timeline.variables.map(() => new Track());
    /** @type {Track<string>[]} */
    this.terms = timeline.terms.map(() => new Track());
    /** @type {number[]} the stops that are steps */
    this.steps = [];
    timeline.start.forEach((value, process) => this.locations[process].changes.push({stop: 0, value}));
    this.stops.forEach(({moves, values = [], terms = []}, stop) => {
      if (moves.length > 0) this.steps.push(stop);
      for (const [process, arrow] of moves) {
        const value = drawings[processes[process].drawing].arrows[arrow].target;
        this.locations[process].changes.push({stop, value});
      }
      for (const value of values) this.values[value[0]].changes.push({stop, value});
      for (const [term, value] of terms) this.terms[term].changes.push({stop, value});
    });
  }

  /**
   * The last step up to this stop, or -1.
   * @param {number} stop
   */
  lastStep(stop) { return this.steps[countWhile(this.steps, step => step <= stop) - 1] ?? -1; }

  /**
   * The first stop whose changes are marked at this one. A mark shows those of a step in its own tick, or
   * else those of the last change at the pins in that tick.
   * @param {number} stop
   */
  firstFresh(stop) {
    const step = this.lastStep(stop);
    const {mark, tick} = this.stops[stop];
    let before = stop;
    while (this.stops[before].mark) --before;
    const causes = mark ? [step, before] : [];
    return Math.max(1, causes.find(cause => cause > 0 && this.stops[cause].tick === tick) ?? stop);
  }

  /**
   * The pin that is to blame for the fault at this stop, if there is one.
   * @param {number} stop
   */
  missAt(stop) {
    const {mark} = this.stops[stop];
    return mark && this.timeline.pins?.misses.find(({row}) => row === mark.row);
  }

  /** @type {(change: ValueChange, stop: number) => string} */
  valueText([variable, amount, kind], stop) {
    const {variables, resolution, divider} = this.timeline;
    const {elapsed, at = 0} = this.stops[stop];
    if (kind === "unknown") return "?";
    if (variables[variable].kind === "bool") return String(amount !== 0);
    if (!kind) return String(Number(amount.toFixed(6)));
    const ticks = kind === "ticks" ? elapsed : at / divider;
    return String(Number(Math.max(0, amount + ticks / resolution).toFixed(6)));
  }

  /**
   * A clock counts as changed when it is set, and not as time passes.
   * @type {(variable: number, stop: number) => Reading}
   */
  variable(variable, stop) {
    const track = this.values[variable];
    const first = this.firstFresh(stop);
    const now = this.valueText(track.at(stop), stop);
    const before = track.changeAt(stop).stop < first ? now : this.valueText(track.at(first - 1), first);
    return {now, before: before === now ? null : before};
  }

  /** @type {(term: number, stop: number) => Reading} */
  term(term, stop) {
    const [now, before] = [stop, this.firstFresh(stop) - 1].map(each => this.terms[term].at(each));
    return {now, before: before === now ? null : before};
  }
}
