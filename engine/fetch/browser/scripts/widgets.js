// Menus that a script draws. Each is opened to read its options, and then stands in snapshots as a <select>.

const widgets = new Map(); // the drawn box -> {trigger, label, options, rest, chosen}
const examined = new WeakSet();
const isWidget = (element) => widgets.has(element) || isFacade(element);
const MOST_WIDGETS = 20;
const MOST_WINDOWS = 300;
const TALLEST_MENU = 200; // pixels, while it is closed

/** What a library draws beside a hidden <select> that it keeps in step: the <select> is the one to set. */
function facadeOf(select) {
  if (select.options.length < 2 || isShown(select)) return null;
  const isDrawn = (near) => near && !near.matches(CONTROLS) && WORDS.menuClass.test(classesOf(near)) && isShown(near);
  const beside = select.nextElementSibling;
  const isBeside = beside && (isDrawn(beside) || (beside.matches(COMBOBOX) || beside.querySelector(COMBOBOX)) && isShown(beside));
  return isBeside && !beside.querySelector("select") ? beside : null;
}

const COMBOBOX = "[role=combobox], [aria-haspopup=listbox]";
const isFacade = (element) => element.previousElementSibling?.localName === "select" && facadeOf(element.previousElementSibling) === element;

/** Its list is made only when it is opened. It can be focused, and shows a caption beside an arrow. */
function isClosedMenu(element) {
  const isPlain = !element.querySelector("a, button, input") && !element.closest(`nav, header, ${ROW}`) && element.textContent.length < 60;
  return WORDS.selectClass.test(classesOf(element)) && element.matches(":is([tabindex], :has([tabindex])):has(svg, i)") && isPlain;
}

const arrowIn = (holder) => findAll("*", holder).find((part) => WORDS.arrowClass.test(classesOf(part)));
const DROPDOWN = "[aria-haspopup=true], [aria-haspopup=menu], [data-toggle=dropdown], [data-bs-toggle=dropdown]";

/** Most such buttons offer things to do. One that offers values shows that all are chosen, or names their kind. */
function dropsValues(button) {
  const shown = textOf(button).split(/[:：]\s*/).at(-1);
  const label = `${textOf(button)} ${nearestText(button)}`;
  const isApart = button.closest("nav, header, footer") || parentOf(button).querySelector("input:not([type=hidden])");
  return !isApart && !WORDS.acts.test(label) && (WORDS.any.test(shown) || WORDS.subject.test(label));
}

function looksLikeMenu(element) {
  if (element.matches("select, [list], [type=submit], [aria-haspopup=dialog]") || leadsAway(element) || isDatePicker(element)) return false;
  if (element.offsetHeight > TALLEST_MENU || element.querySelector("form")) return false; // a search dialog has a list too
  if (element.matches(COMBOBOX) || (element.matches(DROPDOWN) && dropsValues(element))) return true;
  const near = [element, ...ancestorsOf(element).slice(0, 3)];
  if (element.matches("input")) {
    return isBox(element) && (element.readOnly || Boolean(arrowIn(parentOf(element)))) && (WORDS.prompts.test(element.placeholder) || near.some((part) => WORDS.menuClass.test(classesOf(part))));
  }
  // With no ARIA to go by: a small box, named as a menu, that holds a hidden list of things that are not links.
  const isNamed = /select|combo|cascad/i.test(classesOf(element));
  const items = hiddenItemsOf(element);
  const holdsValues = () => items.length > 1 && !element.closest(MARGINS) && (WORDS.any.test(wordsOf(items[0])) || WORDS.subject.test(textOf(element)) || WORDS.changes.test(textOf(switcherIn(element) || element)));
  const isMenu = isNamed ? items.length > 1 || isClosedMenu(element) : holdsValues() && !items.some((item) => WORDS.acts.test(wordsOf(item))) && !WORDS.acts.test(textOf(element));
  return isMenu && !element.querySelector(`${COMBOBOX}, ${DROPDOWN}, select${isNamed ? "" : ", input"}`) && element.offsetHeight < 70;
}

const switcherIn = (element) => findAll("a, span, button", element).find((part) => WORDS.changes.test(textOf(part)) && isShown(part));

/** None if any is shown, or is a link. */
function hiddenItemsOf(element) {
  const listed = [...element.querySelectorAll("li, dd, [data-value]")];
  const items = listed.length ? listed : largestFamily([...element.querySelectorAll("a")]);
  return items.some((item) => isShown(item) || item.querySelector("form, button") || leadsAway(item.querySelector("a") || item)) ? [] : items;
}

/** The elements that show a caption beside a hidden list. */
const captionedLists = () => findAll(":is(ul, dl, div):has(> :is(li, dd, a) + *)").filter((list) => !list.checkVisibility({ visibilityProperty: true })).map((list) => ancestorsOf(list).find(isShown)).filter((around) => around && textOf(around).length < 40);

function drawnBoxOf(trigger) {
  const hasEdge = (element) => {
    const style = getComputedStyle(element);
    return parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== "none";
  };
  const isClipped = (element) => boxOf(parentOf(element)).width === 1; // it is there for screen readers
  const holdsOthers = (element) => findAll("input:not([type=hidden]), select, label", element).some((other) => !isWithin(other, trigger) && isShown(other));
  for (const element of [trigger, ...ancestorsOf(trigger).slice(0, 4)]) {
    if (element.offsetHeight > 90 || holdsOthers(element)) break;
    if (hasEdge(element) && !isClipped(element)) return element;
  }
  return trigger;
}

const boxIn = (widget) => [widget.trigger, ...findAll("input", widget.root)].find(isBox);
const isDisabled = (widget) => widget.trigger.matches(":disabled, [aria-disabled=true]");
const displayOf = (widget) => fold(`${textOf(widget.root)} ${boxIn(widget)?.value || ""}`);

const ITEM = "[role=option], [role^=menuitem], li, dd, [data-value]";

function itemsOnShow() {
  const isItem = (element) => element.matches(ITEM) || WORDS.optionClass.test(classesOf(element));
  return findAll(`${ITEM}, :is(div, a, button)[class]`).filter((element) => isItem(element) && isShown(element));
}

/** The options of the menu that has opened since `before` was taken. */
function optionsOnShow(before) {
  const fresh = itemsOnShow().filter((item) => !before.has(item) && textOf(item));
  const declared = fresh.filter((item) => item.matches("[role=option]") && item.getBoundingClientRect().height > 8);
  const listed = fresh.filter((item) => item.matches("li, dd, [data-value]"));
  const items = [declared, listed].find((kind) => kind.length) || largestFamily(fresh);
  // A class such as "disabled:opacity-50" only says how it would look.
  const isDisabled = (item) => item.matches("[aria-disabled=true]") || [...item.classList].some((name) => /^[^:]*disabled[^:]*$/.test(name));
  const isOption = (item) => !isDisabled(item) && !leadsAway(item.querySelector("a") || item);
  return items.filter((item) => isOption(item) && !WORDS.busyText.test(textOf(item)));
}

function largestFamily(items) {
  const families = [...Map.groupBy(items, parentOf).values()];
  return families.reduce((best, family) => (family.length > best.length ? family : best), []);
}

async function idle(limit = 10000) {
  const start = performance.now();
  const before = new Set([...requests].filter((request) => request.seen));
  const isLoading = () => [...requests].some((request) => !before.has(request));
  do await still(400);
  while (isLoading() && performance.now() - start < limit);
  for (const request of requests) request.seen = true;
}

/** Gives the function that lists the open menu's options. */
async function open(widget) {
  const before = new Set(itemsOnShow());
  const hidden = hiddenItemsOf(widget.trigger);
  const listed = (skipped = []) => [optionsOnShow(new Set([...before, ...skipped])), hidden.filter(isShown)].find((items) => items.length) || [];
  const keyed = boxIn(widget) || widget.trigger;
  const ways = [() => click(switcherIn(widget.trigger) || widget.trigger), () => key(keyed, "ArrowDown"), () => click(arrowIn(widget.root) || widget.root)];
  act();
  keyed.focus({ preventScroll: true });
  for (const way of ways) {
    way();
    await idle();
    if (listed().length || widget.trigger.matches("[aria-expanded=true]")) break;
  }
  // A style sheet opens it under a real mouse, but its items hear a click all the same.
  return listed().length || hidden.length < 2 ? listed : () => hidden;
}

async function close(widget, listed) {
  const keyed = boxIn(widget) || widget.trigger;
  const outside = document.createElement("span");
  const ways = [
    () => key(document.activeElement === document.body ? keyed : document.activeElement, "Escape"),
    () => keyed.blur(),
    () => click(document.body.appendChild(outside)),
    () => pressInPopUp(widget, listed, WORDS.cancels),
    () => click(switcherIn(widget.trigger) || widget.trigger),
  ];
  for (const way of ways) {
    if (!listed().some(isShown)) break;
    way();
    outside.remove();
    await still(1000);
  }
  keyed.blur();
}

/** Yields the options window by window, since a long list draws only those in view. */
async function* windowsOf(listed) {
  const clips = (part) => part.scrollHeight > part.clientHeight + 4 && getComputedStyle(part).overflowY !== "visible";
  const scroller = listed().flatMap((item, index) => (index ? [] : ancestorsOf(item).slice(0, 5))).find((part) => clips(part) && !part.matches("body, html"));
  const scrollTo = async (top) => {
    const before = scroller.scrollTop;
    scroller.scrollTo({ top, behavior: "instant" });
    if (scroller.scrollTop === before) return false;
    announce(scroller, "scroll");
    await idle();
    return true;
  };
  if (scroller?.scrollTop) await scrollTo(0);
  for (let count = 0; count < MOST_WINDOWS; count += 1) {
    const items = listed();
    yield items;
    if (!scroller) return;
    const lowest = Math.max(...items.map((item) => item.getBoundingClientRect().top)) - scroller.getBoundingClientRect().top;
    if (!(await scrollTo(scroller.scrollTop + Math.max(lowest, scroller.clientHeight / 2)))) return;
  }
}

const valueOf = (item) => item.getAttribute("data-value") ?? item.getAttribute("lay-value") ?? textOf(item);

async function readOptions(widget) {
  const listed = await open(widget);
  const options = new Map();
  widget.items = listed();
  for await (const items of windowsOf(listed)) {
    for (const item of items) options.set(valueOf(item), textOf(item));
  }
  const paths = cascades(widget) && widget.items.some(branches) && (await allPaths(listed));
  await close(widget, listed);
  Object.assign(widget, { options: paths ? paths.map((path) => [path, path]) : [...options], hasPaths: Boolean(paths) });
}

/** A keyword box may offer suggestions too, but it keeps what is typed, where a menu with no arrow drops it. */
async function keepsText(box) {
  if (box.readOnly || box.disabled) return false;
  const before = box.value;
  typeInto(box, "zq");
  await idle();
  box.blur();
  await idle();
  const keeps = box.value === "zq";
  if (keeps) typeInto(box, before);
  box.blur();
  return keeps;
}

function captionOfMenu(trigger, root) {
  const box = boxIn({ trigger, root });
  return ownLabel(trigger) || (box && ownLabel(box)) || nearestText(root);
}

async function examine(trigger) {
  const root = drawnBoxOf(trigger);
  const widget = { trigger, root, options: [], chosen: "" };
  const box = boxIn(widget);
  widget.rest = displayOf(widget);
  widget.label = widget.caption = captionOfMenu(trigger, root);
  if (!isDisabled(widget)) await readOptions(widget);
  const isTyped = box && !box.readOnly && !box.disabled;
  const hasArrow = arrowIn(root) && !WORDS.opensSearch.test(`${widget.label} ${box?.placeholder}`);
  if (isTyped && (!widget.options.length || (!hasArrow && (await keepsText(box))))) return;
  if (!trigger.matches(COMBOBOX) && !widget.options.length && !isDisabled(widget) && !box) return;
  if (!trigger.matches(COMBOBOX) && trigger.matches(DROPDOWN) && widget.options.some(([, label]) => WORDS.acts.test(label))) return;
  const pieces = [widget.rest, ...widget.rest.split(/[:：]\s*|\s*\[/).map(fold)]; // as in "Town: Wick [change]"
  const held = pieces.map((piece) => widget.options.find(([, label]) => label === piece)).find(Boolean);
  Object.assign(widget, { chosen: held?.[0] ?? "", startsEmpty: !held });
  widget.label ||= box?.placeholder || (widget.startsEmpty ? widget.rest : "");
  widgets.set(root, widget);
}

/** A menu that has been drawn anew, as a dialog's are each time, is still the one that was read. */
function recognize(trigger) {
  const root = drawnBoxOf(trigger);
  const known = [...widgets.values()].find((widget) => !widget.isStrip && !widget.root.isConnected && widget.caption === captionOfMenu(trigger, root));
  if (!known) return false;
  givenNames.set(root, nameOf(known.root));
  widgets.delete(known.root);
  return widgets.set(root, Object.assign(known, { trigger, root }));
}

/** An editable element stands as a box. It has to say that it searches, since most take a comment or a message. */
function findEditors() {
  for (const root of findAll("[contenteditable]").filter((one) => one.isContentEditable && isShown(one) && !widgets.has(one))) {
    const hint = ["aria-placeholder", "data-placeholder", "placeholder"].map((name) => root.getAttribute(name)).find(Boolean);
    const label = ownLabel(root) || hint || nearestText(root);
    if (root.closest("[role=searchbox], [role=search], search") || WORDS.opensSearch.test(`${label} ${hint}`)) widgets.set(root, { trigger: root, root, label, isEditor: true });
  }
}

async function findWidgets() {
  findEditors();
  const isCovered = (element) => [element, ...ancestorsOf(element)].some(isWidget);
  const marked = findAll(`${COMBOBOX}, ${DROPDOWN}, input[readonly], [class*=elect], [class*=ascad], [class*=ombo], [class*=ombo] > input`);
  const candidates = [...new Set([...marked, ...captionedLists()])].filter((part) => looksLikeMenu(part) && !turnsPages(part) && !belongsToRow(part, []));
  for (const trigger of candidates.slice(0, MOST_WIDGETS)) {
    if (examined.has(trigger) || isCovered(trigger) || !isShown(drawnBoxOf(trigger))) continue;
    examined.add(trigger);
    if (!recognize(trigger)) await examine(trigger);
  }
}

/** Reads again the menus that had nothing to offer at first, since they wait for a parent. */
async function refreshWidgets() {
  for (const widget of widgets.values()) {
    widget.waits ||= widget.options?.length === 0;
    if (widget.waits && !isDisabled(widget) && displayOf(widget) === widget.rest) await readOptions(widget);
  }
}

async function clear(widget) {
  const isClearer = (part) => WORDS.clear.test(`${part.getAttribute("aria-label")} ${part.getAttribute("title")} ${classesOf(part)}`);
  const around = findAll(`${COMBOBOX}, input`, parentOf(widget.root)).every((part) => isWithin(part, widget.root)) ? parentOf(widget.root) : widget.root;
  const clearer = findAll("*", around).find((part) => isClearer(part) && !isWithin(widget.trigger, part) && !textOf(part).match(/\p{L}{2}/u));
  const ways = [() => clearer && click(clearer), () => key(boxIn(widget) || widget.trigger, "Backspace")];
  for (const way of ways) {
    if (displayOf(widget) === widget.rest) break;
    way();
    await idle();
  }
  boxIn(widget)?.blur();
  await still(400);
  return displayOf(widget) === widget.rest;
}

async function itemFor(listed, value) {
  for await (const items of windowsOf(listed)) {
    const item = items.find((candidate) => valueOf(candidate) === value);
    if (item) return item;
  }
  return null;
}

const isTicked = (item) => Boolean(item) && (saysChosen(item) || isClassed(item, WORDS.chosenClass));

/** A pop-up that stays open may keep the choice to itself until it is confirmed, and close only when told to. */
async function pressInPopUp(widget, listed, words) {
  const item = listed().find(isShown);
  const popUp = item && ancestorsOf(item).findLast((part) => !isWithin(widget.root, part));
  const button = popUp && buttonOf({ holder: popUp }, words);
  if (button && !button.closest(`${ITEM}, :disabled`)) click(button), await idle();
}

/** A menu that stays open with both values ticked takes several, so the `old` one is pressed off. */
async function pick(widget, value, old) {
  const listed = await open(widget);
  const item = await (widget.hasPaths ? leafFor : itemFor)(listed, value);
  const label = item && textOf(item);
  if (item) click(item), await idle();
  const other = old && old !== value && !widget.hasPaths && isTicked(listed().find((one) => valueOf(one) === value)) && (await itemFor(listed, old));
  if (isTicked(other)) (widget.takesSeveral = true), click(other), await idle();
  await pressInPopUp(widget, listed, WORDS.confirms);
  await close(widget, listed);
  return label;
}

/** Whether the widget now shows `value` and nothing else. */
async function choose(widget, value) {
  if (widget.isStrip) return chooseInStrip(widget, value);
  const labelOf = (wanted) => widget.options.find(([offered]) => offered === wanted)?.[1];
  const old = displayOf(widget) === widget.rest ? "" : labelOf(widget.chosen);
  const before = widget.chosen;
  widget.chosen = value;
  if (labelOf(value) === undefined && !value) return widget.takesSeveral ? (await pick(widget, before)) !== null : !widget.isMute && clear(widget);
  const label = await pick(widget, value, before);
  if (label === null) return false;
  const shown = displayOf(widget);
  widget.isMute = widget.startsEmpty && shown === widget.rest; // it shows its choice where we cannot read it
  const keptBoth = old && old !== label && shown.includes(label) && shown.replace(label, "").includes(old);
  return !keptBoth;
}
