// A grid's own controls, which are no part of the search: ticks that select rows or columns, the box for a page's number,
// and the menu of page sizes. Those that belong to a <form> are left to its analysis.

const SIZE_OPENER = `${COMBOBOX}, [aria-haspopup], [data-toggle=dropdown], [data-bs-toggle=dropdown], input[readonly], [class*=elect], [class*=ropdown]`;
const USUAL_SIZES = [5, 10, 12, 15, 20, 24, 25, 30, 40, 50, 100, 200];
const LARGEST_SIZE = 200; // more is slow to draw, and a learned request asks for more anyway
const NARROW = 130; // pixels; a search box is wider

/** One of several boxes that only show a card's values, where the next card has as many. */
function showsValue(box) {
  const count = (card) => card?.querySelectorAll("input[readonly]").length;
  const isCard = (card) => count(card) > 2 && [card.previousElementSibling, card.nextElementSibling].some((other) => count(other) === count(card));
  return box.readOnly && !formOf(box) && ancestorsOf(box).slice(0, 5).some(isCard);
}

/** The one tick of a card among its like. A facet's has only a caption and a count beside it. */
function picksRecord(tick) {
  const valuesIn = (part) => [...textsIn(part, (one) => one.matches("style"))].filter((text) => /[\p{L}\p{N}]/u.test(text.data));
  const isCard = (part) => part.querySelectorAll("input:not([type=hidden]), select").length === 1 && valuesIn(part).length > 3;
  const isAmongItsLike = (card) => isCard(card) && [card.previousElementSibling, card.nextElementSibling].some((other) => other?.localName === card.localName && isCard(other));
  return tick.matches("[type=checkbox], [type=radio]") && !formOf(tick) && ancestorsOf(tick).slice(0, 5).some(isAmongItsLike);
}

/** `grids` are those whose rows are not told by their markup alone. */
function belongsToRow(control, grids) {
  const isListed = (part) => grids.some((grid) => grid.headers.includes(part) || grid.bodies.includes(part.parentElement));
  const row = control.closest(ROW) || ancestorsOf(control).find(isListed);
  if (!row || formOf(control)) return showsValue(control) || picksRecord(control);
  const holds = (pieces) => pieces.some((piece) => piece.contains(row));
  const isInHeader = isHeadRow(row) || grids.some((grid) => holds(grid.headers));
  const isInGrid = row.matches("[role=row]") || row.closest("table")?.tHead || grids.some((grid) => holds([...grid.headers, ...grid.bodies]));
  const filtersColumn = isInHeader || row.closest("tfoot") || !row.previousElementSibling?.querySelector(control.localName) && !row.nextElementSibling?.querySelector(control.localName);
  return Boolean(isInGrid) && (control.matches("[type=checkbox], [type=radio]") || !filtersColumn);
}

/** The ticks that show and hide columns bear their headings. Changing one would change how every record reads. */
function columnSwitches() {
  const headings = new Set(findAll(HEAD_CELL).map(wordsOf));
  const boxes = findAll("[type=checkbox]").filter((box) => !formOf(box) && !box.closest(ROW) && (box.checked || !isShown(parentOf(box))));
  const switches = boxes.filter((box) => headings.has(ownLabel(box) || wordsOf(parentOf(box))));
  return new Set(switches.filter((box) => box.checked).length > 2 ? switches : []);
}

function isInPager(control, depth = 8) {
  const around = [control, ...ancestorsOf(control).slice(0, depth)].filter((part) => !part.matches("body, html") && part.textContent.length < 600);
  const isNamed = (part) => WORDS.pagerClass.test(`${part.id} ${classesOf(part)} ${part.getAttribute("name")} ${part.getAttribute("aria-label")}`);
  const alone = around.filter((part) => findAll("input, select", part).filter((other) => isShown(other) && other.offsetWidth > NARROW && other !== control).length === 0);
  return alone.some((part) => isNamed(part) || WORDS.paging.test(textOf(part)));
}

/** Two or four bare pictures around the count of pages. The first of the latter half leads on. */
function isBareNext(button) {
  const isGlyph = (one) => /^[a-z]+(_[a-z]+)+$/.test(wordsOf(one)); // an icon font draws it from its name
  const isBare = (one) => one.matches("button, a:not([href])") && (isGlyph(one) || (!captionOf(one) && !wordsOf(one) && one.querySelector("svg, i, img")));
  const row = parentOf(button);
  const bare = isBare(button) && !row.closest(ROW) ? [...row.children].filter(isBare) : [];
  const countsPages = (part) => /^(\D{0,8}\d+ ?(\/|of) ?\d+\D{0,6}|(\d+ )+\d+)$/.test(textOf(part)) || (part.textContent.length < 100 && WORDS.paging.test(textOf(part)));
  const isCounted = () => [row, parentOf(row)].some(countsPages) || WORDS.paging.test(button.previousSibling.textContent.slice(0, 40));
  return [2, 4].includes(bare.length) && bare[bare.length / 2] === button && !WORDS.earlier.test(button.outerHTML) && isCounted();
}

const sizeIn = (text) => (/^\D{0,12}\d{1,5}\D{0,16}$/.test(text) ? Number(text.match(/\d+/)[0]) : 0);
const shownBy = (opener) => fold(`${textOf(opener)} ${[opener, ...findAll("input", opener)].find(isBox)?.value || ""}`);

function areSizes(labels) {
  const sizes = labels.map(sizeIn).filter(Boolean);
  return sizes.length >= labels.length - 1 && sizes.filter((size) => USUAL_SIZES.includes(size)).length > 1 && !sizes.includes(7);
}

/** Some libraries keep the chosen size beside the element that opens the menu. */
const sizeShownAt = (opener) => sizeIn([opener, ...ancestorsOf(opener).slice(0, 3)].map(shownBy).find(Boolean) || "");

function turnsPages(control) {
  if (formOf(control)) return false;
  const labels = control.matches("select") && [...control.options].map((option) => option.label);
  if (labels) return (areSizes(labels) && isInPager(control)) || (labels.length > 0 && labels.every((label, place) => sizeIn(label) === place + 1) && isInPager(control, 3));
  if (control.matches(SIZE_OPENER) && USUAL_SIZES.includes(sizeShownAt(control))) return isInPager(control);
  const mayHoldPage = isBox(control) && /^(text|number|tel)$/.test(control.type) && /^\d*$/.test(control.value) && control.offsetWidth < NARROW;
  return mayHoldPage && !WORDS.search.test(control.placeholder) && isInPager(control, 4);
}

/** For a pager's box: the number of the next page, if the words around it say that there is one. */
function pageAfter(box) {
  const around = isBox(box) && box.offsetWidth && box.offsetWidth < NARROW ? ancestorsOf(box).slice(0, 4).filter((part) => part.textContent.length < 200) : [];
  const [, current = box.value, last] = around.map((part) => WORDS.pageOfPages.exec(textOf(part))).find(Boolean) || [];
  return Number(current) > 0 && Number(current) < Number(last) && turnsPages(box) ? Number(current) + 1 : 0;
}

function jumpOn(box) {
  const page = String(pageAfter(box));
  const near = ancestorsOf(box).slice(0, 2).flatMap((around) => findAll("*", around));
  const button = near.find((part) => WORDS.jumps.test(captionOf(part)) && isClickable(part) && !leadsAway(part) && box.compareDocumentPosition(part) & Node.DOCUMENT_POSITION_FOLLOWING);
  act();
  typeInto(box, page);
  announce(box, "change");
  if (button) press(button);
  else key(box, "Enter", ["keydown", "keypress", "keyup"]), box.blur();
}

function bestSize(items, textOfItem) {
  const sizeOf = (item) => sizeIn(textOfItem(item));
  const fitting = items.filter((item) => sizeOf(item) && sizeOf(item) <= LARGEST_SIZE);
  return areSizes(items.map(textOfItem)) ? fitting.reduce((best, item) => (sizeOf(item) > sizeOf(best) ? item : best), fitting[0]) : null;
}

let chosenSize = 0;

async function enlargeDrawn(opener) {
  const widget = { trigger: opener, root: drawnBoxOf(opener) };
  const before = sizeShownAt(opener);
  opener.scrollIntoView({ block: "nearest", behavior: "instant" }); // so that the click finds its innermost part
  const listed = await open(widget);
  const best = bestSize(listed(), textOf);
  chosenSize = Math.max(before, best ? sizeIn(textOf(best)) : 0);
  if (chosenSize > before) click(best.querySelector("a") || best), await idle();
  else await close(widget, listed);
  return chosenSize > before;
}

/** Chooses the largest page size, so that a list takes fewer pages. Says whether that changed anything. */
api.enlargePages = async () => {
  const [whole, ...others] = findAll(CLICKABLE).filter((one) => one.textContent.length < 60 && WORDS.allResults.test(textOf(one)) && isShown(one));
  if (whole && !others.length && !leadsAway(whole) && !formOf(whole)) return press(whole), true;
  for (const select of findAll("select").filter((one) => !one.disabled && isShown(parentOf(one)) && turnsPages(one))) {
    const best = bestSize([...select.options], (option) => option.label);
    if (best) return best.index !== select.selectedIndex && sizeIn(select.selectedOptions[0]?.label || "") < sizeIn(best.label) && (act(), setSelect(select, [best.value]));
  }
  const openers = findAll(SIZE_OPENER).filter((one) => !one.matches("select, a[href]:not([href^='#'], [href^=javascript])") && one.textContent.length < 200 && one.checkVisibility() && USUAL_SIZES.includes(sizeShownAt(one)));
  const isDeclared = (one) => one.matches(`${COMBOBOX}, [aria-haspopup], input, button`);
  const isPageNumber = (one) => [one.previousElementSibling, parentOf(one).previousElementSibling].some((before) => before && wordsOf(before) === String(sizeShownAt(one) - 1));
  const inPager = openers.filter((one) => !isPageNumber(one) && turnsPages(one));
  const opener = inPager.find(isDeclared) || inPager[0];
  return Boolean(opener) && !(chosenSize && sizeShownAt(opener) >= chosenSize) && enlargeDrawn(opener);
};
