// Bands: lines across a grid that head groups of its rows. A group may be folded, like a branch of a tree, and
// then its rows are not drawn.

const LONGEST_BAND = 80; // characters
const MOST_UNFOLDED = 500; // on one page, since a tree may have no end
const flatBodies = new WeakSet(); // whose toggles have turned out to open no records

const namesOf = (element) => partsOf(element).flatMap((part) => ["class", "onclick", "src", "aria-label"].map((name) => part.getAttribute(name))).join(" ");

/** The picture before the line's words that folds the rows below it. */
function toggleOf(line) {
  const isToggle = (part) => !wordsOf(part) && isDrawn(part) && WORDS.toggles.test(namesOf(part)) && !WORDS.acts.test(captionOf(part));
  return findAll("button, a, i, svg, img, span, div", line).slice(0, 4).find((part) => isToggle(part) && !leadsAway(part) && !(part.form && part.type === "submit"));
}

/** `width` is the grid's, in columns. */
function isBand(line, width) {
  const cells = line.matches(ROW) ? cellsOf(line) : [line];
  const isOneText = 2 * cells.length <= width && cells.filter(wordsOf).length === 1 && line.textContent.length <= LONGEST_BAND;
  return isOneText && !line.querySelector(`${ROW}, input:not([type=checkbox]), select`) && !isHeadRow(line) && Boolean(toggleOf(line));
}

const linesIn = (body) => [...body.children].filter((line) => wordsOf(line) && boxOfRow(line).height > 2);

/** A record with others under it. Its toggle indents its text, whereas one for its details has a cell to itself. */
function isClosedBranch(line) {
  const toggle = line.matches(ROW) && toggleOf(line);
  if (!toggle || line.matches("[aria-level][aria-expanded]")) return Boolean(toggle) && line.ariaExpanded === "false";
  const isOpen = WORDS.openBranch.test(namesOf(toggle)) || toggle.matches("[aria-expanded=true], [aria-haspopup]");
  return !isOpen && WORDS.branch.test(namesOf(toggle)) && Boolean(wordsOf(toggle.closest(CELL) || toggle));
}

/** Nothing of its own follows it. The rows under a page's last band may be on the next page, unless others are folded too. */
function isFolded(lines, place, width) {
  const [before, band, after] = [lines[place - 1], lines[place], lines[place + 1]];
  if (!band || !isBand(band, width) || band.querySelector("[aria-expanded=true]")) return false;
  const indent = (line) => boxOf(toggleOf(line)).left;
  return after ? isBand(after, width) && indent(after) < indent(band) + 4 : !before || isBand(before, width);
}

/** Says whether it was a fold. One that only brought details, in a line across the grid, or that shut rows, is pressed again. */
async function unfoldLine(body, place, width) {
  const [lines, records] = [linesIn(body), (all) => all.filter((line) => 2 * partsOfRow(line).length > width).length];
  const isBranch = lines[place] && !isBand(lines[place], width);
  if (!lines[place] || (isBranch && !isClosedBranch(lines[place]))) return true;
  const before = records(lines);
  await pressInPlace(toggleOf(lines[place]));
  const after = isBranch ? linesIn(body) : [];
  const hasOnlyDetails = after.length > lines.length && records(after) === before;
  const wasOpen = isBranch && after.length < lines.length;
  if ((hasOnlyDetails || wasOpen) && after[place] && toggleOf(after[place])) await pressInPlace(toggleOf(after[place]));
  return !hasOnlyDetails;
}

/** Level by level, and from the last to the first, since a grid may draw only what is in view. */
async function unfoldBands(body) {
  const width = findAll(HEAD_CELL, body.closest(`table, ${ARIA_GRID}`) || body).filter(isDrawn).length;
  for (let lines = linesIn(body), before = 0, presses = 0; width > 1 && lines.length > before; lines = linesIn(body)) {
    before = lines.length;
    const folded = [...lines.keys()].filter((place) => isFolded(lines, place, width) || isClosedBranch(lines[place]));
    for (const place of folded.reverse()) {
      if (++presses > MOST_UNFOLDED) return;
      if (!(await unfoldLine(body, place, width))) return void flatBodies.add(body);
    }
  }
}

async function unfoldGroups() {
  const mayFold = (body) => WORDS.toggles.test(body.firstElementChild?.outerHTML) || body.querySelector("[aria-level], [class*=expand], [class*=tree-]");
  for (const body of findAll("tbody, [role=rowgroup]").filter((one) => !flatBodies.has(one) && mayFold(one))) await unfoldBands(body);
}
