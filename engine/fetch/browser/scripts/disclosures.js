// Disclosures: a record's details may be drawn only while it is open. Each is opened, copied and shut again, so
// that a list which opens one at a time is read whole too.

const DISCLOSURE = `${FOLD}, td[class], button, a, [role=button], [class*=xpand]`;
const ARROWS_UP = "[class*=chevron-up], [class*=angle-up]";
const disclosing = new Map(); // by the looks of a toggle: how far up its details are drawn, or -1 where it has none

const looksOfToggle = (toggle) => [toggle, parentOf(toggle)].map((part) => `${part.localName} ${part.classList[0]}`).join(" ");
const lineageOf = (toggle) => [toggle, ...ancestorsOf(toggle)];

function sequelsOf(part, most = 3) {
  const next = most && part?.nextElementSibling;
  return next ? [next, ...sequelsOf(next, most - 1)] : [];
}

/** How far up from a toggle its details may be drawn: anywhere in its own record. */
function levelsOf(looks, [toggle, next]) {
  if (disclosing.has(looks)) return [disclosing.get(looks)];
  const isList = (part) => (next ? isWithin(next, part) : part === parentOf(toggle.closest(ROW)));
  return [...Array(Math.max(0, lineageOf(toggle).findIndex(isList))).keys()];
}

/** What follows a toggle at each of the levels. */
const sequelsAt = (toggle, levels, most) => levels.map((level) => [level, sequelsOf(toggle && lineageOf(toggle)[level], most).filter((part) => wordsOf(part) && !DROPPED.test(part.localName))]);

/** An arrow down, in a list that has arrows up too, moves a row or votes. */
function saysItDiscloses(toggle) {
  if (toggle.matches("summary, [aria-expanded]")) return true;
  if (!isClickable(toggle) || toggle.textContent.length > 4 * LONGEST_CHOICE) return false;
  if (WORDS.discloses.test(captionOf(toggle))) return true;
  if (wordsOf(toggle)) return toggle.matches(FOLD) && !toggle.closest(ROW);
  const hasArrowsUp = () => lineageOf(toggle).slice(1, 6).some((part) => part.querySelector(ARROWS_UP));
  return WORDS.disclosureClass.test(namesOf(toggle)) || (WORDS.downwards.test(namesOf(toggle)) && !hasArrowsUp());
}

function isDisclosure(toggle) {
  if (toggle.matches("[aria-haspopup]:not([aria-haspopup=false]), [role=combobox], [role=treeitem], [role=tab], [aria-level]")) return false;
  if (disclosing.get(looksOfToggle(toggle)) < 0 || !saysItDiscloses(toggle) || !isShown(toggle)) return false;
  const [row, cell] = [toggle.closest(ROW), toggle.closest(CELL)];
  const isBranch = row && cell && !wordsOf(toggle) && wordsOf(cell) && !flatBodies.has(parentOf(row));
  const isElsewhere = toggle.closest("aside, thead, [aria-level]") || (row && isHeadRow(row)) || [...widgets.keys()].some((root) => root.contains(toggle));
  return !isBranch && !isElsewhere && !leadsAway(toggle) && !(toggle.form && toggle.type === "submit") && !WORDS.acts.test(captionOf(toggle));
}

/** In runs of like toggles. One alone may be anything, unless it is a row's. A page's margin holds several; a card's, one. */
function findDisclosures() {
  const groups = findGroups().flat();
  const found = findAll(DISCLOSURE).filter(isDisclosure).filter((toggle) => !groups.some(({ root }) => root.contains(toggle)));
  const around = new Set(found.flatMap(ancestorsOf));
  const runs = [...Map.groupBy(found.filter((toggle) => !around.has(toggle)), looksOfToggle)];
  const isInMargin = ([one, other]) => one.closest(MARGINS)?.contains(other || one);
  return runs.filter(([looks, run]) => disclosing.has(looks) || ((run.length > 1 || run[0].closest(ROW)) && !isInMargin(run)));
}

/** A page may draw the whole list anew at each press, so an element is found again by its place. */
function tracked(element) {
  const parent = element.parentElement;
  if (!parent) return () => element;
  const [findParent, place] = [tracked(parent), [...parent.children].indexOf(element)];
  return () => (element.isConnected ? element : findParent()?.children[place]);
}

const hasInputs = (part) => findAll("input:not([type=hidden], [readonly]), select, textarea:not([readonly])", part).length > 0;

/** Text to read, and no menu, inputs or further records. */
function areDetails(parts) {
  const isRecord = (part) => part.matches(ROW) && partsOfRow(part).filter(wordsOf).length > 2;
  return parts.flatMap(piecesIn).some((text) => !isClickable(parentOf(text))) && !parts.some(hasInputs) && !parts.some(isRecord);
}

const pressQuickly = (toggle) => (click(toggle), pause(0));

/** Presses the toggle, and gives the level at which that drew something, with what it drew. */
async function drawnBy(find, levels, isFirst) {
  const before = new Set(sequelsAt(find(), levels).flatMap(([, parts]) => parts.map(wordsOf)));
  const news = () => sequelsAt(find(), levels).map(([level, parts]) => [level, parts.filter((part) => !before.has(wordsOf(part)))]);
  const drawn = () => news().find(([, parts]) => parts.length) || [-1, []];
  await (isFirst ? pressInPlace : pressQuickly)(find());
  if (drawn()[1].every((part) => WORDS.busyText.test(wordsOf(part)))) await still(1000);
  return drawn();
}

class Disclosures {
  /** `write` gives an element as HTML. */
  constructor(write) {
    Object.assign(this, { write, copies: new Map(), originals: new Set(), areLeft: false, until: performance.now() + LONGEST_UNFOLDING });
  }

  /** The HTML of the details that follow it. A grid may have reused the row for another record. */
  after(element) {
    const copy = this.copies.get(element);
    return copy && copy.words === wordsOf(element) ? copy.html : "";
  }

  /** Says whether the page has any. */
  async copyAll() {
    for (const [looks, run] of findDisclosures()) {
      const [copies, levels] = [[], levelsOf(looks, run)];
      for (const find of run.map(tracked)) {
        if (disclosing.get(looks) < 0 || !find() || (this.areLeft ||= performance.now() > this.until)) break;
        if (!this.isRead(find(), levels)) copies.push([find, await this.copy(find, looks, levelsOf(looks, run))]);
      }
      if (copies.length) await slid();
      for (const [find, html] of copies) {
        const anchor = html && find() && lineageOf(find())[disclosing.get(looks)];
        if (anchor) this.copies.set(anchor, { html, words: wordsOf(anchor) });
      }
    }
    return this.copies.size > 0;
  }

  /** Details that are only hidden need no press, and open filters must keep their values. */
  isRead(toggle, levels) {
    const isSettled = (next) => !next.checkVisibility() || (toggle.ariaExpanded === "true" && hasInputs(next));
    return sequelsAt(toggle, levels, 1).some(([level, [next]]) => this.after(lineageOf(toggle)[level]) || (next && isSettled(next)));
  }

  /** The first of its looks shows whether there are any. A press that draws nothing may have shut them, so a second follows. */
  async copy(find, looks, levels) {
    const [toggle, sent, isFirst] = [find(), activity.sent, !disclosing.has(looks)];
    let [level, parts] = await drawnBy(find, levels, isFirst);
    const wasOpen = !parts.length && find() && activity.sent === sent;
    if (wasOpen) await slid(), ([level, parts] = await drawnBy(find, levels, isFirst));
    const isCopied = parts.length > 0 && activity.sent === sent && areDetails(parts);
    if (isFirst) disclosing.set(looks, isCopied ? level : -1);
    else if (activity.sent > sent) (this.areLeft = true), disclosing.set(looks, -1);
    const html = isCopied ? parts.map(this.write).join("") : "";
    for (const part of isCopied ? parts : []) this.originals.add(part); // they may linger, or be kept hidden
    if (parts.length && find() && (isCopied || !wasOpen)) await (isCopied ? pressQuickly : pressInPlace)(find());
    if (!toggle.isConnected && parts.some((part) => part.isConnected)) await still(1000); // or the next is not at its place
    return html;
  }
}
