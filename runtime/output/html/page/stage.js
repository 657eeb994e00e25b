// The automata that move at the cursor, each cut to the edge that it takes.
/* global html, Automaton, boundsOf */
/* exported Stage */

const MOST_MOVERS = 4;

class Mover {
  /**
   * @param {string} name
   * @param {Drawing} drawing
   */
  constructor(name, drawing) {
    this.automaton = new Automaton(name, drawing, null);
    this.automaton.draw();
    this.bounds = boundsOf(drawing);
    this.where = html("span", {class: "where"});
    this.frame = html("div", {class: "frame"}, [this.automaton.element]);
    this.element = html("figure", {"data-mover": name}, [
      html("figcaption", {}, [html("b", {}, [name]), this.where]), this.frame]);
  }

  /** @type {(location: number, arrow: number) => void} */
  show(location, arrow) {
    this.automaton.show(location, arrow);
    this.where.textContent = this.automaton.drawing.nodes[location].name;
  }

  /** Shows the whole automaton if that is legible, and otherwise what lies around the edge. */
  aim() {
    const {clientWidth, clientHeight} = this.frame;
    if (clientWidth === 0 || clientHeight === 0) return;
    const {drawing: {nodes, arrows}, location, arrow} = this.automaton;
    const edge = arrows[arrow];
    const wanted = boundsOf(edge ? {nodes: [nodes[edge.source], nodes[edge.target]], arrows: [edge]}
      : {nodes: [nodes[location]], arrows: []});
    /** @param {number[]} bounds */
    const fit = ([, , width, height]) => Math.min(clientWidth / width, clientHeight / height);
    const scale = Math.min(1.2, Math.max(fit(this.bounds), Math.min(0.9, fit(wanted))));
    const size = [clientWidth / scale, clientHeight / scale];
    const corner = size.map((side, axis) => {
      const [start, spare] = [this.bounds[axis], this.bounds[axis + 2] - side];
      const centred = wanted[axis] + (wanted[axis + 2] - side) / 2;
      return spare <= 0 ? start + spare / 2 : Math.max(start, Math.min(centred, start + spare));
    });
    this.automaton.element.setAttribute("viewBox", [...corner, ...size].join(" "));
  }
}

class Stage {
  /** @param {Figures} figures */
  constructor(figures) {
    this.figures = figures;
    /** @type {Map<number, Mover>} by process */
    this.known = new Map();
    /** @type {Mover[]} */
    this.movers = [];
    this.element = html("div", {class: "stage"});
    new ResizeObserver(() => this.movers.forEach(mover => mover.aim())).observe(this.element);
  }

  /** @param {number} process */
  moverOf(process) {
    const {name, drawing} = this.figures.processes[process];
    const mover = this.known.get(process) ?? new Mover(name, this.figures.drawings[drawing]);
    this.known.set(process, mover);
    return mover;
  }

  /**
   * The processes to show, each with the arrow that it took or -1. At a device's fault, that is its
   * specification. Elsewhere they are those of the last step, or those that will move first.
   * @type {(run: Run, stop: number) => number[][]}
   */
  movesAt(run, stop) {
    const {processes} = this.figures;
    const miss = run.missAt(stop);
    const blamed = miss && run.timeline.pins?.lanes[miss.lane];
    if (blamed) return [[processes.findIndex(({name}) => name === blamed.process), -1]];
    const last = run.lastStep(stop);
    if (last >= 0) return run.stops[last].moves.map(([process, arrow]) => [process, arrow]);
    const first = run.stops[run.steps[0]];
    return first ? first.moves.map(([process]) => [process, -1]) : processes.map((_, i) => [i, -1]);
  }

  /** @type {(run: Run, stop: number) => void} */
  show(run, stop) {
    this.movers = this.movesAt(run, stop).slice(0, MOST_MOVERS).map(([process, arrow]) => {
      const mover = this.moverOf(process);
      mover.show(run.locations[process].at(stop), arrow);
      return mover;
    });
    this.element.dataset.count = String(this.movers.length);
    this.element.replaceChildren(...this.movers.map(({element}) => element));
    this.movers.forEach(mover => mover.aim());
  }
}
