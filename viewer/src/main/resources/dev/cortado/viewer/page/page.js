// The page's state and controls. Names from a dump only ever become text nodes.

const byId = (id) => document.getElementById(id);
const { title, sheets } = JSON.parse(byId("data").textContent);
const canvas = byId("canvas");
const isProfile = !sheets[0].clustered;
const VIEWS = ["sea", "clustered", "controlFlow"];
const MAX_LISTED = 200;

const state = {
  index: 0, view: isProfile ? "controlFlow" : "clustered", scene: null, selected: null,
  matches: new Set(), hiddenKinds: new Set(), neighboursOnly: false, x: 0, y: 0, scale: 1, isDirty: false,
};

function add(parent, name, text, onClick) {
  const element = parent.appendChild(document.createElement(name));
  if (text !== undefined) element.textContent = text;
  if (onClick) element.addEventListener("click", onClick);
  return element;
}

function isShown(item) {
  if (item.from) return isShown(item.from) && isShown(item.to);
  if (!item.node) return true;
  const centre = state.neighboursOnly && state.selected?.node ? state.selected : null;
  return !state.hiddenKinds.has(item.node.kind) && (!centre || item === centre || centre.neighbours.has(item));
}

function draw() {
  state.isDirty = false;
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  const { x, y, scale } = state;
  context.scale(scale * devicePixelRatio, scale * devicePixelRatio);
  context.translate(-x, -y);
  const inWindow = ([left, top, w, h]) => left + w >= x && top + h >= y && left <= x + width / scale && top <= y + height / scale;
  paintScene(canvasPainter(context, scale), state.scene, { ...state, showsText: scale > 0.4, isVisible: (item) => inWindow(item.box) && isShown(item) });
}

function redraw() {
  if (!state.isDirty) requestAnimationFrame(draw);
  state.isDirty = true;
}

function extent() {
  const boxes = [...state.scene.blocks, ...state.scene.nodes].map((item) => item.box);
  const furthest = (axis) => boxes.reduce((most, box) => Math.max(most, box[axis] + box[axis + 2]), 1);
  return [0, 0, furthest(0) + 12, furthest(1) + 12];
}

function centreOn([left, top, width, height], scale) {
  Object.assign(state, { scale, x: left + width / 2 - canvas.clientWidth / scale / 2, y: top + height / 2 - canvas.clientHeight / scale / 2 });
  redraw();
}

function fit() {
  const all = extent();
  centreOn(all, Math.min(1.2, canvas.clientWidth / all[2], canvas.clientHeight / all[3]));
}

function zoom(factor, left = canvas.clientWidth / 2, top = canvas.clientHeight / 2) {
  const scale = Math.min(4, Math.max(0.002, state.scale * factor));
  state.x += left / state.scale - left / scale;
  state.y += top / state.scale - top / scale;
  state.scale = scale;
  redraw();
}

function pan(right, down) {
  state.x += right / state.scale;
  state.y += down / state.scale;
  redraw();
}

const labelOf = (item) => item.node?.label ?? item.block.lines[2] ?? item.block.name;

function reveal(item) {
  select(item);
  centreOn(item.box, Math.max(state.scale, 0.9));
}

function select(item) {
  state.selected = item;
  const details = byId("details");
  details.replaceChildren();
  redraw();
  if (!item) return showLegend(details);
  add(details, "h2", labelOf(item));
  const block = item.block ?? sheets[state.index].blocks[item.node.block];
  const table = add(details, "dl");
  const heading = isProfile ? { self: `${block.name} (${block.caption})`, total: block.lines[1] } : { "in block": `${block.name} ${block.caption}` };
  for (const [name, value] of Object.entries({ ...heading, ...item.node?.properties })) {
    add(table, "dt", name);
    add(table, "dd", value);
  }
  const list = (name, own, other) => {
    add(details, "h2", name);
    for (const edge of state.scene.edges.filter((each) => each[own] === item).slice(0, MAX_LISTED)) {
      add(details, "button", `${labelOf(edge[other])} ${edge.label ?? ""}`, () => reveal(edge[other]));
    }
  };
  list(item.node ? "Inputs" : "From", "to", "from");
  list(item.node ? "Uses" : "To", "from", "to");
}

function showLegend(details) {
  add(details, "p", `Click a ${isProfile ? "function" : "node or block"} for its details. Redder is hotter.`);
  if (isProfile) return;
  const meanings = { added: "new in this pass", changed: "changed in this pass", noted: "split cut, inlined call or phi copy" };
  for (const [mark, meaning] of Object.entries(meanings)) {
    add(details, "p", meaning).style.cssText = `border: 2px solid ${MARK_COLOURS[mark]}; padding: 2px 6px; margin: 5px 0`;
  }
}

function search() {
  const wanted = byId("search").value.trim().toLowerCase();
  const textOf = (item) => (item.text ??= [labelOf(item), ...Object.values(item.node?.properties ?? {})].join("\n").toLowerCase());
  state.matches = new Set(wanted ? [...state.scene.nodes, ...state.scene.blocks].filter((item) => textOf(item).includes(wanted)) : []);
  byId("found").textContent = wanted ? `${state.matches.size} found` : "";
  redraw();
}

function show(index, view) {
  if (!sheets[index] || (isProfile && view !== "controlFlow")) return;
  const keptId = state.selected?.node?.id;
  const sheet = sheets[index];
  const { marks, removed } = differences(sheet, sheets[index - 1]);
  Object.assign(state, { index, view, scene: buildScene(sheet, view, marks) });
  byId("status").textContent = isProfile
    ? `${sheet.blocks.length} functions, by ${sheet.group}`
    : `${sheet.title}: ${sheet.nodes.length} nodes, ${sheet.blocks.length} blocks, ${marks.size} new or changed, ${removed} removed`;
  byId("views").querySelectorAll("button").forEach((button) => button.setAttribute("aria-pressed", button.dataset.view === view));
  if (!isProfile) byId("list").querySelectorAll("button").forEach((button, at) => button.setAttribute("aria-pressed", at === index));
  search();
  fit();
  select(null);
  const kept = state.scene.nodes.find((item) => item.node.id === keptId);
  if (kept) {
    reveal(kept);
  } else if (state.scale < 0.45) {
    // Too large to read whole, so begin where it is hottest.
    const hottest = sheet.blocks.reduce((best, block, at) => (block.heat > sheet.blocks[best].heat ? at : best), 0);
    centreOn((state.scene.blocks[hottest] ?? state.scene.nodes[sheet.blocks[hottest].nodes[0] ?? 0]).box, 0.7);
  }
}

function exportSvg() {
  const painter = svgPainter(extent());
  paintScene(painter, state.scene, { ...state, showsText: true, isVisible: isShown });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([painter.serialize()], { type: "image/svg+xml" }));
  link.download = "graph.svg";
  link.click();
}

function buildControls() {
  document.title = byId("title").textContent = title;
  byId("views").hidden = byId("filters").hidden = isProfile;
  for (const [kind, colour] of Object.entries(KIND_COLOURS)) {
    const label = add(byId("filters"), "label");
    label.style.background = colour;
    const box = Object.assign(add(label, "input"), { type: "checkbox", checked: true, name: kind });
    box.addEventListener("change", () => {
      state.hiddenKinds[box.checked ? "delete" : "add"](kind);
      redraw();
    });
    label.append(kind);
  }
  if (isProfile) {
    add(byId("list"), "h2", "Hottest functions");
    sheets[0].blocks.slice(0, MAX_LISTED).forEach((block, at) => add(byId("list"), "button", `${block.caption} ${block.lines[0]}`, () => reveal(state.scene.blocks[at])));
    return;
  }
  sheets.forEach((sheet, index) => {
    if (sheet.group !== sheets[index - 1]?.group) add(byId("list"), "h2", sheet.group);
    add(byId("list"), "button", sheet.title, () => show(index, state.view));
  });
}

function listen() {
  let dragged = 0;
  canvas.addEventListener("pointerdown", (event) => {
    dragged = 0;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!event.buttons) return;
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    pan(-event.movementX, -event.movementY);
  });
  canvas.addEventListener("click", (event) => {
    const [x, y] = [state.x + event.offsetX / state.scale, state.y + event.offsetY / state.scale];
    const isHit = (item) => isShown(item) && x >= item.box[0] && y >= item.box[1] && x <= item.box[0] + item.box[2] && y <= item.box[1] + item.box[3];
    if (dragged < 4) select(state.scene.nodes.find(isHit) ?? state.scene.blocks.find(isHit) ?? null);
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
  });
  byId("views").addEventListener("click", (event) => event.target.dataset.view && show(state.index, event.target.dataset.view));
  byId("search").addEventListener("input", search);
  byId("fit").addEventListener("click", fit);
  byId("export").addEventListener("click", exportSvg);
  addEventListener("resize", redraw);
  addEventListener("keydown", onKey);
}

function nextMatch() {
  const all = [...state.matches];
  if (all.length) reveal(all[(all.indexOf(state.selected) + 1) % all.length]);
}

const KEYS = {
  ArrowLeft: () => pan(-80, 0), ArrowRight: () => pan(80, 0), ArrowUp: () => pan(0, -80), ArrowDown: () => pan(0, 80),
  "+": () => zoom(1.25), "=": () => zoom(1.25), "-": () => zoom(0.8), f: fit,
  "[": () => show(state.index - 1, state.view), "]": () => show(state.index + 1, state.view),
  ...Object.fromEntries(VIEWS.map((view, at) => [at + 1, () => show(state.index, view)])),
  "/": () => byId("search").select(), Enter: nextMatch, Escape: () => canvas.focus(),
  n() {
    state.neighboursOnly = !state.neighboursOnly;
    redraw();
  },
};

function onKey(event) {
  const isTyping = event.target === byId("search") && !["Enter", "Escape"].includes(event.key);
  const isPressing = event.key === "Enter" && event.target.tagName === "BUTTON";
  if (isTyping || isPressing || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
}

buildControls();
listen();
show(0, state.view);
