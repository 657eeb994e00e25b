// The tables of verdicts and of timing.
/* global html, button, foldAway, pinNames */
/* exported verdictTable, timingTables */

const SIGNS = {passed: "✓", failed: "✗", open: "?"};

/** @type {(state: State) => HTMLElement} */
function sign(state) {
  return html("td", {class: `sign ${state}`, title: state}, [SIGNS[state]]);
}

/** @type {(command: [label: string, text: string]) => HTMLElement} */
function commandLine([label, text]) {
  const code = html("code", {}, [text]);
  const copy = button("Copy", "Copy this command", async () => {
    let isCopied = true;
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // A page that comes over plain HTTP has no clipboard, but can copy what is selected.
      getSelection()?.selectAllChildren(code);
      isCopied = document.execCommand("copy");
    }
    copy.textContent = isCopied ? "Copied" : "Selected";
    setTimeout(() => copy.replaceChildren("Copy"), 2000);
  });
  return html("p", {class: "command"}, [html("small", {}, [label]), code, copy]);
}

/** @type {(rows: Row[], player: Player | null) => HTMLElement} */
function verdictTable(rows, player) {
  const groups = rows.map(row => {
    const way = player?.wayTo(row);
    const details = [row.details.length > 0 && html("pre", {}, [row.details.join("\n")]),
      ...row.commands.map(commandLine)];
    return html("tbody", {"data-state": row.state}, [
      html("tr", {}, [
        sign(row.state),
        html("th", {scope: "row"}, [row.title, row.formula && html("code", {}, [row.formula])]),
        html("td", {}, [row.finding]),
        html("td", {class: "standing"}, [row.standing]),
        html("td", {class: "way"}, [way && button("Show", "Move the cursor there", way)])]),
      details.some(Boolean) && html("tr", {}, [html("td"), html("td", {colspan: 4}, details)])]);
  });
  // A long table would bury both its failures and the rest of the page.
  const folded = rows.length <= 10 ? [] : groups.filter((_, i) => rows[i].state !== "failed");
  const open = rows.filter(({state}) => state === "open").length;
  const text = `Show ${folded.length - open} that passed${open > 0 ? ` and ${open} in doubt` : ""}`;
  return html("div", {class: "verdicts card"},
    [html("table", {}, groups), folded.length > 0 && foldAway(folded, text)]);
}

/** @type {(name: string, headings: string[], rows: [State | null, ...string[]][]) => HTMLElement[]} */
function timingTable(name, headings, rows) {
  const head = html("tr", {}, ["", ...headings].map(text => html("th", {scope: "col"}, [text])));
  const body = rows.map(([state, title, ...cells]) => html("tr", {}, [state ? sign(state) : html("td"),
    html("th", {scope: "row"}, [title]), ...cells.map(text => html("td", {}, [text]))]));
  const table = html("table", {}, [html("thead", {}, [head]), html("tbody", {}, body)]);
  return rows.length === 0 ? [] : [html("div", {class: `timing card ${name}`}, [table])];
}

/**
 * A plain bound's margin comes only from the outputs that were allowed. So it gets no sign, and the outputs
 * that missed their windows stand above it.
 * @type {(scenario: Scenario) => HTMLElement[]}
 */
function timingTables({rows, parameters, margins, figures}) {
  /** @type {[State | null, ...string[]][]} */
  const bounds = [];
  for (const {id, state} of rows) {
    // Several timelines may show one fault.
    const pins = figures?.timelines.find(each => each.pins?.misses.some(({row}) => row === id))?.pins;
    pins?.misses.forEach(({lane, text}) => bounds.push([state, `pin ${pinNames(pins)[lane]}`, text, ""]));
  }
  margins.forEach(({title, margin, place}) => bounds.push([null, title, margin, place]));
  return [
    ...timingTable("parameters", ["Parameter", "Limit", "Worst", "Margin"],
      parameters.map(({state, title, limit, worst, margin}) => [state, title, limit, worst, margin])),
    ...timingTable("margins", ["Bound", "Margin", "Place"], bounds)];
}
