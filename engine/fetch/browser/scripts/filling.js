// Finds a form again from its description, sets its inputs and sends it.

const ownerOf = (control) => (control.form instanceof HTMLFormElement ? control.form : ancestorsOf(control).find((part) => part.localName === "form")) || widgets.get(control)?.form || null;
const formOf = (control) => (panelOf(control)?.joins ? panelOf(control).form : ownerOf(control));
const isInOtherForm = (part, own) => ![null, ...own].includes(part.closest("form"));
const allControls = () => [...findAll(CONTROLS).filter((control) => !ancestorsOf(control).some((part) => widgets.has(part)) && !widgets.has(control)), ...widgets.keys()].filter((control) => control.isConnected);

/** The form, or the loose controls, most like `wanted`: {loose, id, names, twin}. */
function locate(wanted) {
  if (!wanted.names.every((name) => allControls().some((control) => nameOf(control) === name))) findStrips();
  nameControls();
  let best = { score: 0, form: null, controls: [] };
  let twins = 0;
  for (const [form, controls] of Map.groupBy(allControls(), formOf)) {
    const names = new Set(controls.filter((control) => control.type !== "hidden").map(nameOf).filter(Boolean));
    const shared = wanted.names.filter((name) => names.has(name)).length;
    const hasId = Boolean(wanted.id) && form?.getAttribute("id") === wanted.id;
    if (!(wanted.names.length ? shared : hasId) || wanted.loose !== !form) continue;
    const score = (shared && shared / wanted.names.length + shared / names.size) + hasId;
    if (score > best.score) twins = 0;
    if (score > best.score || (score === best.score && ++twins <= wanted.twin)) best = { score, form, controls };
  }
  return best;
}

api.likeness = (wanted) => locate(wanted).score;

const settable = (wanted, name) => locate(wanted).controls.filter((control) => nameOf(control) === name && !/^(submit|image|button|reset)$/.test(widgets.has(control) ? "" : control.type));
/** A hidden twin of a checkbox only carries its fallback. */
const shownIfAny = (named) => (named.some((control) => control.type !== "hidden") ? named.filter((control) => control.type !== "hidden") : named);
const takesText = (control) => isBox(control) || Boolean(widgets.get(control)?.isEditor);
const sameValues = (some, others) => JSON.stringify([...some].filter(Boolean).sort()) === JSON.stringify([...others].filter(Boolean).sort());

function valuesOf(control) {
  const widget = widgets.get(control);
  if (widget?.isStrip) return chosenIn(widget);
  if (widget?.isEditor) return [textOf(control)];
  if (widget) return widget.startsEmpty && !widget.isMute && displayOf(widget) === widget.rest ? [] : [widget.chosen];
  if (control.matches("select")) return [...control.selectedOptions].map((option) => option.value);
  return isBox(control) || control.checked || control.type === "hidden" ? [tickValue(control)] : [];
}

function setSelect(select, values) {
  for (const option of select.options) option.selected = values.includes(option.value);
  announce(select, "input", "change");
  return sameValues(valuesOf(select), values);
}

/** No person can clear a radio button, and a script would not hear of it. */
function setTicks(boxes, values) {
  if (boxes[0].type === "radio" && !boxes.some((box) => values.includes(tickValue(box)))) return false;
  for (const box of boxes) {
    const wanted = values.includes(tickValue(box));
    if (box.checked !== wanted && (wanted || box.type === "checkbox")) box.click();
    box.checked = wanted;
  }
  return values.every((value) => !value || boxes.some((box) => tickValue(box) === value));
}

/** `before` are the items that were on show without it. */
async function suggestionsFor(box, text, before = new Set(itemsOnShow())) {
  typeInto(box, text);
  await idle();
  const items = optionsOnShow(before);
  return { items, exact: items.find((item) => textOf(item).toLowerCase() === text.toLowerCase()) };
}

/** A box that only takes what its suggestions offer drops the text when it is left. */
async function setSuggested(box, text) {
  const before = new Set(itemsOnShow());
  if (!(await suggestionsFor(box, text, before)).items.length) return true;
  box.blur();
  await still(400);
  if (box.value === text) return box.focus({ preventScroll: true }), true; // what it offers may be the results
  const { items, exact = items[0] } = await suggestionsFor(box, text, before);
  if (exact) click(exact);
  return Boolean(exact);
}

/** Another keeps the text, and has the search refused. Gives what it offers, and whether the text was among that. */
api.pickSuggestion = async ([wanted, name]) => {
  const box = settable(wanted, name).find(isBox);
  const text = box?.value;
  if (!text) return null;
  act();
  await suggestionsFor(box, "");
  const { items, exact } = await suggestionsFor(box, text);
  const offered = items.map(textOf);
  if (exact) click(exact), await idle();
  return [offered, Boolean(exact)];
};

async function setBox(box, text) {
  const isPicked = (box.readOnly && !box.getAttribute("name")) || pickedTexts.has(box) || sharers.has(box);
  if (isPicked && (await pickDays(box, text))) return true;
  if (pickedTexts.has(box)) return false; // the page would keep the picked day, whatever the box showed
  const isPicker = isDatePicker(box) && box.type !== "date";
  if (text && !isPicker && box.matches("[role=combobox]")) return setSuggested(box, text);
  typeInto(box, text);
  await Promise.resolve(); // lets a framework take the value, or put its own back
  announce(box, "change");
  if (isPicker) {
    if (!box.getAttribute("name")) key(box, "Enter");
    await still(400);
    box.blur();
    await still(400);
    const isDropped = daysIn(text).some((day) => !box.value.includes(String(day).slice(2, 4)));
    if (isDropped && !isPicked && (await pickDays(box, text))) return true;
  }
  return Boolean(box.value) === Boolean(text);
}

/** Gives "same", "set", "missing" (the form has no such input) or "refused" (it does not hold the values). */
api.set = async ([wanted, name, values]) => {
  const controls = shownIfAny(settable(wanted, name));
  if (!controls.length) return "missing";
  if (sameValues(controls.flatMap(valuesOf), values)) return "same";
  return (await setControls(controls, values)) ? "set" : "refused";
};

async function setControls(controls, values) {
  const [first] = controls;
  act();
  let holds = true;
  if (widgets.get(first)?.isEditor) holds = writeInto(first, values[0] || "");
  else if (widgets.has(first)) holds = await choose(widgets.get(first), values[0] || "");
  else if (first.matches("select")) holds = setSelect(first, values);
  else if (first.type === "hidden") first.value = values[0];
  else if (!isBox(first)) holds = setTicks(controls, values);
  else for (const [index, box] of controls.entries()) holds &&= index >= values.length || (await setBox(box, values[index]));
  return holds;
}

/** The inputs whose values are not yet those wanted. */
api.differing = ([wanted, settings]) => {
  const { controls } = locate(wanted);
  const held = (name) => shownIfAny(controls.filter((control) => nameOf(control) === name)).flatMap(valuesOf);
  return Object.keys(settings).filter((name) => !sameValues(held(name), settings[name]));
};

api.menus = async (wanted) => {
  await refreshWidgets();
  const optionsOf = (control) => widgets.get(control)?.options || [...control.options].filter((option) => !option.matches(":disabled")).map((option) => [option.value, option.label]);
  const menus = locate(wanted).controls.filter((control) => widgets.get(control)?.options || control.matches("select"));
  return Object.fromEntries(menus.map((menu) => [nameOf(menu), optionsOf(menu)]));
};

function saysSearch(element) {
  const caption = captionOf(element);
  const icons = [element, ...element.querySelectorAll("*")].map((part) => `${part.id} ${classesOf(part)} ${part.getAttribute("src") || ""} ${part.getAttribute("onclick") || ""}`);
  if (WORDS.notSearch.test(caption)) return false;
  return caption ? caption.length < 20 && WORDS.search.test(caption) : WORDS.searchIcon.test(icons.join(" ")) && !WORDS.notSearch.test(icons.join(" "));
}

/** Those of the page's forms and loose inputs that have no search button of the usual kind. */
function improvisedButtons() {
  const groups = [...Map.groupBy(allControls().filter(isShown), formOf).values()];
  const lacking = groups.filter((controls) => !controls.some((control) => control.matches("button, [type=submit], [type=image]") && saysSearch(control) && !isOpener(control)));
  const found = lacking.slice(0, 10).map((controls) => improvisedButton(controls.find(isBox) || controls[0]));
  return new Set(found.filter((button) => button && !/PostBack/.test(button.outerHTML)));
}

/** A link, picture or <div> near the inputs that serves as their search button. One within another form is that form's. */
function improvisedButton(anchor) {
  const own = [ownerOf(anchor), formOf(anchor)];
  const serves = (element) => !isInOtherForm(element, own) && !element.matches(`label, ${CONTROLS}`) && !element.querySelector(CONTROLS) && !leadsAway(element) && !isOpener(element) && !ancestorsOf(element).concat(element).some(isSpent) && isClickable(element) && isShown(element) && saysSearch(element);
  for (const around of ancestorsOf(anchor).slice(0, 6)) {
    const found = around.textContent.length < 20000 && findAll("*", around).find(serves);
    if (found) return found;
  }
  return null;
}

function describedButton(controls, { name, value, text, place }) {
  const fits = (control) => /^(submit|image|button)$/.test(control.type) && (control.getAttribute("name") || "") === name && (control.getAttribute("value") || "") === value && flatTextOf(control).replaceAll(" ", "") === text;
  return controls.filter(fits).filter((button) => !isSpent(button) && !isOpener(button))[place];
}

let pressedAt = -Infinity;
// Results that would open in a new window are shown in this one; other windows are not opened.
window.open = (url) => (url && performance.now() - pressedAt < 1000 && location.assign(url), null);

function stayInWindow(element, attribute) {
  const target = element?.getAttribute(attribute) ?? document.querySelector("base[target]")?.target;
  const isFrame = target && [...window.top.length ? findAll("iframe, frame") : []].some((frame) => frame.name === target);
  if (target === "_blank" || (target && !target.startsWith("_") && window === window.top && !isFrame)) element?.setAttribute(attribute, "_self");
}

function press(element) {
  act();
  pressedAt = performance.now();
  stayInWindow(element.closest("a") || formOf(element), "target");
  click(element);
}

/** For a box that listens for the key, where its button did nothing. */
api.enter = ([wanted, typed]) => {
  const box = settable(wanted, typed).find(takesText);
  act();
  if (box) key(box, "Enter", ["keydown", "keypress", "keyup"]);
};

/** Where there is no button and the key does nothing: a picture with no words, right after an input. */
api.pressPicture = (wanted) => {
  const inputs = locate(wanted).controls.filter((control) => wanted.names.includes(nameOf(control)) && isShown(control)).map(boxOf);
  const follows = (box) => inputs.some((input) => box.left > input.right - 2 && box.left < input.right + NARROW && Math.abs(middleOf(box) - middleOf(input)) < SLACK);
  const isBare = (part) => !captionOf(part) && !WORDS.notSearch.test(part.outerHTML) && !WORDS.clear.test(part.outerHTML) && !part.querySelector(CONTROLS);
  const picture = findAll("img, a, span, div, i").findLast((part) => follows(boxOf(part)) && isShown(part) && isClickable(part) && !leadsAway(part) && isBare(part));
  if (picture) press(picture);
};

/** `extras` are parameters that no input carries. */
api.submit = ([wanted, described, typed, extras]) => {
  const { form, controls } = locate(wanted);
  const inputs = controls.filter((control) => wanted.names.includes(nameOf(control)) && control.type !== "hidden");
  const box = inputs.find((control) => nameOf(control) === typed) || inputs.find(takesText);
  if (form) {
    form.setAttribute("novalidate", ""); // as over HTTP, it is the site that says what it refuses
    stayInWindow(form, "target");
    const append = ({ formData }) => extras.forEach(([name, value]) => formData.append(name, value));
    form.addEventListener("formdata", append, { once: true });
  }
  const button = (described && describedButton(controls, described)) || (inputs.length && improvisedButton(box || inputs[0]));
  // A person's click leaves the box, and some widgets take their text only then.
  sentBox = button && box;
  if (button) return inputs.forEach((input) => input.blur()), press(button);
  act();
  pressedAt = performance.now();
  box?.focus({ preventScroll: true });
  // A real Enter would press the form's first button, whatever that does. This one presses none.
  const isLeftAlone = !box || key(box, "Enter", ["keydown", "keypress", "keyup"]);
  if (form && isLeftAlone) HTMLFormElement.prototype.requestSubmit.call(form);
};
