// Labels by layout, and stable names for controls that have none.

const LONGEST_LABEL = 40;

function ownLabel(control) {
  const root = control.getRootNode();
  const ids = (control.getAttribute("aria-labelledby") || "").split(/\s+/);
  const named = ids.map((id) => root.getElementById?.(id)).find((label) => label && !isWithin(label, control));
  const label = named || control.labels?.[0];
  const words = label && [...label.childNodes].filter((node) => !node.contains(control)).map((node) => node.textContent);
  return fold(control.getAttribute("aria-label")) || fold(words?.join(" "));
}

function* textsIn(node, skip) {
  for (const child of childrenOf(node)) {
    if (child.nodeType === Node.TEXT_NODE) yield child;
    else if (child.nodeType === Node.ELEMENT_NODE && !skip(child)) yield* textsIn(child, skip);
  }
}

function boxOfText(text) {
  const range = document.createRange();
  range.selectNode(text);
  return range.getBoundingClientRect();
}

/** How far a text lies from a control; Infinity where it cannot be its label. */
function labelDistance(text, control, isTick) {
  const sameLine = text.bottom > control.top + 2 && text.top < control.bottom - 2;
  if (!text.width) return Infinity;
  if (sameLine && text.right <= control.left + 4) return (control.left - text.right) / 4 + (isTick ? 30 : 0);
  if (sameLine && text.left >= control.right - 4) return text.left - control.right + (isTick ? 0 : 70);
  const isAbove = text.bottom <= control.top + 4 && text.left < control.right && text.right > control.left - 20;
  return isAbove ? control.top - text.bottom + 25 : Infinity;
}

function nearestText(control) {
  const box = control.getBoundingClientRect();
  const isTick = control.matches("[type=checkbox], [type=radio]");
  const skip = (element) => element === control || element.matches("select, textarea, button, script, style, h1, h2") || isWidget(element);
  for (const around of ancestorsOf(control).slice(0, 6)) {
    if (around.textContent.length > 20000) break;
    let best = { distance: 90, words: "" };
    for (const text of textsIn(around, skip)) {
      const words = fold(text.data);
      if (words.length > LONGEST_LABEL || !/\p{L}/u.test(words)) continue;
      const distance = labelDistance(boxOfText(text), box, isTick);
      if (distance < best.distance) best = { distance, words };
    }
    if (best.words) return best.words;
  }
  return "";
}

const givenNames = new WeakMap();

/** Generated ids and the control's place may differ at the next load; its wording does not. */
function giveName(control, taken, label = ownLabel(control)) {
  if (!givenNames.has(control)) {
    const host = control.getRootNode().host;
    const id = /^[a-z_-]+$/i.test(control.id) && !host ? control.id : "";
    const words = host?.getAttribute("name") || id || label || control.placeholder || nearestText(control);
    const stem = (words || "").replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^_|_$/g, "").slice(0, 30) || control.type || "menu";
    let name = stem;
    for (let count = 2; taken.has(name); count += 1) name = `${stem}_${count}`;
    givenNames.set(control, name);
  }
  taken.add(givenNames.get(control));
}

const nameOf = (control) => control.getAttribute("name") || givenNames.get(control) || "";

/** A script keeps radio buttons with no name in step by itself. Those that stand together share one. */
function nameRadios(radios, taken) {
  const holderOf = (radio) => ancestorsOf(radio).find((around) => radios.some((other) => other !== radio && isWithin(other, around)));
  for (const [holder, group] of Map.groupBy(radios, holderOf)) {
    const named = group.find((radio) => givenNames.has(radio)) || group[0];
    giveName(named, taken, holder && (ownLabel(holder) || nearestText(holder)));
    for (const radio of group) givenNames.set(radio, givenNames.get(named));
  }
}

/** Nor need they have values. */
const tickValue = (box) => (box.type === "radio" && !box.hasAttribute("value") && (givenNames.has(box) || !box.closest("form[action]")) ? ownLabel(box) || nearestText(box) : box.value);

function nameControls() {
  const controls = findAll("input, select, textarea").filter((control) => !/^(submit|image|button|reset|hidden)$/.test(control.type));
  const taken = new Set([...findAll("[name]:is(input, select, textarea)"), ...controls, ...widgets.keys()].map(nameOf));
  for (const [root, widget] of widgets) giveName(root, taken, widget.label);
  const unnamed = controls.filter((control) => !control.getAttribute("name") && !ancestorsOf(control).some(isWidget));
  nameRadios(unnamed.filter((control) => control.type === "radio" && !control.closest("tr:has(td + td + td)")), taken);
  for (const control of unnamed) giveName(control, taken);
}
