// The pins around the cursor, to scale: a lane for each, against the windows that the specification allowed.
/* global html, svg, button, countWhile, pinNames */
/* exported PinChart */

const PIN_LANE = 40;
const AXIS = 20;
/** The height of the row for the title of a failure. */
const TITLE_ROW = 14;
const LETTER = 6.7;
/** With more changes in view than this, a lane shows only where it is busy. */
const MOST_CHANGES = 400;

/** @type {(cycles: number, hertz: number) => string} */
function timeText(cycles, hertz) {
  const seconds = cycles / hertz;
  const units = ["s", "ms", "µs", "ns", "ps"];
  const step = seconds === 0 ? 0 : Math.min(4, Math.max(0, -Math.floor(Math.log10(seconds * 1.000001) / 3)));
  return `${Number((seconds * 1000 ** step).toPrecision(10))} ${units[step]}`;
}

class PinChart {
  /** @param {(stop: number) => void} pick */
  constructor(pick) {
    /** @type {Pins} */
    this.pins = {hertz: 1, origin: 0, lanes: [], misses: []};
    /** @type {Stop[]} */
    this.stops = [];
    /** @type {number[]} the cycles in which any pin changes */
    this.times = [];
    /** @type {{at: number, title: string, hasMiss: boolean}[]} */
    this.failures = [];
    this.cursor = 0;
    // The cycles in view.
    this.from = 0;
    this.span = 0;
    // The pixels of the names, and of the whole.
    this.gutter = 0;
    this.width = 0;
    this.isZoomed = false;
    this.picture = svg("svg", {role: "img", "aria-label": "The pins"});
    this.picture.addEventListener("pointerdown", ({clientX}) => {
      const x = clientX - this.picture.getBoundingClientRect().left;
      const distances = this.stops.map(({at = 0}) => Math.abs(this.xOf(at) - x));
      if (x > this.gutter) pick(distances.indexOf(Math.min(...distances)));
    });
    const keys = [["window", "allowed"], ["spare", "to spare"], ["miss", "missed"]];
    this.element = html("div", {class: "pins card"}, [
      html("div", {class: "heading"}, [
        html("h3", {}, ["Pins"]),
        html("div", {class: "legend"},
          keys.map(([name, text]) => html("span", {}, [html("i", {class: name}), text]))),
        button("−", "Zoom out", () => this.zoom(2)), button("+", "Zoom in", () => this.zoom(0.5))]),
      this.picture]);
    new ResizeObserver(() => requestAnimationFrame(() => this.draw())).observe(this.element);
  }

  /** @param {Run} run */
  load(run) {
    const {timeline: {pins}, stops} = run;
    this.element.hidden = !pins;
    this.pins = pins ?? {...this.pins, lanes: []};
    this.stops = stops;
    this.times = [...new Set(this.pins.lanes.flatMap(({changes}) => changes.map(([at]) => at)))]
      .sort((a, b) => a - b);
    this.failures = stops.flatMap(({mark, at = 0}, stop) =>
      mark?.fails ? [{at, title: mark.title, hasMiss: run.missAt(stop) !== undefined}] : []);
    this.span = 0;
    this.isZoomed = false;
  }

  /** @type {(run: Run, stop: number) => void} */
  show(run, stop) {
    if (this.element.hidden) return;
    const {at = 0, mark} = run.stops[stop];
    this.cursor = at;
    const isInView = this.span > 0 && this.meets(at, at);
    const [from, span] = this.isZoomed ? [at - this.span / 2, this.span] : this.bestView();
    // The view keeps still while it serves.
    if (!isInView || mark?.fails || run.missAt(stop) || this.span > 4 * span)
      [this.from, this.span] = [from, span];
    this.draw();
  }

  /** The start and the length of a miss at the cursor with what led up to it, or of the changes nearby. */
  bestView() {
    const {cursor, times} = this;
    const next = countWhile(times, at => at <= cursor);
    let [from, to] = [times[next - 8] ?? 0, times[next + 7] ?? this.stops[this.stops.length - 1].at ?? 0];
    const miss = this.pins.misses.find(each => each.since <= cursor && cursor <= each.to);
    if (miss && miss.since < miss.to) {
      from = Math.max(Math.min(from, miss.since), miss.since - 2 * (miss.to - miss.since));
      to = miss.to;
    } else {
      // One long pause must not squeeze the rest.
      const near = times.slice(Math.max(0, next - 8), next + 8);
      const gaps = near.slice(1).map((at, i) => at - near[i]).sort((a, b) => a - b);
      const reach = gaps.length < 4 ? Infinity : 12 * gaps[gaps.length >> 1];
      [from, to] = [Math.max(from, cursor - reach), Math.min(to, cursor + reach)];
    }
    const length = Math.max(to - from, 8);
    return [from - 0.03 * length, length * (miss ? 1.25 : 1.06)];
  }

  /** @param {number} factor */
  zoom(factor) {
    this.isZoomed = true;
    this.span = Math.max(8, this.span * factor);
    this.from = this.cursor - this.span / 2;
    this.draw();
  }

  /** @param {number} cycle */
  xOf(cycle) { return this.gutter + (cycle - this.from) / this.span * (this.width - this.gutter); }

  /** @param {number} cycle */
  edgeOf(cycle) { return Math.max(this.gutter, Math.min(this.xOf(cycle), this.width)); }

  /** @type {(from: number, to: number) => boolean} */
  meets(from, to) { return to >= this.from && from <= this.from + this.span; }

  /**
   * A box over some cycles, wide enough to see.
   * @type {(name: string, cycles: number[], y: number, height: number, hint: string) => Child}
   */
  box(name, [from, to], y, height, hint) {
    const [x, width] = [this.edgeOf(from), Math.max(2, this.edgeOf(to) - this.edgeOf(from))];
    return this.meets(from, to) &&
      svg("rect", {class: name, x, y, width, height}, [svg("title", {}, [hint])]);
  }

  /** @param {number} cycle */
  moment(cycle) { return timeText(this.pins.origin + cycle, this.pins.hertz); }

  draw() {
    const {lanes} = this.pins;
    this.width = this.picture.getBoundingClientRect().width;
    if (this.width === 0 || this.span === 0) return;
    const names = pinNames(this.pins);
    const longest = Math.max(...lanes.map(({direction}, i) => names[i].length + direction.length));
    this.gutter = Math.min(this.width / 3, 16 + LETTER * longest);
    const head = AXIS + (this.failures.every(({hasMiss}) => hasMiss) ? 0 : TITLE_ROW);
    const top = (/** @type {number} */ lane) => head + PIN_LANE * lane;
    const height = top(lanes.length);
    /** @type {(name: string, cycle: number) => Child} */
    const line = (name, cycle) =>
      this.meets(cycle, cycle) && svg("path", {class: name, d: `M${this.xOf(cycle)},${AXIS - 4}V${height}`});
    this.picture.setAttribute("height", String(height));
    this.picture.replaceChildren(svg("g", {}, [
      ...this.axis(height),
      line("cursor", this.cursor),
      ...this.failures.map(({at}) => line("failure", at)),
      this.failureTitle(),
      ...lanes.map((lane, i) => svg("g", {"data-pin": names[i], transform: `translate(0,${top(i)})`}, [
        svg("text", {x: 0, y: 28}, [svg("title", {}, [lane.route]), names[i],
          svg("tspan", {class: "faint"}, [` ${lane.direction}`])]),
        ...this.lane(lane),
        ...this.pins.misses.filter(miss => miss.lane === i).flatMap(miss => this.miss(miss))]))]));
    // Among more pins than fit, the one at fault must show.
    const miss = this.pins.misses.find(({from, to}) => from <= this.cursor && this.cursor <= to);
    if (miss) this.element.scrollTop = top(miss.lane + 2) - this.element.clientHeight;
  }

  /**
   * A red text that starts beside a cycle, as far as it fits.
   * @type {(name: string, text: string, cycle: number, y: number) => SVGElement}
   */
  remark(name, text, cycle, y) {
    const x = Math.max(this.gutter, Math.min(this.edgeOf(cycle) + 6, this.width - LETTER * text.length));
    return svg("text", {class: name, x, y}, [text]);
  }

  /** Names the failure nearest to the cursor that no band shows, since all the lanes may be green there. */
  failureTitle() {
    const [nearest] = this.failures.filter(({at, hasMiss}) => !hasMiss && this.meets(at, at))
      .sort((a, b) => Math.abs(a.at - this.cursor) - Math.abs(b.at - this.cursor));
    return nearest && this.remark("failure", nearest.title, nearest.at, AXIS + 9);
  }

  /** @type {(height: number) => SVGElement[]} */
  axis(height) {
    const {hertz, origin} = this.pins;
    const least = 110 * this.span / (this.width - this.gutter) / hertz;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = hertz * power * ([1, 2, 5].find(factor => factor * power >= least) ?? 10);
    const first = Math.max(0, Math.ceil((origin + this.from) / step));
    return Array.from({length: Math.ceil(this.span / step)}, (_, i) => (first + i) * step - origin)
      .filter(cycle => this.xOf(cycle) < this.width)
      .flatMap(cycle => [svg("path", {class: "axis", d: `M${this.xOf(cycle)},2V${height}`}),
        svg("text", {class: "faint", x: this.xOf(cycle) + 4, y: 12}, [this.moment(cycle)])]);
  }

  /** @type {(lane: PinLane) => Child[]} */
  lane(lane) {
    const first = countWhile(lane.changes, ([at]) => at < this.from);
    const end = countWhile(lane.changes, ([at]) => at <= this.from + this.span);
    if (end - first > MOST_CHANGES)
      return [this.box("busy", [first, end - 1].map(i => lane.changes[i][0]), 16, 16, "Zoom in to see it")];
    const changes = lane.changes.slice(first, end);
    const inView = lane.windows.filter(([from, to]) => this.meets(from, to ?? Infinity));
    const windows = inView.map(([from, to, value]) => this.box("window", [from, to ?? Infinity], 14, 20,
      `${lane.isEvent ? "A pulse" : `A change${value === null ? "" : ` to ${value}`}`} is allowed ` +
      `from ${this.moment(from)} ${to === null ? "on" : `to ${this.moment(to)}`}`));
    const spares = changes.flatMap((change, i) => this.spare(change, changes[i + 1]?.[0] ?? Infinity));
    return [...windows, ...spares, ...this.wave(lane, lane.changes[first - 1]?.[1] ?? lane.initial, changes)];
  }

  /**
   * The margin of an output to the nearer end of its window, with its length if there is room before the next
   * change. An output at a failure has none, even if the specification allowed it.
   * @type {(change: PinChange, next: number) => Child[]}
   */
  spare([at, , first, last], next) {
    const [early, late] = [at - (first ?? -Infinity), (last ?? Infinity) - at];
    const isAtFault = this.pins.misses.some(({came}) => came === at) ||
      this.failures.some(failure => failure.at === at);
    if (Math.min(early, late) === Infinity || isAtFault) return [];
    const text = `${timeText(Math.min(early, late), this.pins.hertz)} to spare`;
    const x = this.xOf(at) + 6;
    return [this.box("spare", early < late ? [at - early, at] : [at, Math.min(at + late, next)], 35, 3, text),
      x + LETTER * text.length < this.edgeOf(next) && svg("text", {class: "spare", x, y: 10}, [text])];
  }

  /** @type {(lane: PinLane, before: number, changes: PinChange[]) => Child[]} */
  wave({isEvent, initial, changes: all}, before, changes) {
    const [high, low] = [16, 32];
    const [left, right] = [this.edgeOf(0), this.edgeOf(this.stops[this.stops.length - 1].at ?? 0)];
    const xs = changes.map(([at]) => this.xOf(at));
    /** @param {string} d */
    const path = d => svg("path", {class: "wave", d});
    if (isEvent) {
      return [path(`M${left},${low}H${right}`), ...changes.map(([at], i) =>
        svg("path", {class: "wave pulse", d: `M${xs[i]},${low}V${high}m-3,5l3,-5l3,5`},
          [svg("title", {}, [this.moment(at)])]))];
    }
    const values = [before, ...changes.map(([, value]) => value)];
    if ([initial, ...all.map(([, value]) => value)].every(value => value === 0 || value === 1)) {
      const ys = values.map(value => value ? high : low);
      return [path(`M${left},${ys[0]}${xs.map((x, i) => `H${x}V${ys[i + 1]}`).join("")}H${right}`)];
    }
    const bounds = [left, ...xs, right];
    return [path([high, low].map(y => `M${left},${y}H${right}`).join("")),
      path(xs.map(x => `M${x},${high}V${low}`).join("")),
      ...values.map((value, i) => bounds[i + 1] - bounds[i] > 8 + LETTER * String(value).length &&
        svg("text", {x: bounds[i] + 4, y: 28}, [String(value)]))];
  }

  /** @type {(miss: PinMiss) => Child[]} */
  miss({from, to, came, text}) {
    if (!this.meets(from, to)) return [];
    return [this.box(came === null ? "miss silent" : "miss", [from, to], 14, 20, text),
      came !== null && this.meets(came, came) &&
        svg("circle", {class: "came", cx: this.xOf(came), cy: 24, r: 4}),
      this.remark("miss", text, from, 10)];
  }
}
