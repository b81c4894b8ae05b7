// Grids: tables that a script draws as boxes, with ARIA roles or without, or in pieces (a header apart, frozen columns, their twins).
// What belongs together is told by where it lies on the screen.

const ROW = "tr, [role=row]";
const HEAD_CELL = "th, [role=columnheader]";
const CELL = `td, [role=cell], [role=gridcell], [role=rowheader], ${HEAD_CELL}`;
const ARIA_GRID = ":is([role=grid], [role=table], [role=treegrid]):not(table)";
const MOST_TABLES = 60; // that are tried as pieces of a grid
const SLACK = 12; // pixels by which a cell may miss its header, as borders and scroll bars make it

const boxOf = (element) => element.getBoundingClientRect();
const middleOf = (box) => (box.top + box.bottom) / 2;
const isDrawn = (element) => element.checkVisibility({ visibilityProperty: true }) && boxOf(element).width > 1;
const wordsOf = (element) => fold(element.textContent);
const outermost = (selector, root) => findAll(selector, root).filter((part) => !root.contains(part.parentElement?.closest(CELL)) || part.parentElement.closest(CELL) === root);

/** Whether it lies in another row, beside that one's own cells, as its unfolded details do. */
function isDetail(row, root) {
  const outer = row?.parentElement?.closest(ROW);
  return Boolean(outer) && root.contains(outer) && outer.querySelector(CELL)?.closest(ROW) === outer;
}

function partsOfRow(row) {
  const cells = outermost(CELL, row).filter((cell) => !isDetail(cell.closest(ROW), row));
  return cells.length ? cells : [...row.children];
}

const cellsOf = (row) => partsOfRow(row).filter(isDrawn);

/** A row that only passes its cells to a CSS grid has no box of its own. */
function boxOfRow(row) {
  const own = boxOf(row);
  return own.height > 0 ? own : [...row.children].map(boxOf).find((box) => box.height > 0) || own;
}

const rowsIn = (root) => outermost(ROW, root).filter((row) => !isDetail(row, root) && boxOfRow(row).height > 2 && partsOfRow(row).some(isDrawn));
const isHeadRow = (row) => Boolean(row.closest("thead")) || partsOfRow(row).every((cell) => cell.matches(HEAD_CELL) || !isDrawn(cell)) || Boolean(row.querySelector("[role=columnheader]"));
const isBodyRow = (row) => !isHeadRow(row) && !row.closest("tfoot");
const clips = (element) => getComputedStyle(element).overflowY !== "visible";

class Grid {
  /** Both are lists of elements. `headers` hold nothing but headings, and `bodies` may hold those too. */
  constructor(headers, bodies) {
    Object.assign(this, { headers, bodies });
  }

  get rows() {
    return this.bodies.flatMap(rowsIn).filter(isBodyRow);
  }

  /** With the bands among them that are no rows by their markup. */
  get lines() {
    const [rows, width] = [this.rows, this.headings.length];
    const others = [...new Set(rows.map(parentOf))].flatMap((body) => [...body.children]).filter((line) => !line.matches(ROW));
    return [...new Set([...rows, ...others.filter((line) => isBand(line, width))])];
  }

  /** A line of boxes that filter the columns names none of them. A blank one beside the others heads a frozen piece. */
  get headRows() {
    const rows = [...this.headers.flatMap(rowsIn), ...this.bodies.flatMap(rowsIn).filter(isHeadRow)];
    const filters = (cell) => cell.querySelector("input:not([type=checkbox]), select") || !wordsOf(cell);
    const naming = rows.filter((row) => !cellsOf(row).every(filters));
    const overlap = (one, other) => one.left < other.right - SLACK && other.left < one.right - SLACK;
    const isApart = (row) => !naming.some((other) => overlap(boxOfRow(row), boxOfRow(other)));
    return naming.length ? rows.filter((row) => naming.includes(row) || isApart(row)) : rows.filter(wordsOf);
  }

  get headings() {
    const loose = this.bodies.flatMap((body) => outermost("[role=columnheader]", body)).filter((cell) => !cell.closest(ROW));
    const innermost = (cell) => (cell.querySelector("[role=columnheader]") ? findAll("[role=columnheader]:not(:has([role=columnheader]))", cell) : cell);
    return [...this.headRows.flatMap(cellsOf), ...loose].flatMap(innermost).filter(isDrawn);
  }

  /** Of the columns that a grid which fits itself to the window has had no room for. */
  get foldedHeadings() {
    const hidden = this.headRows.slice(-1).flatMap(partsOfRow).filter((cell) => !isDrawn(cell));
    const marked = () => [...this.headers, ...this.bodies, ...hidden, ...(this.widestRow?.children || [])];
    return hidden.some(wordsOf) && marked().some((part) => WORDS.responsiveClass.test(classesOf(part))) ? hidden : [];
  }

  get isOneTable() {
    return new Set([...this.headings, ...this.rows].map((part) => part.closest("table") || part)).size === 1;
  }

  /** A row of the main piece, which is the one that scrolls. */
  get widestRow() {
    const worded = this.rows.filter(wordsOf);
    const firsts = [...Map.groupBy(worded.length ? worded : this.rows, parentOf).values()].map(([row]) => row);
    return firsts.reduce((best, row) => (cellsOf(row).length > cellsOf(best).length ? row : best), firsts[0]);
  }
}

/** Boxes with no roles: a line of captions, and the element whose children are the rows. */
class UnmarkedGrid extends Grid {
  get rows() {
    return [...this.bodies[0].children].filter((row) => row !== this.headers[0] && boxOfRow(row).height > 2 && cellsOf(row).length > 1);
  }

  get headRows() {
    return this.headers;
  }
}

const withinDepth = (element, depth) => [element, ...(depth ? [...element.children].slice(0, 3).flatMap((child) => withinDepth(child, depth - 1)) : [])];

function isLineOfCaptions(element) {
  const boxes = element.childElementCount >= 3 ? [...element.children].filter(isDrawn).map(boxOf) : [];
  const areSideBySide = boxes.length >= 3 && boxes.every((box, place) => !place || box.left >= boxes[place - 1].right - 2);
  const captions = [...element.children].map(wordsOf);
  return areSideBySide && captions.filter(Boolean).length >= 3 && captions.every((caption) => caption.length < 40 && !/\d{3}/.test(caption));
}

function drawnBefore(part) {
  const before = part.previousElementSibling;
  return !before || isDrawn(before) ? before : drawnBefore(before);
}

/** The captions stand right above the frame in which the rows scroll, or stick to its top. */
function unmarkedGridIn(frame) {
  const above = [frame, ...ancestorsOf(frame).slice(0, 2)].map(drawnBefore).find(Boolean);
  const sticking = withinDepth(frame, 2).filter((part) => getComputedStyle(part).position === "sticky");
  const header = [...sticking, above].filter(Boolean).flatMap((part) => withinDepth(part, 2)).find(isLineOfCaptions);
  if (!header || header.querySelector(CELL)) return null;
  const edges = cellsOf(header).map((cell) => boxOf(cell).left);
  const isAligned = (cells) => cells.length === edges.length && cells.every((cell, place) => Math.abs(boxOf(cell).left - edges[place]) <= SLACK);
  const holder = withinDepth(frame, 3).find((part) => [...part.children].slice(0, 4).some((row) => !row.contains(header) && isAligned(cellsOf(row))));
  return holder ? new UnmarkedGrid([header], [holder]) : null;
}

function unmarkedGrids() {
  const isFrame = (part) => part.clientHeight > 60 && /auto|scroll/.test(getComputedStyle(part).overflowY) && !part.querySelector(ROW);
  const grids = findAll("div").filter(isFrame).slice(0, 20).map(unmarkedGridIn).filter(Boolean);
  return grids.filter((grid, place) => grids.findIndex((other) => other.bodies[0] === grid.bodies[0]) === place);
}

/** Of a style sheet's grid, or of boxes that wrap. */
function columnsIn(holder, style) {
  if (style.display === "grid") return style.gridTemplateColumns.split(" ").filter((size) => size.endsWith("px")).length;
  const cells = style.display === "flex" && style.flexWrap === "wrap" && holder.childElementCount > 5 ? [...holder.children] : [];
  return cells.findIndex((cell) => boxOf(cell).top > boxOf(cells[0]).top + SLACK);
}

/** A grid whose children are cells, with no element for a row. Its first line is dressed as captions. */
function isFlatGrid(holder, style) {
  const width = columnsIn(holder, style);
  const cells = width < 3 ? [] : [...holder.children].filter((cell) => cell.checkVisibility());
  if (width < 3 || cells.length < 2 * width || cells.length % width || holder.querySelector("input:not([type=checkbox]), select")) return false;
  const dress = (cell) => ["fontWeight", "backgroundColor", "color"].map((name) => getComputedStyle(cell)[name]) + classesOf(cell);
  const isCaption = (cell, place) => wordsOf(cell).length < 40 && !/\d{3}/.test(wordsOf(cell)) && dress(cell) !== dress(cells[place + width]);
  const isUnder = (box, above) => box.top > above.top && (style.display === "grid" || Math.abs(box.left - above.left) < 2);
  const isInLine = (cell, place) => place < width || isUnder(boxOf(cell), boxOf(cells[place - width]));
  return cells.slice(0, width).every(isCaption) && cells.slice(0, 3 * width).every(isInLine);
}

function isHeaderApart(table) {
  const rows = table.rows.length <= 4 ? rowsIn(table) : [];
  const isNamed = () => [rows[0], table, ...ancestorsOf(table).slice(0, 3)].some((part) => /head/i.test(classesOf(part)));
  const isLayout = findAll("table", table).some((inner) => !inner.closest("th")); // a column's filter may be laid out as one
  return rows.length > 0 && !isLayout && (rows.every(isHeadRow) || isNamed());
}

/** Whether the table scrolls in a frame of its own right below the header, column for column. */
function liesUnder(table, header) {
  const frame = ancestorsOf(table).slice(0, 5).find((part) => !part.contains(header) && clips(part));
  const gap = frame ? boxOf(frame).top - boxOf(header).bottom : Infinity;
  if (gap < -SLACK || gap > 80 || frame.querySelector("table") !== table) return false;
  const rows = rowsIn(table);
  if (rows.some((row) => isHeadRow(row) && textOf(row) && boxOfRow(row).height > SLACK)) return false;
  const edges = rowsIn(header).flatMap(cellsOf).map((cell) => boxOf(cell).left);
  const isAligned = (cell) => edges.some((edge) => Math.abs(edge - boxOf(cell).left) <= SLACK);
  const fits = (cells) => cells.length >= Math.min(2, edges.length) && cells.filter(isAligned).length >= 0.7 * cells.length;
  return rows.slice(0, 4).map(cellsOf).some(fits);
}

function touches(one, other) {
  const [first, second] = [one, other].map((header) => boxOf(ancestorsOf(header).slice(0, 3).find(clips) || header));
  return Math.abs(first.top - second.top) <= SLACK && first.left <= second.right + 4 && second.left <= first.right + 4;
}

function splitGrids(tables) {
  const headers = tables.filter(isHeaderApart);
  const groups = [];
  for (const header of headers) {
    const group = groups.find((members) => members.some((member) => touches(member, header)));
    group ? group.push(header) : groups.push([header]);
  }
  const bodiesOf = (group) => tables.filter((table) => !group.includes(table) && group.some((header) => liesUnder(table, header)));
  return groups.map((group) => new Grid(group, bodiesOf(group))).filter((grid) => grid.bodies.length);
}

/** A table of frozen columns, and beside it the frame in which the others scroll, row for row. */
function frozenGrids(tables) {
  const scrolls = (part) => /auto|scroll/.test(getComputedStyle(part).overflowX);
  const isLevel = (one, other) => Math.abs(boxOf(one).top - boxOf(other).top) <= SLACK;
  function goesOnIn(left, right) {
    const frame = right.rows.length === left.rows.length && ancestorsOf(right).slice(0, 3).find((part) => !part.contains(left) && scrolls(part));
    return frame && Math.abs(boxOf(frame).left - boxOf(left).right) <= SLACK && [...left.rows].every((row, place) => isLevel(row, right.rows[place]));
  }
  return tables.slice(1).map((right, place) => [tables[place], right]).filter((pair) => goesOnIn(...pair)).map((pair) => new Grid([], pair));
}

/** Plain tables are among them, since they too may hold only the rows in view. */
function findGrids() {
  const hasHeadings = (root) => root.querySelector(HEAD_CELL) && root.querySelector(ROW);
  const declared = findAll(ARIA_GRID).filter((root) => hasHeadings(root) && !root.parentElement?.closest(ARIA_GRID));
  const tables = findAll("table").filter((table) => !declared.some((root) => root.contains(table)) && isDrawn(table));
  const split = splitGrids(tables.slice(0, MOST_TABLES));
  const isFree = (table) => !split.some((grid) => [...grid.headers, ...grid.bodies].includes(table));
  split.push(...frozenGrids(tables.slice(0, MOST_TABLES).filter(isFree)));
  const plain = tables.filter((table) => table.tHead && isFree(table)).map((table) => new Grid([], [table]));
  const whole = [...declared.map((root) => new Grid([], [root])), ...plain.filter((grid) => activity.watchesScroll || grid.foldedHeadings.length)];
  return [...split, ...whole, ...(activity.watchesScroll ? unmarkedGrids() : [])].filter((grid) => grid.headings.length > 1 && grid.rows.length);
}
