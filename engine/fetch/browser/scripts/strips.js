// Choices that are all on show, as chips, toggles or links with no address. Each row of them is a widget like any menu.
// Tabs, and values with counts, are left to the reader.

const MOST_CHOICES = 60;
const LONGEST_CHOICE = 40;
const STATES = ["aria-checked", "aria-pressed", "aria-selected"];

const partsOf = (item) => [item, ...findAll("*", item)];
const saysChosen = (item) => partsOf(item).some((part) => part.checked || STATES.some((state) => part.getAttribute(state) === "true"));
const isClassed = (item, words) => partsOf(item).some((part) => [...part.classList].some((name) => !name.includes(":") && words.test(name)));

/** By their state, or their classes' names, or else as the one that is dressed unlike all the others. */
function chosenAmong(items) {
  const isStated = items.some((item) => partsOf(item).some((part) => STATES.some((state) => part.hasAttribute(state))));
  const marked = items.filter((item) => (isStated ? saysChosen(item) : isClassed(item, WORDS.currentClass)));
  const dresses = [...Map.groupBy(items, (item) => partsOf(item).map(classesOf).join()).values()].sort((one, other) => one.length - other.length);
  return !marked.length && !isStated && dresses.length === 2 && dresses[0].length === 1 && dresses[1].length > 1 ? dresses[0] : marked;
}

/** A label may stand first among them. */
function choicesIn(holder) {
  const isChoice = (item) => isShown(item) && partsOf(item).slice(0, 3).some(isClickable) && textOf(item) && !/[:：]$/.test(textOf(item));
  return [...holder.children].filter(isChoice);
}

function mayBeStrip(holder) {
  const size = holder.childElementCount;
  if (size < 2 || size > MOST_CHOICES || holder.textContent.length > 3 * size * LONGEST_CHOICE) return false;
  const isElsewhere = holder.closest(`nav, header, footer, [role=navigation], [role=tablist], thead, ${ARIA_GRID}`);
  return !isElsewhere && !holder.querySelector("input, select, textarea, ul, table, [role=tab], [type=submit]");
}

/** Buttons that do things may stand in a row too, so it takes a sign that one of these is to be chosen. */
function stripAt(holder) {
  const items = mayBeStrip(holder) ? choicesIn(holder) : [];
  const captions = items.map(textOf);
  const isValue = (caption) => caption.length <= LONGEST_CHOICE && !WORDS.acts.test(caption) && !/[(（]\s*[\d,]+\s*[)）]$/.test(caption);
  const isCounted = (item) => partsOf(item).some((part) => /^[\d,]+$/.test(textOf(part)) && textOf(part) !== textOf(item));
  if (new Set(captions).size < Math.max(items.length, 2) || !captions.every(isValue) || captions.includes("1") || captions.includes("A")) return null;
  const sends = (part) => leadsAway(part) || (part.form && part.type === "submit") || /PostBack/.test(part.outerHTML);
  const isTab = (part) => WORDS.tabClass.test(classesOf(part));
  if (items.flatMap(partsOf).some(sends) || items.some(isCounted) || [holder, parentOf(holder), ...items].some(isTab) || isInPager(holder, 1)) return null;
  const around = [holder, ...ancestorsOf(holder).slice(0, 2)];
  const written = [holder.firstChild, holder.firstElementChild, ...around.map((part) => part.previousElementSibling)];
  const caption = written.map((node) => fold(node?.textContent)).find((text) => text.length <= LONGEST_LABEL && /\p{L}\s*[:：]$/u.test(text));
  const hasOneChosen = chosenAmong(items).length === 1;
  const isDeclared = items.every((item) => item.matches("[role=radio], [aria-pressed]")) || around.some((part) => WORDS.stripClass.test(classesOf(part)));
  if (!(isDeclared && items.length > 2) && !(hasOneChosen && (caption || WORDS.any.test(captions[0])))) return null;
  const label = ownLabel(holder) || caption?.replace(/\s*[:：]$/, "");
  const options = captions.map((text) => [text, text]);
  return { trigger: holder, root: holder, label, options, startsEmpty: !hasOneChosen, isStrip: true, form: scriptedFormNear(holder) };
}

/** A form with no address sends whatever its script knows of, inside it or not. */
function scriptedFormNear(holder) {
  const forms = ancestorsOf(holder).slice(0, 4).map((around) => findAll("form", around)).find((found) => found.length) || [];
  return forms.length === 1 && !forms[0].hasAttribute("action") && !forms[0].closest("nav, header") ? forms[0] : null;
}

/** A page may draw them anew at any time. Those that recur belong to the records, and hidden fields speak for their own. */
function findStrips() {
  for (const [root, widget] of widgets) if (widget.isStrip && !root.isConnected) widgets.delete(root);
  const isFree = (holder) => ![holder, ...ancestorsOf(holder)].some(isWidget) && !parentOf(holder).querySelector(":scope > [type=hidden]");
  const strips = findAll("body :is(div, span, ul, dl, dd, p, td):has(> * + *)").map(stripAt).filter((strip) => strip && isFree(strip.root));
  const alike = Map.groupBy(strips, (strip) => `${strip.label} ${strip.options}`);
  for (const [strip, ...others] of alike.values()) if (!others.length && widgets.size < MOST_WIDGETS) widgets.set(strip.root, strip);
  const isUnclaimed = (text) => !findAll("input, select").some((control) => ownLabel(control) === text);
  for (const strip of strips) strip.label ??= [nearestText(strip.root)].find(isUnclaimed) || "";
}

const chosenIn = (strip) => (strip.isMute ? [strip.chosen] : chosenAmong(choicesIn(strip.root)).map(textOf));

/** Where several may be chosen, the others are pressed off. */
async function chooseInStrip(strip, value) {
  const pressOn = async (text) => {
    const item = choicesIn(strip.root).find((one) => textOf(one) === text);
    if (item) click(partsOf(item).find((part) => part.matches(CLICKABLE)) || item), await idle();
    return Boolean(item);
  };
  if (value && (strip.isMute || !chosenIn(strip).includes(value)) && !(await pressOn(value))) return false;
  if (!strip.root.isConnected) return true;
  strip.chosen = value;
  strip.isMute ||= Boolean(value) && !chosenIn(strip).includes(value);
  if (strip.isMute) return Boolean(value);
  for (const other of chosenIn(strip)) if (other !== value) await pressOn(other);
  return !strip.root.isConnected || sameValues(chosenIn(strip), [value]);
}
