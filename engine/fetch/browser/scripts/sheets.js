// A sheet gathers a grid's cells, from all its pieces and windows, into the rows and columns of one table.

const FAR_RIGHT = 1e6;

const byLeft = (measure) => (one, other) => measure(one).left - measure(other).left;

/** For a row that has not one cell for each heading. */
function headingOf(cell, headings) {
  const [box, index] = [boxOf(cell), Number(cell.getAttribute("aria-colindex"))];
  const miss = (one) => Math.abs(one.box.left - box.left) + Math.abs(one.box.right - box.right) - (index && one.index === index ? SLACK : 0);
  const nearest = headings.reduce((best, one) => (miss(one) < miss(best) ? one : best));
  const covered = headings.filter((one) => one.box.left > box.left - SLACK && one.box.right < box.right + SLACK && one.piece === nearest.piece);
  return covered.length > 1 && miss(nearest) > 2 * SLACK ? { ...covered[0], span: covered.length } : nearest;
}

/** The columns that a grid has shown so far, and its lines: each the cells of one record, from all the pieces. */
class Sheet {
  /** `write` gives an element's content as HTML. */
  constructor(grid, write, disclosures) {
    Object.assign(this, { grid, write, disclosures, columns: new Map(), lines: [] });
  }

  /** Twins of a column have its words, in another piece. */
  headingsInView(shift) {
    const all = this.grid.headings.map((cell) => ({ cell, box: boxOf(cell), piece: cell.closest("table") }));
    const isOver = (upper, lower) => upper.piece === lower.piece && upper.box.bottom <= lower.box.top + 2 && upper.box.left < lower.box.right - SLACK && upper.box.right > lower.box.left + SLACK;
    const lowest = all.filter((one) => !all.some((other) => isOver(one, other) && wordsOf(other.cell)));
    return lowest.map((one, place) => {
      const group = all.filter((other) => isOver(other, one) && other.box.width < 0.9 * boxOf(other.piece || parentOf(other.cell)).width).map(({ cell }) => textOf(cell)).join(" ");
      const namesakes = lowest.slice(0, place).filter((other) => other.piece === one.piece && wordsOf(other.cell) === wordsOf(one.cell));
      const index = Number(one.cell.getAttribute("aria-colindex"));
      const key = index && !one.piece ? index : `${group} ${wordsOf(one.cell)} ${namesakes.length}`;
      return { ...one, index, column: this.column(key, one.cell, { group, index, left: one.box.left + shift }) };
    });
  }

  column(key, heading, place) {
    if (!this.columns.has(key)) this.columns.set(key, { ...place });
    const column = this.columns.get(key);
    if (!column.text) Object.assign(column, { text: textOf(heading), html: this.write(heading) });
    return column;
  }

  /** Adds to `lines` what is drawn of these rows. `shift` is how far the grid has been scrolled to the right. */
  read(rows, lines, shift) {
    const headings = this.headingsInView(shift);
    const pieces = [...Map.groupBy(headings, (one) => one.piece).values()].map((piece) => piece.sort(byLeft((one) => one.box)));
    const folded = this.grid.foldedHeadings.map((cell, place) => this.column(`folded ${place}`, cell, { left: FAR_RIGHT + place }));
    const unfolds = (row) => folded.length && cellsOf(row).length === 1 && folded.every(({ text }) => wordsOf(row).includes(text));
    for (const row of headings.length ? rows.filter((one) => !unfolds(one)) : []) {
      const box = boxOfRow(row);
      const isLevel = (line) => Math.abs(line.middle - middleOf(box)) < Math.min(box.height, line.height) / 2;
      const line = lines.findLast(isLevel) || lines[lines.push({ middle: middleOf(box), height: box.height, row: this.write(row, false), index: row.getAttribute("aria-rowindex"), cells: new Map() }) - 1];
      line.details ||= this.disclosures.after(row);
      if (isBand(row, headings.length)) {
        this.place(cellsOf(row).find((cell) => cell.matches(CELL) && wordsOf(cell)) || row, line, this.orderedColumns[0], headings.length);
        continue;
      }
      const cells = cellsOf(row).sort(byLeft(boxOf));
      const fellows = pieces.find((piece) => piece.length === cells.length && piece.every((one, place) => Math.abs(one.box.left - boxOf(cells[place]).left) < one.box.width / 2));
      const taken = new Set();
      for (const [place, cell] of cells.entries()) {
        const { column, span = 1 } = fellows?.[place] || headingOf(cell, headings);
        this.place(cell, line, taken.has(column) ? this.beside(column, place) : column, span);
        taken.add(column);
      }
      const hidden = partsOfRow(row).filter((cell) => !isDrawn(cell));
      if (hidden.length === folded.length) hidden.forEach((cell, place) => this.place(cell, line, folded[place], 1));
    }
    return lines;
  }

  /** A further column under the same heading. */
  beside(column, place) {
    const key = `${column.left} ${column.text} ${place}`;
    return this.columns.get(key) || this.columns.set(key, { ...column }).get(key);
  }

  place(cell, line, column, span) {
    if (!line.cells.get(column)?.text) line.cells.set(column, { text: textOf(cell), html: this.write(cell), span, depth: cell.rowSpan || 1 });
  }

  add(lines) {
    this.lines.push(...lines.toSorted((one, other) => one.middle - other.middle));
  }

  get orderedColumns() {
    const columns = [...this.columns.values()];
    const measure = columns.every((column) => column.index) ? "index" : "left";
    return columns.sort((one, other) => one[measure] - other[measure]);
  }

  /** A cell that reaches down over several rows is repeated in each. */
  bodyHtml() {
    const [columns, hanging] = [this.orderedColumns, new Map()];
    const rowHtml = (line) => {
      let html = "";
      for (let place = 0; place < columns.length; ) {
        const column = columns[place];
        const cell = line.cells.get(column) || hanging.get(column) || { html: { attributes: {}, content: "" }, span: 1 };
        hanging.set(column, cell.depth > 1 ? { ...cell, depth: cell.depth - 1 } : null);
        html += `${tagWith("td", cell.span > 1 ? { ...cell.html.attributes, colspan: cell.span } : cell.html.attributes)}${cell.html.content}</td>`;
        place += cell.span;
      }
      const details = !line.details || line.details.startsWith("<tr") ? line.details || "" : `<tr><td colspan="${columns.length}">${line.details}</td></tr>`;
      return `${tagWith("tr", line.row.attributes)}${html}</tr>${details}`;
    };
    return this.lines.map(rowHtml).join("");
  }
}
