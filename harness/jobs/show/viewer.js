// The script of `tor show --html`. viewer.cpp writes its data. Text from a file only ever becomes
// textContent, never markup.
"use strict";

const byId = id => document.getElementById(id);
const hex = (number, digits) => number.toString(16).padStart(digits, "0");
const clamp = (number, least, most) => Math.max(least, Math.min(number, most));
const counted = (count, what) => `${count.toLocaleString("en")} ${what}${count === 1 ? "" : "s"}`;

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), {className, textContent: text});
}

/** The first index below `count` at which `isPast` holds, or `count`. */
function bisect(count, isPast) {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle; else low = middle + 1;
  }
  return low;
}

// Parts: the entries, fields and items, numbered in the order of the tree.

const data = JSON.parse(byId("data").textContent);
const {parts, regions, refusals} = data;
const count = parts.depth.length;
const statuses = ["typed", "derived", "carried", "view", "packed", "unread"];
const parent = new Int32Array(count);
const after = new Int32Array(count);  // The first part that is not below it.
for (let id = 0, open = []; id <= count; ++id) {
  while (open.length > (parts.depth[id] ?? 0)) after[open.pop()] = id;
  parent[id] = open.at(-1) ?? -1;
  open.push(id);
}
const innerRegions = new Map(regions.map(region => [region.owner, region]));
const refused = new Set(refusals.map(refusal => refusal.part));
const aroundRefusals = new Set([...refused].flatMap(ancestors));

function ancestors(id) {
  const list = [];
  while ((id = parent[id]) >= 0) list.push(id);
  return list;
}

const kindOf = id => parts.kinds[parts.kind[id]];
const statusOf = id => statuses[parts.status[id]];
// The golden angle keeps the colours of neighbouring fields apart.
const hues = new Map([...new Set(parts.kinds.map(kind => kind.name))].map((name, at) => [name, at * 137.5 % 360]));
const hueOf = id => hues.get(kindOf(id).name) + (kindOf(id).name ? 0 : parts.index[id] % 2 * 40);
const hasChildren = id => after[id] > id + 1;
const stepTo = id => parts.index[id] >= 0 ? `[${parts.index[id]}]` : kindOf(id).name && "." + kindOf(id).name;
const pathOf = id => [id, ...ancestors(id)].reverse().map(stepTo).join("").replace(/^\./, "");
const labelOf = id => stepTo(id).replace(/^\./, "") || (id === 0 ? "(entry)" : "(content)");

/** Where a part lies. An entry that has no place in its container's bytes is shown by its own. */
function spanOf(id) {
  const own = parts.size[id] === 0 && innerRegions.get(id);
  if (own) return {buffer: own.buffer, start: own.base, end: own.base + own.size};
  const region = regions[parts.region[id]];
  const start = region.base + parts.offset[id];
  return {buffer: region.buffer, start, end: start + parts.size[id]};
}

/** The part that a path names below `from`, or -1. */
function follow(path, from = 0) {
  if (path === "") return from;
  for (let id = from + 1; id < after[from]; id = after[id]) {
    const step = stepTo(id);
    const found = path.startsWith(step) && /^($|[.[])/.test(path.slice(step.length))
        ? follow(path.slice(step.length), id) : -1;
    if (found >= 0) return found;
  }
  return -1;
}

// Buffers: the bytes of the file, and those that each stream gave.

class ByteBuffer {
  static #made = new Map();

  static get(id) {
    if (!this.#made.has(id)) this.#made.set(id, new ByteBuffer(id));
    return this.#made.get(id);
  }

  constructor(id) {
    this.id = id;
    this.owner = regions[id].owner;
    this.size = regions[id].size;
    this.bytes = atob(byId("bytes" + id).textContent);  // Fewer than `size`, past the limit.
    this.refusedAt = new Map(refusals.filter(one => regions[one.region].buffer === id).map(
        one => [Math.min(regions[one.region].base + one.offset, this.size - 1), one.part]));
    // Runs of bytes that follow each other, each with the innermost part that owns it.
    this.owners = [];
    this.ends = [];
    this.#addRuns(regions[id]);
  }

  #addRuns(region) {
    for (const leaf of region.leaves) {
      const inner = innerRegions.get(leaf);
      if (inner?.buffer === this.id) this.#addRuns(inner);
      const end = region.base + parts.offset[leaf] + parts.size[leaf];
      if (end <= (this.ends.at(-1) ?? 0)) continue;
      this.owners.push(leaf);
      this.ends.push(end);
    }
  }

  ownerOf(offset) {
    return this.owners[bisect(this.ends.length, at => this.ends[at] > offset)] ?? this.owner;
  }
}

// Views.

/** A scrolling list of any length, of which only the rows in view exist. */
class List {
  static rowHeight = 20;
  static tallest = 8e6;  // Browsers allow no taller element, so a longer list scrolls faster.

  constructor(box, makeRow) {
    Object.assign(this, {box, makeRow, length: 0, top: 0, expected: 0});
    this.rows = box.appendChild(element("div", "rows"));
    this.spacer = box.appendChild(element("div", ""));
    box.addEventListener("scroll", () => {
      if (box.scrollTop === this.expected) return;
      this.expected = box.scrollTop;
      this.top = Math.round(box.scrollTop / this.#travel * this.#lastTop);
      redraw();
    });
    box.addEventListener("wheel", event => {
      if (this.length * List.rowHeight <= List.tallest || event.ctrlKey) return;
      event.preventDefault();
      const rows = event.deltaMode === 0 ? event.deltaY / List.rowHeight : event.deltaY;
      this.scrollTo(this.top + Math.sign(rows) * Math.ceil(Math.abs(rows)));
    }, {passive: false});
  }

  get page() { return Math.max(1, Math.floor(this.box.clientHeight / List.rowHeight)); }
  get #lastTop() { return Math.max(0, this.length - this.page); }
  get #travel() { return Math.max(1, this.spacer.offsetHeight - this.box.clientHeight); }

  setLength(length) {
    this.length = length;
    this.spacer.style.height = Math.min(length * List.rowHeight, List.tallest) + "px";
    this.scrollTo(this.top);
  }

  scrollTo(top) {
    this.top = clamp(top, 0, this.#lastTop);
    this.box.scrollTop = this.top / Math.max(1, this.#lastTop) * this.#travel;
    this.expected = this.box.scrollTop;
    redraw();
  }

  reveal(row) {
    if (row === this.top - 1) this.scrollTo(row);
    else if (row === this.top + this.page) this.scrollTo(this.top + 1);
    else if (row < this.top || row > this.top + this.page) this.scrollTo(row - Math.floor(this.page / 3));
  }

  draw() {
    const length = Math.min(this.page + 1, this.length - this.top);
    this.rows.replaceChildren(...Array.from({length}, (_, at) => this.makeRow(this.top + at)));
  }
}

/** A strip for a whole buffer. Each column of pixels is split by what its bytes are. */
class ByteMap {
  static colours = ["--typed", "--derived", "--guess", "--well", "--unresolved", "--ungraded"];

  constructor(canvas) {
    this.canvas = canvas;
    const go = event => {
      if (event.buttons !== 1 || this.buffer.size === 0) return;
      const share = clamp(event.offsetX / canvas.clientWidth, 0, 1);
      selectByte(this.buffer, Math.min(Math.floor(share * this.buffer.size), this.buffer.size - 1));
    };
    canvas.addEventListener("mousedown", go);
    canvas.addEventListener("mousemove", go);
  }

  #measure(buffer, width) {
    Object.assign(this, {buffer, width, shares: new Float64Array(width * statuses.length)});
    let from = 0;
    buffer.ends.forEach((end, run) => {
      const to = end * width / buffer.size;
      for (let x = Math.floor(from); x < Math.min(to, width); ++x) {
        this.shares[x * statuses.length + parts.status[buffer.owners[run]]] +=
            Math.min(to, x + 1) - Math.max(from, x);
      }
      from = to;
    });
  }

  draw(buffer, marked) {
    const {canvas} = this;
    const width = canvas.width = canvas.clientWidth;
    const height = canvas.height = canvas.clientHeight;
    if (buffer !== this.buffer || width !== this.width) this.#measure(buffer, width);
    const style = getComputedStyle(canvas);
    const pen = canvas.getContext("2d");
    const filled = new Float64Array(width);
    ByteMap.colours.forEach((colour, status) => {
      pen.fillStyle = style.getPropertyValue(colour);
      for (let x = 0; x < width; ++x) {
        const share = this.shares[x * statuses.length + status] * height;
        if (share > 0) pen.fillRect(x, filled[x], 1, share);
        filled[x] += share;
      }
    });
    const scale = width / Math.max(1, buffer.size);
    pen.fillStyle = style.getPropertyValue("--bad");
    for (const offset of buffer.refusedAt.keys())
      pen.fillRect(Math.min(offset * scale, width - 4), 0, Math.max(4, scale), height);
    pen.strokeStyle = style.getPropertyValue("--ink");
    pen.lineWidth = 2;
    pen.strokeRect(clamp(marked.start * scale, 1, width - 4), 1,
                   Math.max(3, (marked.end - marked.start) * scale - 2), height - 2);
  }
}

const bytesPerRow = 16;
const isOpen = new Uint8Array(count);
let treeRows = [];  // The parts that are not below a closed one.
let selected = 0;
let buffer;         // The one in the hex view.
let cursor = 0;     // An offset in it.

function treeRow(at) {
  const id = treeRows[at];
  const row = element("div", `row ${statusOf(id)}`);
  row.classList.toggle("branch", hasChildren(id));
  row.classList.toggle("refused", refused.has(id));
  row.classList.toggle("holds-refusal", aroundRefusals.has(id));
  row.id = "part" + id;
  row.dataset.part = id;
  row.setAttribute("role", "treeitem");
  row.setAttribute("aria-level", parts.depth[id] + 1);
  row.setAttribute("aria-selected", id === selected);
  if (hasChildren(id)) row.setAttribute("aria-expanded", isOpen[id] === 1);
  const toggle = element("span", "toggle", !hasChildren(id) ? "" : isOpen[id] ? "▾" : "▸");
  toggle.style.marginLeft = Math.min(parts.depth[id], 24) * 14 + "px";
  const name = element("span", hasChildren(id) || parts.size[id] === 0 ? "name" : "name " + statusOf(id), labelOf(id));
  name.style.setProperty("--hue", hueOf(id));
  const hasPlace = parts.size[id] > 0 || hasChildren(id) || refused.has(id);
  row.append(toggle, name, element("span", "value", parts.value[id] || preview(id)),
             element("span", "offset", hasPlace ? hex(spanOf(id).start, 8) : ""));
  return row;
}

/** The first values of a closed record, which tell it from its neighbours. */
function preview(record) {
  const values = [];
  for (let id = record + 1; !isOpen[record] && id < after[record] && values.length < 6; id = after[id]) {
    if (!hasChildren(id)) values.push(`${labelOf(id)} ${parts.value[id]}`);
  }
  return values.join(", ");
}

function hexRow(at) {
  const span = spanOf(selected);
  const start = at * bytesPerRow;
  const bytes = [], letters = [];
  for (let offset = start; offset < start + bytesPerRow; ++offset) {
    if (offset >= buffer.bytes.length) {
      bytes.push(element("span", "byte"));
      continue;
    }
    const code = buffer.bytes.charCodeAt(offset);
    const owner = buffer.ownerOf(offset);
    const classes = [statusOf(owner)];
    if (offset === spanOf(owner).start) classes.push("first");
    if (offset >= span.start && offset < span.end && selected !== 0)
      classes.push(hasChildren(selected) || span.end - span.start > 64 ? "within" : "selected");
    if (buffer.refusedAt.has(offset)) classes.push("refused");
    if (offset === cursor) classes.push("cursor");
    bytes.push(element("span", "byte " + classes.join(" "), hex(code, 2).toUpperCase()));
    letters.push(element("span", "letter " + classes.join(" "), code >= 32 && code < 127 ? buffer.bytes[offset] : "·"));
    for (const cell of [bytes.at(-1), letters.at(-1)]) {
      cell.dataset.offset = offset;
      cell.style.setProperty("--hue", hueOf(owner));
    }
  }
  const row = element("div", "row");
  row.append(element("span", "offset", hex(start, 8)), ...bytes, ...letters);
  return row;
}

const tree = new List(byId("tree"), treeRow);
const hexView = new List(byId("hex"), hexRow);
const fileMap = new ByteMap(byId("map"));
const innerMap = new ByteMap(byId("inner-map"));

let isStale = false;
function redraw() {
  if (isStale) return;
  isStale = true;
  queueMicrotask(() => {
    isStale = false;
    tree.draw();
    hexView.draw();
    const inFile = [selected, ...ancestors(selected)].map(spanOf).find(span => span.buffer === 0);
    const inView = {start: hexView.top * bytesPerRow,
                    end: Math.min((hexView.top + hexView.page) * bytesPerRow, buffer.size)};
    fileMap.draw(ByteBuffer.get(0), buffer.id === 0 ? inView : inFile);
    if (buffer.id !== 0) innerMap.draw(buffer, inView);
  });
}

function listTreeRows() {
  treeRows = [];
  for (let id = 0; id < count; id = isOpen[id] ? id + 1 : after[id]) treeRows.push(id);
  tree.setLength(treeRows.length);
}

function setOpen(id, open) {
  if (!hasChildren(id)) return;
  isOpen[id] = open;
  listTreeRows();
}

const rowOf = id => bisect(treeRows.length, at => treeRows[at] >= id);

function showFacts(id) {
  const kind = kindOf(id);
  const span = spanOf(id);
  const value = parts.value[id];
  const hasStatus = span.end > span.start && !(hasChildren(id) && statusOf(id) === "typed");
  const facts = {
    Value: /^\d{2,}$/.test(value) ? `${value} (0x${BigInt(value).toString(16).toUpperCase()})` : value,
    Type: kind.type,
    Offset: `0x${hex(span.start, 1).toUpperCase()} (${span.start})`,
    "In its entry": regions[parts.region[id]].base > 0 && String(parts.offset[id]),
    Size: span.end > span.start && counted(span.end - span.start, "byte"),
    Bytes: hasStatus && ({packed: "an inner layer", unread: "not read"}[statusOf(id)] ?? statusOf(id)),
    Confidence: kind.confidence,
    Source: kind.source,
    Page: kind.page,
    Meaning: kind.meaning,
    Refused: refusals.filter(one => one.part === id).map(one => one.text).join("; "),
  };
  byId("path").textContent = pathOf(id) || document.title;
  byId("facts").replaceChildren(...Object.entries(facts).filter(([, text]) => text).map(([name, text]) => {
    const fact = element("div", "");
    const definition = element("dd", name === "Confidence" ? "pill" : "", text);
    if (name === "Confidence") definition.style.setProperty("--c", `var(--${text})`);
    fact.append(element("dt", "", name), definition);
    return fact;
  }));
}

/** Shows a part in every view, with the cursor at `place` or else at its start. */
function select(id, place = spanOf(id)) {
  selected = id;
  const closed = ancestors(id).filter(one => !isOpen[one]);
  for (const one of closed) isOpen[one] = 1;
  if (closed.length > 0) listTreeRows();
  showFacts(id);
  cursor = place.start;
  if (buffer?.id !== place.buffer) {
    buffer = ByteBuffer.get(place.buffer);
    byId("inner-map").hidden = byId("leave").hidden = buffer.id === 0;
    const name = buffer.id === 0 ? document.title : "Plain bytes of " + (pathOf(buffer.owner) || "an inner layer");
    const held = buffer.bytes.length < buffer.size ? `, of which this page holds ${buffer.bytes.length.toLocaleString("en")}` : "";
    byId("where").textContent = `${name}: ${counted(buffer.size, "byte")}${held}`;
    hexView.setLength(Math.ceil(buffer.bytes.length / bytesPerRow));
  }
  tree.reveal(rowOf(id));
  tree.box.setAttribute("aria-activedescendant", "part" + id);
  hexView.reveal(Math.floor(cursor / bytesPerRow));
  redraw();
}

function selectByte(within, offset) {
  select(within.refusedAt.get(offset) ?? within.ownerOf(offset), {buffer: within.id, start: offset});
}

function selectRefusal({part, region, offset}) {
  select(part, {buffer: regions[region].buffer, start: regions[region].base + offset});
}

function enter() {
  if (hasChildren(selected)) select(selected + 1);
}

function leaveStream() {
  if (buffer.id !== 0) select(parts.size[buffer.owner] > 0 ? buffer.owner : parent[buffer.owner]);
}

// Search.

/** What a query finds, as a list of actions: an offset, a path, fields, or else bytes. */
function find(query) {
  const within = buffer;
  if (/^0x[0-9a-f]+$/i.test(query) && Number(query) < within.size) return [() => selectByte(within, Number(query))];
  const named = /[.[]/.test(query) ? follow(/^[.[]/.test(query) ? query : "." + query) : -1;
  if (named >= 0) return [() => select(named)];

  const most = 10000;
  const hits = [];
  const asBytes = /^[0-9a-f]{2}( +[0-9a-f]{2})+$/i.test(query);
  const wanted = query.toLowerCase();
  const kinds = parts.kinds.map(kind => kind.name.toLowerCase().includes(wanted));
  for (let id = 0; id < count && hits.length < most && !asBytes; ++id) {
    if (kinds[parts.kind[id]] || parts.value[id].toLowerCase().includes(wanted)) hits.push(() => select(id));
  }
  if (hits.length > 0) return hits;
  const codes = asBytes ? query.split(/ +/).map(pair => parseInt(pair, 16)) : new TextEncoder().encode(query);
  const needle = String.fromCharCode(...codes);
  for (let at = within.bytes.indexOf(needle); at >= 0 && hits.length < most; at = within.bytes.indexOf(needle, at + 1))
    hits.push(() => selectByte(within, at));
  return hits;
}

let search = {query: ""};
byId("search").addEventListener("keydown", event => {
  if (event.key === "Escape") tree.box.focus();
  const query = event.target.value.trim();
  if (event.key !== "Enter" || query === "") return;
  if (query !== search.query) search = {query, hits: find(query), at: event.shiftKey ? 0 : -1};
  const total = search.hits.length;
  search.at = (search.at + (event.shiftKey ? total - 1 : 1)) % total;
  byId("found").textContent = total === 0 ? "not found" : `${search.at + 1} of ${total}${total === 10000 ? " or more" : ""}`;
  search.hits[search.at]?.();
});

// The mouse and the keys. Rows are made afresh on every change, so the lists listen for them.

tree.box.addEventListener("mousedown", event => {
  const id = Number(event.target.closest(".row")?.dataset.part);
  if (event.button !== 0 || Number.isNaN(id)) return;
  event.preventDefault();
  tree.box.focus();
  if (event.target.matches(".toggle") || event.detail === 2) setOpen(id, !isOpen[id]);
  select(id);
});

hexView.box.addEventListener("mousedown", event => {
  if (event.button !== 0 || event.target.dataset.offset === undefined) return;
  event.preventDefault();
  hexView.box.focus();
  selectByte(buffer, Number(event.target.dataset.offset));
  if (event.detail === 2) enter();
});

byId("leave").addEventListener("click", leaveStream);

function onKeys(target, actions) {
  target.addEventListener("keydown", event => {
    if (!Object.hasOwn(actions, event.key) || event.target.matches("input") ||
        event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  });
}

const moveInTree = rows => select(treeRows[clamp(rowOf(selected) + rows, 0, treeRows.length - 1)]);
onKeys(tree.box, {
  ArrowUp: () => moveInTree(-1),
  ArrowDown: () => moveInTree(1),
  PageUp: () => moveInTree(-tree.page),
  PageDown: () => moveInTree(tree.page),
  Home: () => moveInTree(-Infinity),
  End: () => moveInTree(Infinity),
  ArrowLeft: () => isOpen[selected] ? setOpen(selected, false) : select(Math.max(0, parent[selected])),
  ArrowRight: () => isOpen[selected] ? enter() : setOpen(selected, true),
  Enter: () => setOpen(selected, !isOpen[selected]),
});

const moveInBytes = step => selectByte(buffer, clamp(cursor + step, 0, buffer.bytes.length - 1));
onKeys(hexView.box, {
  ArrowLeft: () => moveInBytes(-1),
  ArrowRight: () => moveInBytes(1),
  ArrowUp: () => moveInBytes(-bytesPerRow),
  ArrowDown: () => moveInBytes(bytesPerRow),
  PageUp: () => moveInBytes(-bytesPerRow * hexView.page),
  PageDown: () => moveInBytes(bytesPerRow * hexView.page),
  Home: () => moveInBytes(-Infinity),
  End: () => moveInBytes(Infinity),
  Enter: enter,
});

let nextRefusal = 0;
onKeys(document.body, {
  "/": () => { byId("search").focus(); byId("search").select(); },
  r: () => refusals.length > 0 && selectRefusal(refusals[nextRefusal++ % refusals.length]),
  Backspace: leaveStream,
});

// The start.

byId("about").textContent = `${parts.value[0]}, ${counted(count - 1, "part")}`;
if (data.leftOut) byId("notices").append(element("p", "notice warn", "Too large: " + data.leftOut));
for (const refusal of refusals) {
  const notice = byId("notices").appendChild(element("button", "notice bad", "Refused: " + refusal.text));
  notice.addEventListener("click", () => selectRefusal(refusal));
}

// The first levels are open for as long as they fit on a screen or two.
for (let level = [0], rows = 1; level.length > 0;) {
  const below = [];
  for (const id of level) {
    for (let child = id + 1; child < after[id]; child = after[child]) below.push(child);
  }
  rows += below.length;
  if (rows > 60 && level[0] !== 0) break;
  for (const id of level) isOpen[id] = hasChildren(id);
  level = below;
}
select(data.selected);
listTreeRows();
tree.reveal(rowOf(selected));
tree.box.focus();
new ResizeObserver(() => [tree, hexView].forEach(list => list.scrollTo(list.top))).observe(document.querySelector("main"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
