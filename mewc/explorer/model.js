// Reads the data that gathering.py wrote. Lines are numbered through all the files, from 1.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const FINAL = -1; // in place of a pass

// `home` is the line that a span counts as.
const spans = data.spans.map(([line, column, endLine, endColumn, home]) => ({ line, column, endLine, endColumn, home }));

// A row's `spans` are its own, and then those of its parts and of the calls that it was inlined at.
function rowsOf(listing = []) {
  return Array.from({ length: listing.length / 2 }, (_, i) => {
    const [text, ...stack] = data.texts[listing[2 * i]].split("\n");
    return { text, stack, spans: (data.places[listing[2 * i + 1]] ?? []).map((index) => spans[index]) };
  });
}

function contains(outer, inner) {
  const startsAfter = (inner.line - outer.line || inner.column - outer.column) >= 0;
  return startsAfter && (inner.endLine - outer.endLine || inner.endColumn - outer.endColumn) <= 0;
}

const fileAt = (line) => data.files.findLast((file) => file.linesBefore < line) ?? data.files[0];
const placeOf = (line) => `${fileAt(line).name}:${line - fileAt(line).linesBefore}`;

const knownLines = new Map();

// The lines on which a function has something written.
function linesOf(shown) {
  if (!knownLines.has(shown)) {
    const written = rowsOf(shown.listings.ast).flatMap((row) => row.spans);
    knownLines.set(shown, new Set(written.flatMap((span) => [span.line, span.home, span.endLine])));
  }
  return knownLines.get(shown);
}

// Gives each row its `light`: "lit" for what belongs to the choice, and "near" for the rest of its source line.
function lightRows(rows, line, span) {
  for (const row of rows) {
    const isOnLine = row.spans.some((each) => each.home === line);
    const isInSpan = span && row.spans.some((each) => contains(span, each));
    row.light = isInSpan || (isOnLine && !span) ? "lit" : isOnLine ? "near" : "";
  }
  if (rows.some((row) => row.light)) return;
  // The line has no row of its own, so those nearest around it hold its code.
  const height = ({ spans: [own] }) => (own?.line <= line && line <= own.endLine ? own.endLine - own.line : Infinity);
  const least = rows.reduce((found, row) => Math.min(found, height(row)), Infinity);
  if (least < Infinity) for (const row of rows) row.light = height(row) === least ? "near" : "";
}

// The first and last of the most lit rows that can be seen together. Without any, both are -1.
function bestLit(rows, room) {
  const light = rows.some((row) => row.light === "lit") ? "lit" : "near";
  const lit = rows.flatMap((row, index) => (row.light === light ? [index] : []));
  let best = { first: -1, last: -1, count: 0 };
  for (let from = 0, to = 0; to < lit.length; to++) {
    while (lit[to] - lit[from] >= Math.max(room, 1)) from++;
    if (to - from + 1 > best.count) best = { first: lit[from], last: lit[to], count: to - from + 1 };
  }
  return best;
}

// A pass that runs twice is `fold` and then `fold.2`.
function passNames({ passes }) {
  const counts = new Map();
  return passes.map(({ name }) => {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return counts.get(name) > 1 ? `${name}.${counts.get(name)}` : name;
  });
}

const hasChanges = (step) => step.edits?.length > 0;

// The MIR after a pass, with what it added marked, and if wanted with what it removed.
function mirAfter({ passes }, pass, showsRemoved) {
  const [step, previous] = passes.slice(0, pass === FINAL ? undefined : pass + 1).filter(({ rows }) => rows).reverse();
  const rows = rowsOf(step.rows);
  if (step !== passes[pass] || !hasChanges(step)) return { rows, graphs: step.graphs };
  const marked = (some, change) => some.map((row) => ({ ...row, change }));
  const before = rowsOf(previous.rows);
  const merged = [];
  let done = 0;
  for (const [oldStart, oldEnd, start, end] of step.edits) {
    merged.push(marked(rows.slice(done, start), ""));
    if (showsRemoved) merged.push(marked(before.slice(oldStart, oldEnd), "removed"));
    merged.push(marked(rows.slice(start, end), "added"));
    done = end;
  }
  return { rows: [...merged, marked(rows.slice(done), "")].flat(), graphs: step.graphs };
}
