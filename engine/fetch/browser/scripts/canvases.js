// A grid that is painted on a canvas tells screen readers of the cells in view, in a table within the canvas. Those
// have no place on the screen, so they go by their ARIA indexes.

const paintedTo = new WeakMap(); // by canvas: the index of the last row that unrolling took
const indexOf = (part, axis) => Number(part.getAttribute(`aria-${axis}index`));
const paintedGrids = () => findAll("canvas").filter((canvas) => isDrawn(canvas) && canvas.querySelector("[aria-rowindex] [aria-colindex]"));

class PaintedSheet extends Sheet {
  constructor(canvas, write) {
    super(new Grid([], [canvas]), write);
    const isOver = (part) => ["left", "top"].every((side) => Math.abs(boxOf(part)[side] - boxOf(canvas)[side]) <= SLACK);
    const near = ancestorsOf(canvas).slice(0, 3).flatMap((around) => [around, ...around.children]);
    Object.assign(this, { canvas, scroller: near.find((part) => isOver(part) && /auto|scroll/.test(getComputedStyle(part).overflow)) });
  }

  /** Adds to `lines`, which go by index, the cells that are told of now. */
  readInto(lines) {
    for (const cell of findAll("[aria-rowindex] [aria-colindex]", this.canvas)) {
      const [row, index] = [cell.closest("[aria-rowindex]"), indexOf(cell, "col")];
      const place = indexOf(row, "row");
      if (cell.matches("[role=columnheader], thead *")) this.column(index, cell, { index });
      else if (this.columns.has(index)) {
        if (!lines.has(place)) lines.set(place, { middle: place, row: this.write(row, false), cells: new Map() });
        this.place(cell, lines.get(place), this.columns.get(index), 1);
      }
    }
  }

  /** Whether it moved. The table follows the picture after a delay. */
  async scroll(place) {
    const [scroller, told] = [this.scroller, this.canvas.innerHTML];
    const before = [scroller?.scrollLeft, scroller?.scrollTop].join();
    scroller?.scrollTo({ ...place, behavior: "instant" });
    if ([scroller?.scrollLeft, scroller?.scrollTop].join() === before) return false;
    for (const start = performance.now(); this.canvas.innerHTML === told && performance.now() - start < 1000; ) await pause(20);
    return true;
  }

  /** The lines in view, from the first column to the last. */
  async window() {
    const lines = new Map();
    const isWhole = () => lines.values().next().value?.cells.size >= this.canvas.querySelector("[aria-colcount]")?.ariaColCount;
    await this.scroll({ left: 0 });
    do this.readInto(lines);
    while (!isWhole() && (await this.scroll({ left: this.scroller?.scrollLeft + 0.7 * this.scroller?.clientWidth })));
    return [...lines.values()].filter(hasWords);
  }

  /** A portion, from the top or `onwards` from the last. Gives whether rows are left. */
  async unroll(onwards) {
    const [canvas, start] = [this.canvas, performance.now()];
    if (!onwards) paintedTo.set(canvas, 0), await this.scroll({ top: 0 });
    for (;;) {
      const lines = await this.window();
      this.add(lines.filter((line) => line.middle > (paintedTo.get(canvas) ?? 0)));
      if (this.lines.length) paintedTo.set(canvas, this.lines.at(-1).middle);
      if (!(await this.scroll({ top: this.scroller?.scrollTop + STRIDE * this.scroller?.clientHeight }))) return this.lines.length || this.add(lines), false;
      if (this.lines.length >= PORTION || performance.now() - start > UNROLLING_MS) return true;
    }
  }
}

/** `unrolling` is as for `sheetOf`. */
async function paintedSheetOf(canvas, write, unrolling) {
  const [sheet, lines] = [new PaintedSheet(canvas, write), new Map()];
  if (unrolling) sheet.hasRest = await sheet.unroll(unrolling === "onwards");
  else sheet.readInto(lines), sheet.add([...lines.values()]);
  sheet.isUnrolled = Boolean(unrolling) && sheet.scroller?.scrollTop > 0;
  return sheet;
}
