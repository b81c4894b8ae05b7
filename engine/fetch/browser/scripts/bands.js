// Bands: lines across a grid that head groups of its rows. A group may be folded, like a branch of a tree, and
// then its rows are not drawn.

const LONGEST_BAND = 80; // characters
const MOST_UNFOLDED = 500; // on one page, since a tree may have no end
const LONGEST_UNFOLDING = 40000; // ms, or a page whose branches load slowly would seem to have hung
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
  const opens = WORDS.tree.test(namesOf(toggle)) || (WORDS.closedBranch.test(namesOf(toggle)) && isClickable(toggle)); // a leaf may keep room for one
  return !isOpen && opens && Boolean(wordsOf(toggle.closest(CELL) || toggle));
}

/** Nothing of its own follows it. The rows under a page's last band may be on the next page, unless others are folded too. */
function isFolded(lines, place, width) {
  const [before, band, after] = [lines[place - 1], lines[place], lines[place + 1]];
  if (!band || !isBand(band, width) || band.querySelector("[aria-expanded=true]")) return false;
  const indent = (line) => boxOf(toggleOf(line)).left;
  return after ? isBand(after, width) && indent(after) < indent(band) + 4 : !before || isBand(before, width);
}

/** The body's lines afterwards, or null if it is no tree. A press that brings only details, or that shuts rows, is undone. */
async function unfoldBranch(body, lines, place, width) {
  const records = (some) => some.filter((line) => 2 * partsOfRow(line).length > width).length;
  const [before, toggle] = [records(lines), toggleOf(lines[place])];
  const isMarked = lines[place].matches("[aria-level]") || WORDS.tree.test(namesOf(toggle)); // its window may be full
  await pressInPlace(toggle);
  const after = linesIn(body);
  const gained = records(after) - before;
  const isTree = gained !== 0 || (isMarked && after.length === lines.length);
  if (isTree && gained >= 0) return after;
  if (after[place] && toggleOf(after[place])) await pressInPlace(toggleOf(after[place]));
  return isTree ? linesIn(body) : null;
}

/** Level by level, and from the last to the first, since a grid may draw only what is in view. Says whether any are left. */
async function unfoldBands(body, until) {
  const width = findAll(HEAD_CELL, body.closest(`table, ${ARIA_GRID}`) || body).filter(isDrawn).length;
  for (let lines = linesIn(body), before = 0, presses = 0; width > 1 && lines.length > before; ) {
    before = lines.length;
    const folded = [...lines.keys()].filter((place) => isFolded(lines, place, width) || isClosedBranch(lines[place]));
    for (const place of folded.reverse()) {
      if (++presses > MOST_UNFOLDED || performance.now() > until) return true;
      if (lines[place] && isBand(lines[place], width)) await pressInPlace(toggleOf(lines[place])), (lines = linesIn(body));
      else if (lines[place] && isClosedBranch(lines[place])) lines = await unfoldBranch(body, lines, place, width);
      if (!lines) return flatBodies.add(body), false;
    }
  }
  return false;
}

/** Says whether any are left. */
async function unfoldGroups() {
  const mayFold = (body) => WORDS.toggles.test(body.firstElementChild?.outerHTML) || body.querySelector("[aria-level], [class*=expand], [class*=tree-]");
  const [left, until] = [[], performance.now() + LONGEST_UNFOLDING];
  for (const body of findAll("tbody, [role=rowgroup]").filter((one) => !flatBodies.has(one) && mayFold(one))) left.push(await unfoldBands(body, until));
  return left.includes(true);
}
