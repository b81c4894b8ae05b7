// Bands: lines across a grid that head groups of its rows. A group may be folded, like a branch of a tree, and
// then its rows are not drawn.

const LONGEST_BAND = 80; // characters
const DEEPEST_GROUPS = 3;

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

/** A record with others under it. One that only has details of its own is not marked as part of a tree. */
function isClosedBranch(line) {
  const isDeclared = line.matches("[aria-level][aria-expanded=false]");
  const toggle = (isDeclared || line.querySelector("[class*=tree]")) && line.matches(ROW) && toggleOf(line);
  return Boolean(toggle) && (isDeclared || WORDS.closedBranch.test(namesOf(toggle)));
}

/** Nothing of its own follows it. The rows under a page's last band may be on the next page, unless others are folded too. */
function isFolded(lines, place, width) {
  const [before, band, after] = [lines[place - 1], lines[place], lines[place + 1]];
  if (!band || !isBand(band, width) || band.querySelector("[aria-expanded=true]")) return false;
  const indent = (line) => boxOf(toggleOf(line)).left;
  return after ? isBand(after, width) && indent(after) < indent(band) + 4 : !before || isBand(before, width);
}

/** From the last to the first, since a grid may draw only what is in view. */
async function unfoldBands(body) {
  const width = findAll(HEAD_CELL, body.closest(`table, ${ARIA_GRID}`) || body).filter(isDrawn).length;
  for (let depth = 0; depth < DEEPEST_GROUPS && width > 1; depth++) {
    const lines = linesIn(body);
    const folded = [...lines.keys()].filter((place) => isFolded(lines, place, width) || isClosedBranch(lines[place]));
    for (const place of folded.reverse()) {
      const line = linesIn(body)[place];
      if (line && (isBand(line, width) || isClosedBranch(line))) await pressInPlace(toggleOf(line));
    }
    if (linesIn(body).length <= lines.length) return;
  }
}

async function unfoldGroups() {
  const mayFold = (body) => body.firstElementChild?.textContent.length <= LONGEST_BAND || body.querySelector("[aria-level], [class*=tree]");
  for (const body of findAll("tbody, [role=rowgroup]").filter(mayFold)) await unfoldBands(body);
}
