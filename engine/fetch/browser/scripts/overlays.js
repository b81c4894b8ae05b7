// Cookie notices and announcements that cover the page. Terms are neither accepted nor refused here.

function overlays() {
  const isLayer = (element) =>
    element.matches("dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]") ||
    /fixed|sticky/.test(getComputedStyle(element).position) ||
    /cookie|consent/i.test(`${element.id} ${classesOf(element)}`);
  const holdsSearch = (layer) => findAll("input, select, table", layer).some((part) => isShown(part) && !part.matches("[type=email], [type=checkbox], [type=button], [type=submit]"));
  return findAll("dialog, div, section, aside, footer").filter((element) => isLayer(element) && isShown(element) && !holdsSearch(element));
}

function isModal(layer) {
  const box = layer.getBoundingClientRect();
  return layer.matches(":modal, [aria-modal=true]") || box.width * box.height > 0.8 * innerWidth * innerHeight;
}

function wayOutOf(layer) {
  const sendsForm = (button) => button.form && button.type === "submit" && button.form.getAttribute("method") !== "dialog";
  const buttons = findAll("a, button, input, span, i, [role=button], [onclick]", layer).filter(
    (button) => isShown(button) && isClickable(button) && !leadsAway(button) && !sendsForm(button) && captionOf(button).length < 50,
  );
  const saying = (words) => buttons.find((button) => words.test(captionOf(button)) || words.test(button.getAttribute("aria-label") || ""));
  const text = textOf(layer);
  if (WORDS.bindsToTerms.test(text) || (WORDS.terms.test(text) && !/cookie/i.test(text) && saying(WORDS.accept))) {
    return (/cookie/i.test(text) && saying(WORDS.rejectCookies)) || (!saying(WORDS.accept) && !/知道|got it/i.test(text) && saying(WORDS.close));
  }
  if (WORDS.cookies.test(text)) {
    return saying(WORDS.reject) || saying(WORDS.close) || (isModal(layer) && /cookie/i.test(text) && saying(WORDS.accept));
  }
  // A notice that asks nothing, and has one button, is only being acknowledged.
  const isNotice = !/[?？]|是否/.test(text) && new Set(buttons.map(captionOf)).size === 1 && !layer.querySelector("input:not([type=button]), textarea");
  return (isModal(layer) || layer.matches("dialog, [role=dialog]")) && (saying(WORDS.close) || (isNotice && !WORDS.agrees.test(text) && saying(WORDS.acknowledges)));
}

const tried = new WeakSet();
const inputsBefore = new WeakMap(); // by button that was pressed to open the search: how many were on show

/** Whether it pressed anything. */
function dismissOverlay() {
  const button = overlays().map(wayOutOf).find((found) => found && !tried.has(found));
  if (!button) return false;
  tried.add(button);
  act();
  click(button);
  return true;
}

/** Whether the page has any of these words. Marks the layers that cover it for good, as terms do. */
api.mayAskForConsent = (stems) => {
  const parts = document.body ? [document.body, ...findAll("input[type=button], input[type=submit], input[type=image], button")] : [];
  const text = parts.map(captionOf).join(" ").toLowerCase();
  if (!stems.some((stem) => text.includes(stem))) return false;
  const covers = (layer) => isModal(layer) || (api.showsInputs() && !isReachable(layer));
  for (const layer of overlays()) if (!wayOutOf(layer) && covers(layer)) layer.setAttribute("data-fd-cover", "");
  return true;
};

/** Whether some input outside the layer can be clicked, as it cannot under a backdrop. */
function isReachable(layer) {
  return findAll("input, select").some((input) => {
    const box = input.getBoundingClientRect();
    const top = input.getRootNode().elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    return !layer.contains(input) && isShown(input) && (!top || top === input);
  });
}

const inputsOnShow = () => findAll(`input:not([type=hidden]), select, textarea, [role=searchbox], ${COMBOBOX}`).filter(isShown);
api.showsInputs = () => inputsOnShow().length > 0;

/** One that has opened nothing may be the search's own. */
const isSpent = (button) => tried.has(button) && inputsBefore.get(button) !== inputsOnShow().length;

/** Among other inputs, a search button may be theirs. One that opens something says so, or stands in the page's head. */
function opensSearch(button, isAlone) {
  const captions = [captionOf(button), ...["aria-label", "title", "placeholder"].map((name) => button.getAttribute(name) || "")];
  const names = (caption) => caption.length < 50 && WORDS.opensSearch.test(caption) && !WORDS.notSearch.test(caption);
  const opens = button.matches("input, [aria-haspopup], [aria-expanded=false], [aria-keyshortcuts], :has(kbd), :is(nav, header, [role=banner]) *");
  return (isAlone || opens) && (saysSearch(button) || captions.some(names)) && !WORDS.agrees.test(captionOf(button));
}

/** Where there is no box to type into, presses the button that opens the search. */
function revealSearch() {
  const takesWords = (box) => isBox(box) && !box.readOnly && !box.matches("[type=email], [type=password]") && isShown(box) && !turnsPages(box);
  findEditors();
  if (findAll("input, textarea").some(takesWords) || [...widgets.keys()].some(takesText)) return false;
  const isAlone = inputsOnShow().every(turnsPages);
  const isFree = (button) => (!button.form || button.readOnly) && !tried.has(button) && !leadsAway(button) && isShown(button) && !opensFilters(button);
  const pictures = isAlone ? findAll("[title], [onclick], i, span, svg").filter((one) => !textOf(one) && isClickable(one)) : [];
  const button = [...findAll("button, a, [role=button], input[readonly]"), ...pictures].find((one) => isFree(one) && opensSearch(one, isAlone));
  if (button) tried.add(button), inputsBefore.set(button, inputsOnShow().length), act(), button.focus({ preventScroll: true }), click(button);
  return Boolean(button);
}

/** Whether it pressed anything, and so has to be called again. */
api.prepare = async (isEntered) => {
  if (!isEntered && (dismissOverlay() || revealSearch())) return true;
  if (!isEntered) await dropFilters(), await tryTabs();
  await findWidgets();
  if (!isEntered) await findPanels();
  findStrips();
  await unfoldStrips();
  nameControls();
  await pinBroaderChoices();
  nameControls();
  isBlank = false;
  toasts.clear();
  return false;
};
