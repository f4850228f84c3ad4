// Draws a control-flow graph in layers. An edge that skips layers, or goes back, has a waypoint in each that it passes.

const MAX_CHARACTERS = 48;
const GAP_ACROSS = 16;
const GAP_DOWN = 44;

// Gives each node its layer, and each edge whether it closes a loop.
function assignLayers(nodes, edges) {
  const finished = [];
  const visit = (node) => {
    node.isOpen = node.isSeen = true;
    for (const edge of node.out) {
      edge.isBack = Boolean(edge.to.isOpen);
      if (!edge.to.isSeen) visit(edge.to);
    }
    node.isOpen = false;
    finished.push(node);
  };
  for (const node of nodes) if (!node.isSeen) visit(node);
  for (const node of finished.reverse()) {
    for (const edge of node.out) if (!edge.isBack) edge.to.layer = Math.max(edge.to.layer, node.layer + 1);
  }

  const layers = [];
  for (const node of nodes) (layers[node.layer] ??= []).push(node);
  for (const edge of edges) {
    const [top, bottom] = edge.isBack ? [edge.to.layer, edge.from.layer] : [edge.from.layer + 1, edge.to.layer - 1];
    let above = edge.isBack ? null : edge.from;
    edge.waypoints = [];
    for (let layer = top; layer <= bottom; layer++) {
      const waypoint = { layer, width: 0, height: 0, above: above ? [above] : [], beside: above ? null : edge.to };
      layers[layer].push(waypoint);
      edge.waypoints.push((above = waypoint));
    }
    if (!edge.isBack) edge.to.above.push(above);
  }
  return layers;
}

// Puts each node as near as it can to the middle of those above it.
function place(layers) {
  let y = GAP_DOWN / 2;
  for (const layer of layers) {
    for (const node of layer) {
      node.wish = node.above.reduce((sum, other) => sum + other.x, 0) / (node.above.length || 1);
    }
    for (const node of layer) if (node.beside) node.wish = node.beside.wish - node.beside.width / 2;
    layer.sort((a, b) => a.wish - b.wish);
    let edge = -Infinity;
    for (const node of layer) {
      node.x = Math.max(node.wish, edge + node.width / 2);
      edge = node.x + node.width / 2 + GAP_ACROSS;
    }
    const drift = layer.reduce((sum, node) => sum + node.x - node.wish, 0) / layer.length;
    const bottom = y + Math.max(...layer.map((node) => node.height));
    for (const node of layer) Object.assign(node, { x: node.x - drift, y, bottom });
    y = bottom + GAP_DOWN;
  }
  const all = layers.flat();
  const left = all.reduce((least, node) => Math.min(least, node.x - node.width / 2), Infinity) - GAP_ACROSS;
  for (const node of all) node.x -= left;
  return { width: all.reduce((most, node) => Math.max(most, node.x + node.width / 2), 0) + GAP_ACROSS, height: y };
}

function route({ from, to, waypoints, isBack }, offset) {
  let x = from.x + offset;
  let y = from.bottom;
  let path = `M${x} ${from.y + from.height}V${y}`;
  const curve = (toX, toY, leaving, arriving) => {
    path += `C${x} ${y + (leaving * GAP_DOWN) / 2} ${toX} ${toY - (arriving * GAP_DOWN) / 2} ${toX} ${toY}`;
    [x, y] = [toX, toY];
  };
  let direction = 1;
  for (const point of isBack ? [...waypoints].reverse() : waypoints) {
    curve(point.x, isBack ? point.bottom : point.y, direction, isBack ? -1 : 1);
    direction = isBack ? -1 : 1;
    y = isBack ? point.y : point.bottom;
    path += `V${y}`;
  }
  curve(isBack ? to.x - to.width / 4 : to.x, to.y, direction, 1);
  return `${path}m-4 -6l4 6l4 -6`;
}

function svgElement(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// At the edge's end if no other ends there, since the edges of a switch start too close together. Otherwise at its start.
function edgeLabel({ from, to, label, isBack }, offset) {
  const isAtEnd = !isBack && to.above.length === 1;
  const [x, y] = isAtEnd ? [to.x, to.y - 9] : [from.x + offset, from.y + from.height + 13];
  const text = svgElement("text", { x, y });
  text.textContent = label;
  return text;
}

// `graph.blocks` holds, for each block, its first row, its number of rows and its edges. A large graph has none.
function drawGraph(graph, rows, drawRow) {
  const caption = element("figcaption", "", graph.name);
  if (!graph.blocks) {
    return element("figure", "", caption, element("p", "note", `${graph.size} blocks are too many to draw.`));
  }
  const nodes = graph.blocks.map(([first, count]) => {
    const longest = rows.slice(first, first + count).reduce((most, row) => Math.max(most, row.text.length), 0);
    const width = (Math.min(longest, MAX_CHARACTERS) + 2) * CHARACTER_WIDTH + 20;
    return { first, count, width, height: count * ROW_HEIGHT + 2, layer: 0, above: [] };
  });
  nodes.forEach((from, i) => (from.out = graph.blocks[i].slice(2).map(([to, label]) => ({ from, to: nodes[to], label }))));
  const size = place(assignLayers(nodes, nodes.flatMap((node) => node.out)));

  const svg = svgElement("svg", size);
  const drawing = element("div", "drawing", svg);
  drawing.style.cssText = `width: ${size.width}px; height: ${size.height}px`;
  const labels = [];
  for (const node of nodes) {
    const heading = (edge) => (edge.isBack ? edge.waypoints.at(-1) : (edge.waypoints[0] ?? edge.to)).x;
    [...node.out].sort((a, b) => heading(a) - heading(b)).forEach((edge, i) => {
      const kind = `${{ true: "yes", false: "no" }[edge.label] ?? ""} ${edge.isBack ? "back" : ""}`;
      const offset = node.width * ((i + 1) / (node.out.length + 1) - 0.5);
      svg.append(svgElement("path", { class: `edge ${kind}`, d: route(edge, offset) }));
      if (edge.label) labels.push(edgeLabel(edge, offset));
    });
    const block = element("div", "block");
    for (let i = 0; i < node.count; i++) block.append(drawRow(node.first + i));
    block.style.cssText = `left: ${node.x - node.width / 2}px; top: ${node.y}px; width: ${node.width}px`;
    drawing.append(block);
  }
  svg.append(...labels);
  return element("figure", "", caption, drawing);
}
