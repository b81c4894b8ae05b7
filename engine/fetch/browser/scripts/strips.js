// Choices that are all on show, as chips, toggles, links with no address or a tree. Each row of them is a widget like
// any menu, and a switch is one with a single choice.
// Tabs, and values with counts, are left to the reader, unless they turn out to be values of one column.

const MOST_CHOICES = 60;
const LONGEST_CHOICE = 40;
const SWITCH = ":is([role=switch], [role=checkbox], [class*=check], [class*=switch]):not(input, label)";
const HOLDER = "[role=tree], body :is(div, span, ul, dl, dd, p, td):has(> * + *)";
const TREE_NODE = "[role=treeitem]";
const MARGINS = "nav, header, footer, [role=navigation]";
const STATES = ["aria-checked", "aria-pressed", "aria-selected"];

const partsOf = (item) => [item, ...findAll("*", item)];
const saysChosen = (item) => partsOf(item).some((part) => part.checked || STATES.some((state) => part.getAttribute(state) === "true"));
const isClassed = (item, words) => partsOf(item).some((part) => [...part.classList].some((name) => !name.includes(":") && words.test(name)));

const isOn = (toggle) => saysChosen(toggle) || (!toggle.hasAttribute("aria-checked") && isClassed(toggle, WORDS.currentClass));
const COUNT = /\s*[(（]\s*[\d,]+\s*[)）]$/;

/** Less its count, which changes with the search. */
function choiceOf(item) {
  const pieces = [...textsIn(item, (part) => !part.checkVisibility())].map((text) => fold(text.data)).filter(Boolean);
  const words = pieces.filter((piece) => !/^[(（]?[\d,]+\+?[)）]?$/.test(piece));
  return (words.length && words.length < pieces.length ? words.join(" ") : textOf(item)).replace(COUNT, "");
}

/** By their state, or their classes' names, or else as the one that is dressed unlike all the others. */
function chosenAmong(items) {
  const isStated = items.some((item) => partsOf(item).some((part) => STATES.some((state) => part.hasAttribute(state))));
  const marked = items.filter((item) => (isStated ? saysChosen(item) : isClassed(item, WORDS.currentClass)));
  const dresses = [...Map.groupBy(items, (item) => partsOf(item).map(classesOf).join()).values()].sort((one, other) => one.length - other.length);
  return !marked.length && !isStated && dresses.length === 2 && dresses[0].length === 1 && dresses[1].length > 1 ? dresses[0] : marked;
}

/** A label may stand first among them. */
function choicesIn(holder) {
  const isChoice = (item) => isShown(item) && partsOf(item).slice(0, 3).some(isClickable) && textOf(item) && !/[:：]$/.test(textOf(item)) && !WORDS.folds.test(textOf(item));
  const nodes = holder.matches("[role=tree]") && findAll(TREE_NODE, holder).map((node) => (node.querySelector(TREE_NODE) ? node.firstElementChild : node));
  return (nodes || [...holder.children]).filter(isChoice);
}

function mayBeStrip(holder) {
  const isTree = holder.matches("[role=tree]");
  const size = isTree ? findAll(TREE_NODE, holder).length : holder.childElementCount;
  if (size < 2 || size > MOST_CHOICES || holder.textContent.length > 3 * size * LONGEST_CHOICE) return false;
  const isElsewhere = holder.closest(`${MARGINS}, thead, ${ARIA_GRID}`);
  return !isElsewhere && !holder.querySelector("input, select, textarea, table, [type=submit]") && (isTree || !holder.querySelector("ul"));
}

/** It ends in a colon, or stands to their left in no larger type. */
function labelOfStrip(holder, first) {
  const around = [holder, ...ancestorsOf(holder).slice(0, 2)].map((part) => part.previousElementSibling);
  const size = (part) => parseFloat(getComputedStyle(part).fontSize);
  const leads = (part) => part.nodeType === Node.ELEMENT_NODE && !partsOf(part).some((one) => isClickable(one) || one.matches(CONTROLS)) && size(part) <= size(first) + 2 && labelDistance(boxOf(part), boxOf(first)) < 15;
  const isLabel = (node) => node && /^(?=.*\p{L})\D{2,24}$/u.test(fold(node.textContent)) && (/[:：]\s*$/.test(node.textContent) || leads(node));
  return fold([holder.firstChild, holder.firstElementChild, ...around].find(isLabel)?.textContent).replace(/\s*[:：]$/, "") || undefined;
}

const areYears = (captions) => captions.every((caption) => /^(19|20)\d\d/.test(caption));

/** Orders, layouts, menus and commands are drawn alike. Values are named as such, or the records show them. */
function areValues(holder, label, captions) {
  if (WORDS.any.test(captions[0]) || WORDS.subject.test(label) || areYears(captions) || WORDS.period.test(captions[0])) return true;
  return areShownByRecords(holder, captions);
}

function areShownByRecords(holder, captions) {
  const texts = textsIn(document.body, (part) => part === holder || part.matches("script, a, button"));
  return [...texts].filter((node) => captions.includes(fold(node.data)) && !parentOf(node).matches(CLICKABLE)).length > 3;
}

let isBlank = true; // nothing has been searched for yet
const tabsTaken = new Set();

/** Tabs of one list, as against those with a list each. The reader has to see any that came after the form was read. */
function filtersByTabs(holder, items, captions) {
  const [chosen, ...others] = chosenAmong(items).map(choiceOf);
  const isCounted = items.some((item) => choiceOf(item) !== textOf(item));
  const hasPanels = findAll("[aria-controls]", holder).filter((tab) => document.getElementById(tab.getAttribute("aria-controls"))?.querySelector(ROW)).length > 1;
  const isFilter = () => !(isCounted && WORDS.any.test(chosen)) && !hasPanels && (areYears(captions) || areShownByRecords(holder, captions));
  if (isBlank && chosen && !others.length && isFilter()) tabsTaken.add(captions.join());
  return tabsTaken.has(captions.join());
}

/** Buttons that do things may stand in a row too, so it takes a sign that one of these is to be chosen. */
function stripAt(holder, areTabsTaken = filtersByTabs) {
  const items = mayBeStrip(holder) ? choicesIn(holder) : [];
  const captions = items.map(choiceOf);
  const isValue = (caption) => caption.length <= LONGEST_CHOICE && !WORDS.acts.test(caption);
  if (new Set(captions).size < Math.max(items.length, 2) || !captions.every(isValue) || captions.includes("1") || captions.includes("A")) return null;
  const sends = (part) => leadsAway(part) || (part.form && part.type === "submit") || /PostBack/.test(part.outerHTML);
  const isTab = (part) => WORDS.tabClass.test(classesOf(part)) || part.closest("[role=tablist]") || part.matches("[role=tab]");
  if (items.flatMap(partsOf).some(sends) || isInPager(holder, 1)) return null;
  const areTabs = items.some((item) => choiceOf(item) !== textOf(item)) || [holder, parentOf(holder), ...items].some(isTab);
  if (areTabs && !areTabsTaken(holder, items, captions)) return null;
  const around = [holder, ...ancestorsOf(holder).slice(0, 2)];
  const [label, hasOneChosen] = [ownLabel(holder) || labelOfStrip(holder, items[0]), chosenAmong(items).length === 1];
  const isDeclared = items.every((item) => item.matches(`[role=radio], [aria-pressed], ${TREE_NODE}`)) || around.some((part) => WORDS.stripClass.test(classesOf(part)));
  const isUnticked = isBlank && !chosenAmong(items).length && items.every((item) => item.matches("[role=checkbox], [role=option]"));
  if (!(hasOneChosen || isDeclared || isUnticked) || (WORDS.acts.test(label) && !WORDS.search.test(label)) || !(areTabs || areValues(holder, label || "", captions))) return null;
  const options = captions.map((text) => [text, text]);
  return { trigger: holder, root: holder, label, options, startsEmpty: !hasOneChosen, isStrip: true, areTabs, form: scriptedFormNear(holder) };
}

/** A drawn switch may as well change a setting, so its label has to say that it filters. */
function switchAt(root) {
  const isMarked = root.hasAttribute("role") || (WORDS.tickClass.test(classesOf(root)) && !root.querySelector("[role]") && root.textContent.length < 2 * LONGEST_CHOICE && isClickable(root));
  if (!isMarked) return null;
  const label = [ownLabel(root), nearestText(root), textOf(root)].find((text) => WORDS.narrows.test(text));
  const isFree = isShown(root) && !root.closest(`${MARGINS}, ${ROW}, [aria-disabled=true]`) && !parentOf(root).querySelector("[type=checkbox], [type=radio]");
  return isFree && label ? { trigger: root, root, label, options: [], isStrip: true, isSwitch: true, form: scriptedFormNear(root) } : null;
}

/** A form with no address sends whatever its script knows of, inside it or not. */
function scriptedFormNear(holder) {
  const forms = ancestorsOf(holder).slice(0, 4).map((around) => findAll("form", around)).find((found) => found.length) || [];
  return forms.length === 1 && !forms[0].hasAttribute("action") && !forms[0].closest("nav, header") ? forms[0] : null;
}

/** The form's analysis can set such a field without a browser. */
function setsHiddenField({ root }) {
  const written = partsOf(root).flatMap((part) => [...part.attributes].filter(({ name }) => /^(data-|onclick|href)/.test(name)));
  const words = new Set(written.flatMap(({ value }) => value.split(/['"(),;= ]/)));
  return findAll("form [type=hidden]").some((field) => field.parentElement === parentOf(root) || (field.value && words.has(field.value)));
}

/**
 * Tabs that come before the inputs may be a site's sections, or part one list. They do that if the next tab brings
 * other rows under the same headings, and leaves the inputs and the route as they are.
 */
async function tryTabs() {
  const inputs = searchInputs();
  const isBefore = (holder) => inputs.every((input) => holder.compareDocumentPosition(input) === Node.DOCUMENT_POSITION_FOLLOWING);
  const isOpenQuestion = (holder, items, captions) => isBefore(holder) && !filtersByTabs(holder, items, captions) && chosenAmong(items).length === 1 && !captions.some((caption) => WORDS.any.test(caption) || WORDS.byWords.test(caption));
  const strips = inputs.length && activity.sent ? findAll(HOLDER).map((holder) => stripAt(holder, isOpenQuestion)) : [];
  const frame = () => `${location.pathname} ${location.hash.split("?")[0]} ${findAll(HEAD_CELL).map(wordsOf)}`;
  for (const strip of strips.filter((one) => one?.areTabs).slice(0, 2)) {
    const [[chosen], before, text, sent] = [chosenIn(strip), frame(), wordsOf(document.body), activity.sent];
    const [other] = strip.options.find(([value]) => value !== chosen);
    if (strip.options.some(([caption]) => WORDS.account.test(caption)) || !(await pressChoice(strip, other, pressInPlace))) continue;
    const isSameList = frame() === before && inputs.every(isShown) && activity.sent > sent && wordsOf(document.body) !== text;
    if (isSameList) tabsTaken.add(strip.options.map(([value]) => value).join());
    if (!(await pressChoice(strip, chosen, pressInPlace)) && frame() !== before) history.back();
  }
}

/** A long row shows its first values, and the others on request. */
async function unfoldStrips() {
  for (const { root } of [...widgets.values()].filter((widget) => widget.isStrip && !widget.isSwitch)) {
    const offersMore = (part) => WORDS.moreValues.test(textOf(part)) && !WORDS.any.test(textOf(part)) && isClickable(part) && isShown(part) && !leadsAway(part);
    const more = [root.lastElementChild, root.nextElementSibling].filter(Boolean).flatMap(partsOf).find(offersMore);
    if (more) await pressInPlace(more), widgets.delete(root);
  }
  findStrips();
}

/** A page may draw them anew at any time. Those that recur belong to the records. */
function findStrips() {
  for (const [root, widget] of widgets) if (widget.isStrip && !root.isConnected) widgets.delete(root);
  const isFree = (strip) => strip && ![strip.root, ...ancestorsOf(strip.root)].some(isWidget) && !setsHiddenField(strip);
  const strips = [...findAll(HOLDER).map((holder) => stripAt(holder)), ...findAll(SWITCH).map(switchAt)].filter(isFree);
  const alike = Map.groupBy(strips, (strip) => `${strip.label} ${strip.options}`);
  for (const [strip, ...others] of alike.values()) if (!others.length && widgets.size < MOST_WIDGETS && !ancestorsOf(strip.root).some(isWidget)) widgets.set(strip.root, strip);
  const isUnclaimed = (text) => !findAll("input, select").some((control) => ownLabel(control) === text);
  for (const strip of strips) strip.label ??= [nearestText(strip.root)].find(isUnclaimed) || "";
}

function chosenIn(strip) {
  if (strip.isSwitch) return isOn(strip.root) ? ["on"] : [];
  return strip.isMute ? [strip.chosen] : chosenAmong(choicesIn(strip.root)).map(choiceOf);
}

async function pressChoice(strip, text, press = (item) => (click(item), idle())) {
  const item = strip.isSwitch ? strip.root : choicesIn(strip.root).find((one) => choiceOf(one) === text);
  if (item) await press(partsOf(item).find((part) => part.matches(CLICKABLE)) || item);
  return Boolean(item);
}

/** Where several may be chosen, the others are pressed off. */
async function chooseInStrip(strip, value) {
  if (value && (strip.isMute || !chosenIn(strip).includes(value)) && !(await pressChoice(strip, value))) return false;
  if (!strip.root.isConnected) return true;
  strip.chosen = value;
  strip.isMute ||= Boolean(value) && !chosenIn(strip).includes(value);
  if (strip.isMute) return Boolean(value);
  for (const other of chosenIn(strip)) if (other !== value) await pressChoice(strip, other);
  return !strip.root.isConnected || sameValues(chosenIn(strip), [value]);
}
