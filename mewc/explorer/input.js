// The mouse, the keyboard and the search box.

const ZOOM_STEP = 1.25;

const visibleColumns = () => columns.filter((column) => column.isVisible && column.rows.length);

// The column that has the focus, or else the one last used.
function activeColumn() {
  const visible = visibleColumns();
  const focused = visible.find((column) => column.scroller === document.activeElement);
  return focused ?? visible.find((column) => column === state.chosen?.column) ?? visible[0];
}

// Where the keyboard starts in a column.
function startingRow(column) {
  const line = state.line || [...linesOf(state.function)][0];
  if (column === source) return line ? line - state.file.linesBefore - 1 : 0;
  const { first } = bestLit(column.rows, column.room);
  return first >= 0 ? first : column.drawing ? 0 : Math.ceil(column.scroller.scrollTop / ROW_HEIGHT);
}

function goTo(column, wanted) {
  const index = Math.max(0, Math.min(wanted, column.rows.length - 1));
  choose(column, index);
  column.reveal(index);
  column.scroller.focus({ preventScroll: true });
  column.bringIntoView();
}

function moveDown(rows) {
  const column = activeColumn();
  if (!column) return;
  const isHere = state.chosen?.column === column && state.chosen.index >= 0;
  goTo(column, isHere || !isFinite(rows) ? (state.chosen?.index ?? 0) + rows : startingRow(column));
}

function moveRight(steps) {
  const visible = visibleColumns();
  const column = visible[visible.indexOf(activeColumn()) + steps];
  if (column) goTo(column, startingRow(column));
}

function toggle(column) {
  column.setVisible(!column.isVisible);
  if (!column.isVisible) return;
  column.revealLit();
  column.bringIntoView();
}

const MOVES = {
  ArrowUp: () => moveDown(-1),
  ArrowDown: () => moveDown(1),
  PageUp: () => moveDown(-activeColumn()?.room),
  PageDown: () => moveDown(activeColumn()?.room),
  Home: () => moveDown(-Infinity),
  End: () => moveDown(Infinity),
  ArrowLeft: () => moveRight(-1),
  ArrowRight: () => moveRight(1),
};
const PASS_KEYS = { "[": () => showPass(neighbour(-1)), "]": () => showPass(neighbour(1)) };
const SHORTCUTS = {
  ...PASS_KEYS,
  "/": () => byId("filter").select(),
  g: () => showGraph(!isGraph()),
  "+": () => zoom(ZOOM_STEP),
  "=": () => zoom(ZOOM_STEP),
  "-": () => zoom(1 / ZOOM_STEP),
  0: () => zoom(),
  ...Object.fromEntries(columns.slice(0, 9).map((column, i) => [i + 1, () => toggle(column)])),
};
const SEARCH_KEYS = {
  ...PASS_KEYS,
  ArrowUp: () => search(-1),
  ArrowDown: () => search(1),
  Enter: () => matchingFunctions().length && leaveSearch(),
  Escape: () => {
    restore();
    leaveSearch();
  },
};

// Shows the first match, or the one so many after that on show.
function search(steps) {
  const matches = matchingFunctions();
  const { value } = byId("filter");
  byId("filter").setAttribute("aria-invalid", !matches.length);
  const index = steps ? (matches.indexOf(state.function) + steps + matches.length) % matches.length : 0;
  if (matches.length && (value || steps)) showFunction(matches[index]);
  else listFunctions();
  if (!matches.length) say(`No function matches “${value}”`);
  else say(value || steps ? `${index + 1} of ${matches.length}: ↓ for the next, Enter to keep it` : "");
}

function endSearch() {
  byId("filter").value = "";
  byId("filter").removeAttribute("aria-invalid");
  listFunctions();
  say(state.line ? placeOf(state.line) : PROMPT);
}

function leaveSearch() {
  byId("filter").blur();
  activeColumn()?.scroller.focus({ preventScroll: true });
}

function onKey(event) {
  // Many keyboards need AltGr or Option for a bracket.
  const isModified = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && !(event.key in PASS_KEYS));
  const isSearching = event.target === byId("filter");
  const keys = isSearching ? SEARCH_KEYS : event.target.matches("select") ? SHORTCUTS : { ...SHORTCUTS, ...MOVES };
  if (isModified || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
  if (!isSearching) remember(!(event.key in MOVES));
}

function connect() {
  const step = (action) => (event) => {
    action(event);
    remember();
  };
  byId("filter").oninput = () => search(0);
  // The list keeps only the matches while it is used straight from the search box.
  byId("filter").onblur = step(({ relatedTarget }) => {
    if (relatedTarget !== byId("function")) endSearch();
  });
  byId("function").onblur = () => {
    if (byId("filter").value) endSearch();
  };
  byId("function").onchange = step(({ target }) => showFunction(functionNamed(target.value)));
  byId("pass").onchange = step(({ target }) => showPass(Number(target.value)));
  for (const [id, key] of Object.entries({ previous: "[", next: "]", graph: "g", out: "-", fit: "0", in: "+" })) {
    byId(id).onclick = step(SHORTCUTS[key]);
  }
  const onWheel = (event) => {
    if (!event.ctrlKey || !isGraph()) return;
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 300));
  };
  mir.scroller.addEventListener("wheel", onWheel, { passive: false });
  for (const column of columns) {
    column.toggle.onclick = step(() => toggle(column));
    column.sheet.onclick = step(({ target }) => {
      const row = target.closest(".row");
      if (row && getSelection().isCollapsed) choose(column, Number(row.dataset.index));
    });
  }
  document.onkeydown = onKey;
  onpopstate = restore;
}

function start() {
  mir.heading.append(byId("mir-tools").content);
  document.querySelector("main").append(...columns.map((column) => column.section));
  byId("toggles").append(...columns.map((column) => column.toggle));
  byId("mode").textContent = data.isDebug ? "debug" : "optimised";
  byId("theme").onclick = () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  };
  if (data.functions.length) {
    connect();
    restore();
  } else {
    showFile(data.files[0]);
    for (const column of stages) column.setVisible(false);
    say("There are no functions");
  }
}

start();
