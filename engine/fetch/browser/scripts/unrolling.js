// A grid may draw only the rows and columns in view. It is scrolled through, window by window, to fill its sheet.

const LONGEST_PAGE = 500; // rows; a list that has room for more is taken a portion at a time
const PORTION = 60;
const UNROLLING_MS = 40000;
const LONGEST_THROTTLE = 300; // ms; a longer timer mostly only notes that the scrolling has ended
const STRIDE = 0.85; // of a window, so that each has a row in common with the one before

const lastWindows = new WeakMap(); // by scroller: the keys of the lines at which unrolling stopped
const keyOf = (line) => line.index || [...line.cells.values()].map((cell) => cell.text).join("\n");
const hasWords = (line) => [...line.cells.values()].some((cell) => cell.text && !WORDS.busyText.test(cell.text));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function scrollerOf(row, size, overflow) {
  const overflows = (part) => !part.matches("html, body") && part[`scroll${size}`] > part[`client${size}`] + 4;
  const styled = (kinds) => ancestorsOf(row).find((part) => overflows(part) && kinds.test(getComputedStyle(part)[overflow]));
  const [scrolling, clipping] = [styled(/auto|scroll/), styled(/hidden/)];
  return clipping && (!scrolling || (scrolling.contains(clipping) && !fills(row.parentElement, scrolling))) ? clipping : scrolling;
}

const fills = (part, holder) => holder.textContent.length < 3 * part.textContent.length + 500;

/** The element to scroll, if room is kept for rows that are not drawn. */
function rowScroller(grid) {
  const row = grid.widestRow;
  const scroller = scrollerOf(row, "Height", "overflowY");
  const holder = scroller && fills(row.parentElement, scroller) ? scroller : row.parentElement;
  const top = boxOf(holder).top - holder.scrollTop;
  const boxes = [...rowsIn(holder), ...grid.lines, ...grid.headRows].filter((one) => holder.contains(one) && wordsOf(one)).map(boxOfRow).filter((box) => box.bottom > top);
  const drawn = sum([...new Map(boxes.map((box) => [Math.round(box.top), box.height])).values()]);
  return holder.scrollHeight - drawn > 0.8 * boxOfRow(row).height ? scroller || document.scrollingElement : null;
}

function columnScroller(grid) {
  const row = grid.widestRow;
  const scroller = scrollerOf(row, "Width", "overflowX");
  const drawn = sum(cellsOf(row).map((cell) => boxOf(cell).width));
  return scroller && fills(row.parentElement, scroller) && scroller.scrollWidth - drawn > 2 * SLACK ? scroller : null;
}

const viewOf = (scroller) => (scroller === document.scrollingElement ? { top: 0, bottom: innerHeight } : boxOf(scroller));

/** Whether cells are drawn from edge to edge of the window. What sticks to an edge does not count, since it leaves a gap. */
function isFilled(sheet, scroller, isAcross) {
  const [grid, view] = [follow(sheet, scroller), viewOf(scroller)];
  const rows = grid.rows.filter(wordsOf).filter((row) => !WORDS.busyText.test(wordsOf(row)));
  const boxes = isAcross ? rows.slice(-1).flatMap(cellsOf).map(boxOf) : [...grid.headRows, ...rows].map(boxOfRow);
  const [from, to] = isAcross ? ["left", "right"] : ["top", "bottom"];
  const reach = boxes.sort((one, other) => one[from] - other[from]).reduce((edge, box) => (box[from] < edge + 2 * SLACK ? Math.max(edge, box[to]) : edge), view[from]);
  return reach > view[to] - 2 * SLACK;
}

/** Whether it moved. */
async function scrollGrid(sheet, scroller, place) {
  const position = () => `${Math.round(scroller.scrollLeft)} ${Math.round(scroller.scrollTop)}`;
  const before = position();
  scroller.scrollTo({ ...place, behavior: "instant" });
  if (position() === before) return false;
  forgetRounds(); // a throttle's timer is as much awaited on the last window as on the first
  await painted();
  await still(1000, LONGEST_THROTTLE);
  if (!isFilled(sheet, scroller, "left" in place)) await still(1000);
  return true;
}

/** A grid may make its tables anew for each window. */
function follow(sheet, scroller) {
  const isGone = [...sheet.grid.headers, ...sheet.grid.bodies].some((piece) => !piece.isConnected);
  sheet.grid = (isGone && findGrids().find((grid) => scroller.contains(grid.widestRow))) || sheet.grid;
  return sheet.grid;
}

/** The lines in view, from the first column to the last. Rows out of view may be stale ones, waiting to be reused. */
async function readWindow(sheet, down, across) {
  const isInView = (box) => !down || (box.bottom > viewOf(down).top && box.top < viewOf(down).bottom);
  const lines = [];
  await sheet.disclosures.copyAll();
  do sheet.read(follow(sheet, down || across).lines.filter((row) => isInView(boxOfRow(row))), lines, across?.scrollLeft || 0);
  while (across && (await scrollGrid(sheet, across, { left: across.scrollLeft + 0.7 * across.clientWidth })));
  if (across) await scrollGrid(sheet, across, { left: 0 });
  return lines.filter(hasWords);
}

/**
 * From the top or, `onwards`, from where it last stopped. Gives whether rows may be left: it stops where the page asks
 * for more of them, so that one snapshot stands for one reply.
 */
async function unroll(sheet, down, across, onwards) {
  const start = performance.now();
  if (across) await scrollGrid(sheet, across, { left: 0 });
  if (down && !onwards && (await scrollGrid(sheet, down, { top: 0 }))) await idle();
  const most = down?.scrollHeight > 1.1 * LONGEST_PAGE * boxOfRow(follow(sheet, down || across).widestRow).height ? PORTION : Infinity;
  let known = (onwards && lastWindows.get(down)) || new Set();
  for (;;) {
    const lines = await readWindow(sheet, down, across);
    sheet.add(lines.filter((line) => !known.has(keyOf(line))));
    if (!down) return false;
    lastWindows.set(down, (known = new Set(lines.map(keyOf))));
    const sent = activity.sent;
    if (!(await scrollGrid(sheet, down, { top: down.scrollTop + STRIDE * down.clientHeight }))) {
      if (sheet.lines.length) return false;
      return sheet.add(lines), false;
    }
    const isFull = sheet.lines.length >= most || performance.now() - start > UNROLLING_MS;
    if (sheet.lines.length && (isFull || activity.sent > sent)) return true;
    if (activity.sent > sent) await idle();
  }
}

/** Null for a table that is whole as it stands. `unrolling` is "anew", "onwards", or null to take what is drawn. */
async function sheetOf(sheet, unrolling) {
  let grid = sheet.grid;
  const [down, across] = unrolling ? [rowScroller(grid), columnScroller(grid)] : [];
  const [isOneTable, drawn] = [grid.isOneTable && !grid.foldedHeadings.length, new Set(grid.rows.filter(wordsOf).map((row) => Math.round(boxOfRow(row).top))).size];
  if (down || across) sheet.hasRest = await unroll(sheet, down, across, unrolling === "onwards");
  else if (!isOneTable) sheet.add(sheet.read(grid.lines, [], 0).filter(hasWords));
  if (down || across) grid = follow(sheet, down || across);
  const isDrawnNow = () => sheet.lines.length <= drawn && sheet.columns.size <= grid.headings.length && unrolling !== "onwards";
  sheet.isUnrolled = Boolean(down) && (sheet.hasRest || !isDrawnNow());
  return grid.rows.length && (!isOneTable || sheet.isUnrolled || !isDrawnNow()) ? sheet : null;
}
