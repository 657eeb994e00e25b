// The texts beside the stage: the step at the cursor, the terms of a query, and the values.
/* global html, counted, arrowName */
/* exported StepPanel, QueryPanel, ValuePanel, labelTexts */

/**
 * The labels of an edge as they are written, in the order in which they take effect.
 * @type {(arrow: Arrow, selection?: string) => HTMLElement[]}
 */
function labelTexts({labels}, selection = "") {
  return ["select", "guard", "synchronisation", "assignment"].flatMap(kind =>
    labels.filter(label => label.kind === kind).map(({text}) =>
      html("code", {"data-kind": kind}, [(kind === "select" && selection || text).replace(/\s+/g, " ")])));
}

/** @type {(title: Child, name: string, body: Child[]) => HTMLElement} */
function panel(title, name, body) {
  return html("div", {class: `panel card ${name}`}, [html("h3", {}, [title]), ...body]);
}

/** A name and its value, which shows the value before a change. */
class ValueRow {
  /**
   * @param {string} name
   * @param {string} kind
   */
  constructor(name, kind) {
    this.value = html("dd");
    this.element = html("div", {class: kind}, [html("dt", {}, [name]), this.value]);
    this.key = "";
  }

  /** @param {Reading} reading */
  show({now, before}) {
    const key = `${before} ${now}`;
    if (key === this.key) return;
    this.key = key;
    this.element.classList.toggle("changed", before !== null);
    this.value.replaceChildren(before === null ? "" : `${before} → `, html("b", {}, [now]));
  }
}

class StepPanel {
  /** @param {Figures} figures */
  constructor(figures) {
    this.figures = figures;
    this.title = html("span");
    this.list = html("ul");
    this.element = panel(this.title, "step", [this.list]);
  }

  /** @type {(run: Run, stop: number) => void} */
  show(run, stop) {
    const most = 20;
    const last = run.lastStep(stop);
    const {moves, tick} = run.stops[Math.max(last, 0)];
    this.title.textContent = last < 0 ? `No step since tick ${run.stops[0].tick}`
      : last === stop ? "Step" : `Last step, at tick ${tick}`;
    this.list.replaceChildren(...moves.slice(0, most).map(([process, arrow, selection]) => {
      const {name, drawing: index} = this.figures.processes[process];
      const drawing = this.figures.drawings[index];
      const edge = drawing.arrows[arrow];
      return html("li", {},
        [html("b", {}, [name]), ` ${arrowName(drawing, edge)}`, ...labelTexts(edge, selection)]);
    }));
    if (moves.length > most) this.list.append(html("li", {}, [`and ${moves.length - most} more`]));
  }
}

class QueryPanel {
  /** @param {() => void} refresh is called when the user picks another query */
  constructor(refresh) {
    this.choice = html("select", {"aria-label": "Which query"});
    this.choice.addEventListener("change", refresh);
    this.list = html("dl", {class: "readings"});
    this.note = html("small", {}, ["It has more terms. These decide it at its mark, or else at the start."]);
    this.element = panel(this.choice, "terms", [this.list, this.note]);
    /** @type {ValueRow[]} */
    this.rows = [];
  }

  /** @param {Run} run */
  load({timeline: {queries, terms}}) {
    const known = [...new Set(terms.map(({query}) => query))];
    this.choice.replaceChildren(
      ...known.map(query => html("option", {value: query}, [queries[query].title])));
    this.choice.disabled = known.length === 1;
    this.element.hidden = known.length === 0;
    this.rows = terms.map(({text, isOperand}) => new ValueRow(text, isOperand ? "operand" : "condition"));
    this.list.replaceChildren(...this.rows.map(({element}) => element));
  }

  /** @type {(run: Run, stop: number) => void} */
  show(run, stop) {
    const {queries, terms} = run.timeline;
    const marked = run.stops[stop].mark?.query;
    if (terms.some(({query}) => query === marked) && document.activeElement !== this.choice)
      this.choice.value = String(marked);
    const query = Number(this.choice.value);
    this.note.hidden = !queries[query]?.isPartial;
    this.rows.forEach((row, term) => {
      row.element.hidden = terms[term].query !== query;
      row.show(run.term(term, stop));
    });
  }
}

class ValuePanel {
  constructor() {
    this.list = html("dl", {class: "readings"});
    this.note = html("small");
    this.element = panel("Clocks and variables", "variables", [this.list, this.note]);
    /** @type {ValueRow[]} */
    this.rows = [];
  }

  /** @param {Run} run */
  load({timeline: {variables, omitted}}) {
    this.rows = variables.map(({name, kind}) => new ValueRow(name, kind));
    this.list.replaceChildren(...this.rows.map(({element}) => element));
    this.note.textContent = omitted > 0 ? `The page has no room for ${counted(omitted, "other")}.` : "";
    this.element.hidden = variables.length + omitted === 0;
  }

  /** @type {(run: Run, stop: number) => void} */
  show(run, stop) {
    this.rows.forEach((row, variable) => row.show(run.variable(variable, stop)));
  }
}
