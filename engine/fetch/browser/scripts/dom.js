// The files of this folder run as one function in every frame, before the page's own scripts.
// What they put on `api` is all that Python calls.

// Older sites define a Map or a Promise of their own.
const { Event, JSON, Map, Node, Promise, Set, URL, WeakMap, WeakSet } = window;

const api = {};
Object.defineProperty(window, "__formdiver", { value: api });

/** Takes and gives JSON text, since Playwright's own conversion breaks where a page has replaced a built-in. */
api.call = async (name, argument) => {
  const result = await api[name](JSON.parse(argument));
  const ownValue = function (key) {
    return this[key]; // as it is before any toJSON that an old library gave to arrays
  };
  return JSON.stringify(result ?? null, ownValue);
};

const nativeTimeout = window.setTimeout.bind(window);
// In a frame that may not run scripts, no timer ever fires, and there is nothing to wait for.
const isInert = matchMedia("(scripting: none)").matches;
const pause = (ms) => new Promise((resume) => (isInert ? resume() : nativeTimeout(resume, ms)));
const fold = (text) => (text || "").replace(/\s+/g, " ").trim();
const classesOf = (element) => element.getAttribute("class") || "";
const flatTextOf = (element) => fold([...textsIn(element, (part) => part.matches("script, style"))].map((text) => text.data).join(""));
const textOf = (element) => fold(element.innerText ?? element.textContent) || (hasShadows && element.querySelector("slot") ? flatTextOf(element) : "");
const parentOf = (node) => node.assignedSlot || node.parentElement || node.parentNode?.host || null;

const CONTROLS = "input, select, textarea, button";
const CLICKABLE = "a, button, input[type=button], input[type=submit], input[type=image], [role=button], [onclick]";
const NOT_TYPED = /^(hidden|checkbox|radio|submit|image|button|reset|file)$/;
const isBox = (element) => element.matches("textarea") || (element.matches("input") && !NOT_TYPED.test(element.type));

function childrenOf(node) {
  if (node.shadowRoot) return node.shadowRoot.childNodes;
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  return assigned.length ? assigned : node.childNodes;
}

let hasShadows = false;

/** Like querySelectorAll, through open shadow roots. */
function findAll(selector, root = document, found = []) {
  if (!hasShadows) return [...root.querySelectorAll(selector)];
  if (root.shadowRoot) findAll(selector, root.shadowRoot, found);
  for (const element of root.querySelectorAll("*")) {
    if (element.matches(selector)) found.push(element);
    if (element.shadowRoot) findAll(selector, element.shadowRoot, found);
  }
  return found;
}

function ancestorsOf(element) {
  const chain = [];
  for (let parent = parentOf(element); parent; parent = parentOf(parent)) chain.push(parent);
  return chain;
}

const isWithin = (element, root) => element === root || ancestorsOf(element).includes(root);

function isShown(element) {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const box = element.getBoundingClientRect();
  return box.width > 1 && box.height > 1 && box.right + scrollX > 0;
}

const isClickable = (element) => element.matches(CLICKABLE) || getComputedStyle(element).cursor === "pointer";

function leadsAway(element) {
  const href = element.closest("a[href]")?.getAttribute("href").trim();
  return Boolean(href) && !/^(#|javascript:)/i.test(href);
}

function captionOf(element) {
  const named = element.getAttribute("aria-label") || element.getAttribute("title") || element.getAttribute("alt");
  return textOf(element) || fold(element.matches("input") ? element.value : "") || fold(named);
}

/** Widgets listen for any one of a click's events, often on an inner element. */
function click(element) {
  const box = element.getBoundingClientRect();
  const at = { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
  const under = element.matches("a, button, input") ? null : element.getRootNode().elementFromPoint(at.clientX, at.clientY);
  const target = under && element.contains(under) ? under : element;
  const init = { bubbles: true, cancelable: true, composed: true, view: window, pointerType: "mouse", ...at };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"]) {
    const Kind = type.startsWith("pointer") ? PointerEvent : MouseEvent;
    target.dispatchEvent(new Kind(type, { ...init, buttons: type.endsWith("down") ? 1 : 0 }));
  }
  if (target.matches("input")) target.click();
  else target.dispatchEvent(new MouseEvent("click", { ...init, detail: 1 }));
}

const KEY_CODES = { Backspace: 8, Enter: 13, Escape: 27, ArrowDown: 40 };

/** Whether the page left the key's default action alone. */
function key(element, name, types = ["keydown", "keyup"]) {
  const keyCode = KEY_CODES[name] || 65;
  const init = { bubbles: true, cancelable: true, composed: true, key: name, code: name, keyCode, which: keyCode };
  const sent = (type) => new KeyboardEvent(type, type === "keypress" ? { ...init, charCode: keyCode } : init);
  return types.map((type) => element.dispatchEvent(sent(type))).every(Boolean);
}

function announce(element, ...types) {
  for (const type of types) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** An editor keeps a model of its own, and hears only of the browser's own editing. */
function writeInto(editor, text) {
  const last = text.slice(-1) || "Backspace";
  editor.focus({ preventScroll: true });
  getSelection().selectAllChildren(editor);
  key(editor, last, ["keydown"]);
  document.execCommand(text ? "insertText" : "delete", false, text);
  key(editor, last, ["keyup"]);
  return Boolean(textOf(editor)) || !text;
}

function typeInto(box, text) {
  const last = text.slice(-1) || "Backspace";
  box.focus({ preventScroll: true });
  key(box, last, ["keydown"]);
  // Frameworks shadow `value` on the element, and would take a change made through it for their own.
  const kind = box.matches("textarea") ? HTMLTextAreaElement : HTMLInputElement;
  Object.getOwnPropertyDescriptor(kind.prototype, "value").set.call(box, text);
  box.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true, inputType: "insertText", data: text }));
  key(box, last, ["keyup"]);
}
