// Keeps what is on show in the page's address, so that reloading, Back and a shared link bring it back.

// As many as fit the window.
function usualColumns() {
  let room = innerWidth;
  const byRank = [...columns].sort((a, b) => a.spec.rank - b.spec.rank);
  return byRank.filter(({ spec }, i) => (room -= spec.width) >= 0 || i < 2).map((column) => column.id);
}

function address() {
  const parts = {
    function: state.function.name,
    line: state.line && placeOf(state.line),
    pass: passNames(state.function)[state.pass],
    graph: isGraph() && "on",
    columns: columns.filter((column) => column.isVisible).map((column) => column.id).join() || "none",
  };
  const encoded = (text) => encodeURIComponent(text).replace(/%2C|%3A|%2F/g, decodeURIComponent);
  return `#${Object.entries(parts).flatMap(([name, value]) => (value ? [`${name}=${encoded(value)}`] : [])).join("&")}`;
}

// Only a step gets its own place in the history. Moving from row to row is none.
function remember(isStep = true) {
  if (address() !== location.hash) history[isStep ? "pushState" : "replaceState"](null, "", address());
}

function restore() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const wanted = parts.get("columns")?.split(",") ?? usualColumns();
  for (const column of columns) column.setVisible(wanted.includes(column.id));
  byId("graph").setAttribute("aria-pressed", parts.has("graph"));
  const named = functionNamed(parts.get("function"));
  const shown = named ?? data.functions[data.first];
  showFunction(shown);
  const [, name, number] = /^(.*):(\d+)$/s.exec(parts.get("line")) ?? [];
  const file = data.files.find((each) => each.name === name);
  if (file && fileAt(file.linesBefore + Number(number)) === file) {
    // The line may be one that was inlined into the function named, which then stays on show.
    if (named) showFile(file);
    if (!named) chooseLine(file.linesBefore + Number(number));
    else if (source.rows[number - 1]) light(source, number - 1, file.linesBefore + Number(number), null);
  }
  showPass(passNames(state.function).indexOf(parts.get("pass")));
  if (parts.has("function") && !named) say(`There is no function ${parts.get("function")}`);
  remember(false);
}
