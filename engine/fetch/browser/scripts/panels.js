// Filters that a page draws only on request: in a drawer, a dialog or a fold, under another way to search, or behind
// a "Custom" period. They are opened as the page loads, so that they are read as inputs, and again for each search.

const MOST_PANELS = 8;
const MOST_MODES = 8;
const panels = []; // {opener, holder, names, joins, form}
const pinned = new Set(); // the names of menus that have to stay as they were set
const OPENS = "[aria-haspopup], [aria-expanded], [aria-controls], [data-toggle], [data-bs-toggle], summary";

const panelOf = (element) => panels.find((panel) => isWithin(element, panel.holder));
const isOpener = (element) => panels.some(({ opener }) => isWithin(element, opener) || isWithin(opener, element));
const choicesOnShow = () => (findStrips(), [...new Set([...inputsOnShow(), ...widgets.keys()])].filter((part) => isShown(part) && !turnsPages(part)));

const searchInputs = () => inputsOnShow().filter((input) => !turnsPages(input) && !input.closest(MARGINS));

/** Nobody can guess a licence's number, so a search by name is the way in. */
function isTabByNumber(holder) {
  const isChoice = holder.childElementCount <= MOST_MODES && !holder.closest(ROW) && !WORDS.sorts.test(`${textOf(holder)} ${labelOfStrip(holder, holder.firstElementChild)}`);
  return isChoice && chosenAmong([...holder.children]).some((chosen) => WORDS.byNumber.test(textOf(chosen)));
}

/** One of the groups under a heading such as "Filter by". */
function foldsFilter(button) {
  const holdsFilters = (around) => WORDS.filterHeading.test(textOf(around).slice(0, 20)) || /filter|facet/i.test(`${around.id} ${classesOf(around)} ${around.ariaLabel}`);
  const isFolded = button.matches("[aria-expanded=false]:not([aria-haspopup], [role=combobox]), details:not([open]) > summary") && !WORDS.acts.test(textOf(button));
  return isFolded && ancestorsOf(button).slice(0, 5).some((around) => around.textContent.length < 3000 && !around.querySelector(ROW) && holdsFilters(around));
}

/** A bare "Filter" beside menus is their own button, unless it says that it opens something. */
function opensFilters(button) {
  const caption = captionOf(button).replace(/^[^\p{L}]+|[^\p{L}]+$/gu, "");
  const [isBare, isMode] = [WORDS.filters.test(caption), WORDS.byWords.test(caption)];
  if (!(isBare || isMode || foldsFilter(button) || WORDS.moreFilters.test(caption)) || !isShown(button) || !isClickable(button)) return false;
  const isElsewhere = leadsAway(button) || button.closest(`form[action], form[method], label, footer, [href^='#/'], [aria-expanded=true], details[open] > summary`);
  if (isElsewhere || (button.form && button.type === "submit") || /PostBack/.test(button.outerHTML) || isWidget(button)) return false;
  if (button.closest(ROW) && button.closest("table")?.tHead) return isBare && isHeadRow(button.closest(ROW)) && !searchInputs().length;
  if (isMode && !foldsFilter(button)) return [button, parentOf(button)].some((tab) => isTabByNumber(parentOf(tab)));
  const hasRival = () => findAll(CLICKABLE).some((other) => !isWithin(other, button) && !isWithin(button, other) && isShown(other) && saysSearch(other));
  return !isBare || button.matches(OPENS) || searchInputs().length < 2 || hasRival();
}

/** "Expand" also unfolds a record's text, so it has to stand among inputs. */
function openers() {
  const isAmongInputs = (button) => ancestorsOf(button).slice(0, 4).some((around) => around.textContent.length < 1000 && around.querySelector("input, select"));
  const found = findAll("a, button, summary, span, div, li, [type=button]").filter((one) => one.textContent.length < 60 && opensFilters(one));
  const outer = found.filter((one) => !found.includes(parentOf(one)) || one.matches(CLICKABLE)).filter((one, _, all) => !all.some((other) => other !== one && one.contains(other)));
  return outer.filter((one) => !WORDS.expands.test(captionOf(one)) || isAmongInputs(one));
}

/** Waits for what slides in or out. */
async function slid() {
  await idle();
  const sliding = document.getAnimations().filter((one) => one.effect.getComputedTiming().endTime < 1000);
  await Promise.race([Promise.allSettled(sliding.map((one) => one.finished)), pause(1000)]);
}

/** Presses it, and stays on the page whatever it does. */
async function pressInPlace(button) {
  const stay = (event) => event.destination.sameDocument || event.preventDefault();
  window.navigation?.addEventListener?.("navigate", stay);
  act();
  click(button);
  await slid();
  window.navigation?.removeEventListener?.("navigate", stay);
}

/** Gives the inputs that came into view, and the element that came with them. */
async function unfold(opener) {
  const [before, shown] = [new Set(choicesOnShow()), new Set(findAll("body *").filter((part) => part.childElementCount && isShown(part)))];
  await pressInPlace(opener);
  await findWidgets();
  const fresh = choicesOnShow().filter((input) => !before.has(input));
  const holder = fresh.length ? ancestorsOf(fresh[0]).findLast((part) => isShown(part) && !shown.has(part) && !part.matches("html, body")) || fresh[0] : null;
  return { fresh, holder, kept: [...before].filter(isShown), hasLost: ![...before].every(isShown) };
}

/** A panel may hold several forms. With `form`, the buttons of the others are passed over. */
function buttonOf({ holder }, words, form) {
  const own = [form, holder.parentElement?.closest("form")];
  const fits = (part) => words.test(captionOf(part)) && captionOf(part).length < 30 && !WORDS.notSearch.test(captionOf(part));
  const buttons = findAll("*", holder).filter((part) => isClickable(part) && isShown(part) && !leadsAway(part) && !isBox(part) && !part.closest("label") && fits(part) && !(form && isInOtherForm(part, own)));
  return buttons.findLast((part) => part.matches(CLICKABLE)) || buttons.at(-1);
}

const applierOf = (panel, form) => [WORDS.applies, WORDS.search, WORDS.confirms].map((words) => buttonOf(panel, words, form)).find(Boolean);

async function shut(panel) {
  const closer = buttonOf(panel, WORDS.close);
  const ways = [() => closer && click(closer), () => key(document.activeElement, "Escape"), () => click(panel.opener)];
  for (const way of ways) if (panel.holder.checkVisibility()) way(), await still(1000);
}

/** A builder of conditions, with a column and an operator, is worth less than the inputs that the page has already. */
async function findPanels() {
  for (const opener of openers().filter((one) => !tried.has(one)).slice(0, MOST_PANELS)) {
    if (!opensFilters(opener)) continue; // any longer
    const { fresh, holder, kept, hasLost } = await unfold(opener);
    const panel = { opener, holder, caption: captionOf(opener) };
    if (!holder && (hasLost || opener.matches("[aria-expanded=true]"))) await pressInPlace(opener); // as it was
    if (!holder && !WORDS.filters.test(panel.caption)) panels.push({ ...panel, holder: opener, names: [] }); // it is no search button
    if (!holder) continue;
    if (kept.length && fresh.some((input) => WORDS.operator.test(heldBy(input) || textOf(input)))) {
      await shut(panel);
      continue;
    }
    nameControls();
    // One with a box and a search button of its own is another form. Any other refines the page's.
    const joins = kept.length > 0 && !(fresh.some((input) => isBox(input) && !input.readOnly) && buttonOf(panel, WORDS.searches));
    const names = allControls().filter((control) => isWithin(control, holder)).map(nameOf).filter(Boolean);
    panels.push({ ...panel, names, joins, form: joins ? formOf(kept.findLast((input) => !input.closest(MARGINS)) || kept[0]) : null });
  }
}

/** A page may open with filters in force, and show them as tags. Elsewhere "Clear all" might clear anything. */
async function dropFilters() {
  const isAmongTags = (button) => ancestorsOf(button).slice(0, 3).some((around) => around.textContent.length < 300 && WORDS.inForce.test(around.textContent) && !around.querySelector(ROW));
  const drops = (one) => (WORDS.dropsAll.test(captionOf(one)) && isAmongTags(one)) || (!/\p{L}/u.test(textOf(one)) && WORDS.dropsFilter.test(one.getAttribute("aria-label") || one.title));
  const isFree = (one) => one.textContent.length < 40 && drops(one) && !tried.has(one) && isShown(one) && isClickable(one) && !leadsAway(one) && !one.form;
  for (let count = 0, button; count < MOST_PANELS && (button = findAll("a, button, span").findLast(isFree)); count += 1) {
    tried.add(button);
    await pressInPlace(button);
  }
}

/** Periods such as "Last 30 days" add up to less than everything, and a search by number finds nothing. */
function broaderChoice(options, held, label) {
  const offer = (words) => options.find(([, caption]) => words.test(caption));
  if (offer(WORDS.any) || offer(/^$/) || WORDS.sorts.test(label)) return null;
  if (offer(WORDS.period)) return offer(WORDS.custom);
  return options.length <= MOST_MODES && WORDS.byNumber.test(options.find(([value]) => value === held)?.[1]) ? offer(WORDS.byWords) : null;
}

/** Such a choice brings the boxes that take the search, so the menu itself is no input. */
async function pinBroaderChoices() {
  const menus = allControls().filter((control) => (widgets.has(control) || control.matches("select, [type=radio]")) && !control.closest("form[action]") && !belongsToRow(control, []));
  for (const [name, controls] of Map.groupBy(menus, nameOf)) {
    const [first] = controls;
    const optionsOf = (control) => widgets.get(control)?.options || (control.options ? [...control.options].map((one) => [one.value, one.label]) : [[tickValue(control), ownLabel(control) || nearestText(control)]]);
    const [value] = broaderChoice(controls.flatMap(optionsOf), controls.flatMap(valuesOf)[0], `${name} ${nearestText(first)}`) || [];
    if (value === undefined) continue;
    pinned.add(name);
    await setControls(controls, [value]);
    await idle();
    await findWidgets();
  }
}

const panelsOf = (wanted) => panels.filter((panel) => panel.names.some((name) => wanted.names.includes(name)));
const isOpen = ({ holder }) => isShown(holder) && boxOf(holder).left < innerWidth;

/** Says whether the form has any. */
api.openPanels = async (wanted) => {
  for (const panel of panelsOf(wanted).filter((one) => !isOpen(one))) {
    if (!panel.opener.isConnected) panel.opener = openers().find((one) => captionOf(one).startsWith(panel.caption)) || panel.opener;
    const { holder } = await unfold(panel.opener);
    if (!panel.holder.isConnected) panel.holder = holder || panel.holder;
  }
  return panelsOf(wanted).length > 0;
};

/** Says whether that has sent the search, as it has where a panel holds all the inputs. */
api.applyPanels = async (wanted) => {
  let isSent = false;
  for (const panel of panelsOf(wanted)) {
    const applier = applierOf(panel, panel.joins ? null : locate(wanted).form);
    const layer = [panel.holder, ...findAll("[aria-modal=true], dialog", panel.holder)].some(isModal);
    if (applier) press(applier), await idle();
    else if (layer) await shut(panel);
    isSent ||= Boolean(applier) && wanted.names.every((name) => panel.names.includes(name));
  }
  return isSent;
};
