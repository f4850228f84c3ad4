// Ties the columns together: which function, pass and piece of source are chosen.

const PROMPT = "Click a line, or press ↓";

// `span` is chosen when a stage's row is, and only `line` when a source line is. `chosen` is that row.
const state = { function: null, file: null, pass: FINAL, line: 0, span: null, chosen: null, zoom: 1 };

const columns = data.columns.map((spec) => new Column(spec, spec.id === "source" ? drawSourceRow : drawStageRow));
const [source, ...stages] = columns;
const mir = columns.find((column) => column.id === "mir");

function makeRow(column, index, classes, line, ...children) {
  const row = element("div", `row ${classes}`, ...children);
  row.classList.toggle("chosen", state.chosen?.column === column && state.chosen.index === index);
  row.dataset.index = index;
  if (line) {
    row.dataset.linked = "";
    row.style.setProperty("--band", `hsl(${(line * 137) % 360} 60% 58% / 0.6)`);
  }
  return row;
}

function drawSourceRow(column, index) {
  const { text } = column.rows[index];
  const { span } = state;
  const line = state.file.linesBefore + index + 1;
  // Columns count code points, and JavaScript's strings do not.
  const offset = (position) => [...text].slice(0, position - 1).join("").length;
  const isInSpan = span && span.line <= line && line <= span.endLine;
  const from = !isInSpan ? 0 : line === span.line ? offset(span.column) : Math.max(0, text.search(/\S/));
  const to = !isInSpan ? 0 : line === span.endLine ? offset(span.endColumn) : text.length;
  const isOwn = state.function && linesOf(state.function).has(line);
  const isRelated = state.chosen?.row.spans.some((each) => each.home === line);
  const light = line === state.line && !span ? "lit" : isRelated ? "near" : "";
  const classes = `${light} ${isOwn || isInSpan ? "" : "outside"}`;
  return makeRow(column, index, classes, isOwn && line, element("span", "gutter", index + 1), coloured(text, CODE, from, to));
}

function drawStageRow(column, index) {
  const { text, spans, change, stack, light } = column.rows[index];
  const parts = [coloured(text, PATTERNS[column.spec.rows] ?? CODE)];
  if (column.spec.rows === "prose") {
    const line = text.startsWith(" ") ? 0 : spans[0]?.home;
    parts.unshift(element("span", "gutter", line ? line - fileAt(line).linesBefore : ""));
  }
  if (change !== undefined) parts.unshift(element("span", "gutter", { added: "+", removed: "−" }[change] ?? " "));
  if (stack.length) parts.push(element("span", "stack", ...stack.map((type) => element("i", "", type))));
  const row = makeRow(column, index, `${change ?? ""} ${light ?? ""}`, spans[0]?.home, ...parts);
  row.title = stack.length ? `${text.trim()}\nThe stack after it: ${stack.join(", ")}` : text.trim();
  return row;
}

function say(text) {
  byId("status").textContent = byId("status").title = text;
}

function showFile(file) {
  if (file === state.file) return;
  state.file = file;
  const lines = file.text.split(/\r?\n/);
  source.heading.querySelector("small").textContent = file.name;
  source.section.style.setProperty("--gutter", `${String(lines.length).length}ch`);
  source.show(lines.map((text) => ({ text, spans: [] })));
}

function showFunction(shown) {
  Object.assign(state, { function: shown, line: 0, span: null, chosen: null });
  say(PROMPT);
  for (const column of stages) {
    column.scroller.scrollTo(0, 0);
    const rows = rowsOf(shown.listings[column.id]);
    if (column.spec.rows === "prose") rows.sort((a, b) => a.spans[0]?.home - b.spans[0]?.home);
    if (column !== mir) column.show(rows);
  }
  const options = passNames(shown).map((name, i) => new Option(isStop(i) ? name : `${name} (no change)`, i));
  byId("pass").replaceChildren(...options, new Option("final", FINAL));
  showPass(FINAL);
  const [first] = linesOf(shown);
  showFile(fileAt(first));
  source.reveal(first ? first - state.file.linesBefore - 1 : 0, first ? first - state.file.linesBefore + 20 : 0);
  listFunctions();
}

const isStop = (pass) => pass === 0 || hasChanges(state.function.passes[pass]);

// The next pass that changed something, or FINAL.
function neighbour(direction) {
  const rank = (pass) => (pass === FINAL ? Infinity : pass);
  const stops = [...[...state.function.passes.keys()].filter(isStop), FINAL];
  return stops.filter((pass) => direction * (rank(pass) - rank(state.pass)) > 0).at(direction > 0 ? 0 : -1);
}

const isGraph = () => byId("graph").getAttribute("aria-pressed") === "true";

function showPass(pass) {
  if (pass === undefined) return;
  state.pass = pass;
  if (state.chosen?.column === mir) state.chosen.index = -1;
  const { rows, graphs } = mirAfter(state.function, pass, !isGraph());
  lightRows(rows, state.line, state.span);
  const draw = () => graphs.map((graph) => drawGraph(graph, mir.rows, (i) => drawStageRow(mir, i)));
  mir.drawing = isGraph() ? draw : null;
  byId("zoom").hidden = !isGraph();
  mir.show(isGraph() ? rows.map((row) => ({ ...row, text: row.text.trim() })) : rows);
  const litChange = rows.findIndex((row) => row.change && row.light === "lit");
  const change = litChange >= 0 ? litChange : rows.findIndex((row) => row.change);
  const isShown = (change >= 0 && mir.reveal(change)) || mir.revealLit();
  if (!isShown && isGraph()) mir.reveal(graphs[0].blocks?.[0][0]);
  byId("pass").value = pass;
  byId("previous").disabled = neighbour(-1) === undefined;
  byId("next").disabled = neighbour(1) === undefined;
}

function showGraph(isOn) {
  byId("graph").setAttribute("aria-pressed", isOn);
  if (isOn) mir.setVisible(true);
  mir.scroller.scrollTo(0, 0);
  showPass(state.pass);
  if (isOn) mir.bringIntoView();
}

// Keeps the middle of the view where it is. Without a factor, the whole graph fits.
function zoom(factor) {
  if (!isGraph()) return;
  const { scroller } = mir;
  const { scrollLeft, scrollTop, clientWidth, clientHeight } = scroller;
  const drawn = mir.sheet.querySelector(".drawing")?.getBoundingClientRect();
  if (!drawn) return;
  const fitting = Math.min((clientWidth - 20) / drawn.width, (clientHeight - 40) / drawn.height, 1 / state.zoom);
  const wanted = Math.min(2, Math.max(0.1, state.zoom * (factor ?? fitting)));
  const change = wanted / state.zoom;
  state.zoom = wanted;
  mir.section.style.setProperty("--zoom", wanted);
  const middle = (start, length) => (factor ? (start + length / 2) * change - length / 2 : 0);
  scroller.scrollTo(middle(scrollLeft, clientWidth), middle(scrollTop, clientHeight));
}

// A line of another function brings up that function.
function chooseLine(line) {
  const owner = [state.function, ...data.functions].find((each) => linesOf(each).has(line));
  if (owner && owner !== state.function) {
    const { scrollTop } = source.scroller;
    showFunction(owner);
    source.scroller.scrollTop = scrollTop;
  }
  showFile(fileAt(line));
  const index = line - state.file.linesBefore - 1;
  if (source.rows[index]) light(source, index, line, null);
}

function choose(column, index) {
  if (column === source) return chooseLine(state.file.linesBefore + index + 1);
  const [span] = column.rows[index].spans;
  if (span) showFile(fileAt(span.home));
  light(column, index, span?.home ?? 0, span);
}

function light(column, index, line, span) {
  const row = column.rows[index];
  Object.assign(state, { line, span, chosen: { column, index, row } });
  const own = linesOf(state.function);
  const call = span && !own.has(line) && row.spans.find((each) => own.has(each.home));
  say(!line ? "The compiler made this line" : placeOf(line) + (call ? `, inlined at ${placeOf(call.home)}` : ""));
  for (const stage of stages) {
    lightRows(stage.rows, line, span);
    if (stage === column || !stage.revealLit()) stage.paint();
  }
  if (line) source.reveal(line - state.file.linesBefore - 1);
  else source.paint();
}

function matchingFunctions() {
  const wanted = byId("filter").value.trim().toLowerCase();
  const rank = ({ name }) => Number(name.toLowerCase() !== wanted);
  return data.functions.filter(({ name }) => name.toLowerCase().includes(wanted)).sort((a, b) => rank(a) - rank(b));
}

function listFunctions() {
  const groups = new Map();
  for (const each of new Set([...matchingFunctions(), state.function])) {
    if (!groups.has(each.library)) groups.set(each.library, Object.assign(element("optgroup"), { label: each.library }));
    groups.get(each.library).append(new Option(each.name, each.name));
  }
  byId("function").replaceChildren(...groups.values());
  byId("function").value = byId("function").title = state.function.name;
}

const functionNamed = (name) => data.functions.find((each) => each.name === name);
