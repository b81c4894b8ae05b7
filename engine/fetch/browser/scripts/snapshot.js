// The page as it is drawn, written as HTML that parses back into the same forms and text.

const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const DROPPED = /^(script|style|noscript|template|noframes|object)$/;
const REFERENCES = /^(id|for|list|aria-labelledby|aria-describedby)$/;
const ADDRESSES = /^(href|src|action|formaction)$/;
const STATE = /^(value|checked|selected|form)$/;
const LAYOUT = /^(id|style|role|tabindex|colspan|rowspan|aria-.*)$/;
const MOST_LABELLED = 200;

let handles = [];
let marksAll = false;
const escaped = (text) => text.replace(/[&<>"\r]/g, (character) => `&#${character.charCodeAt(0)};`);
const tagWith = (tag, attributes) => `<${tag}${Object.entries(attributes).map(([name, value]) => ` ${name}="${escaped(String(value))}"`).join("")}>`;

/** Kept from people, though displayed: a trap for robots, or the box in which a widget stores its value. */
function isOutOfSight(control) {
  if (!isBox(control) && !control.matches("select")) return false;
  return control.matches("[aria-hidden=true]") || control.getBoundingClientRect().right + scrollX < 0;
}

/** A box of a closed pop-up, such as a calendar's year, with no name or wording to be known by. */
const isInnerPart = (box) => isBox(box) && givenNames.has(box) && !box.id && !box.placeholder && !isShown(parentOf(box)) && /^(text|number)(_\d+)?$/.test(nameOf(box));

/** A row's own control shows one of its values. */
function heldBy(control) {
  if (!isShown(control)) return "";
  return control.matches("select") ? [...control.selectedOptions].map((option) => option.label).join(", ") : isBox(control) && control.type !== "password" ? control.value : "";
}

class Snapshot {
  /** `scope` tells this frame's ids and handles from those of the others; `nested` says that it lies in a form. */
  constructor(scope, nested, typed) {
    Object.assign(this, { scope, nested, roots: new Map([[document, scope ? `-${scope}` : ""]]), forms: new Map() });
    Object.assign(this, { out: [], hoisted: [], frames: [], labelled: 0, buttons: improvisedButtons() });
    Object.assign(this, { sheets: new Map(), tabulated: new Set(), grids: findGrids(), groups: groupsAsTabs() });
    this.disclosures = new Disclosures((part) => this.written([part], part));
    this.omitted = new Set([...columnSwitches(), ...[...widgets.values()].flatMap((widget) => widget.items || []).filter((item) => !isShown(item))]);
    for (const echo of [...repeatedToasts(), ...completions(), ...typed.flatMap(pastSearches)]) this.omitted.add(echo);
    for (const panel of panels) this.panel(panel);
  }

  /** Its opener is no search button, and its own buttons count only where it does not refine the page's search. */
  panel(panel) {
    const applier = applierOf(panel);
    this.omitted.add(panel.opener);
    if (applier) (panel.joins ? this.omitted : this.buttons).add(applier);
    for (const button of panel.joins ? findAll("button, [type=button], [type=submit]", panel.holder) : []) if (!isWidget(button)) this.omitted.add(button);
  }

  suffix(element) {
    const root = element.getRootNode();
    if (!this.roots.has(root)) this.roots.set(root, `-${this.scope}-${this.roots.size}`);
    return this.roots.get(root);
  }

  formId(form) {
    const own = form.getAttribute("id");
    if (!this.forms.has(form)) this.forms.set(form, own ? own + this.suffix(form) : `fd-${this.scope}-${this.forms.size}`);
    return this.forms.get(form);
  }

  attributesOf(element, isControl) {
    const attributes = {};
    for (const { name, value } of Reflect.get(Element.prototype, "attributes", element)) {
      if (!/^[\w:.-]+$/.test(name) || (isControl && STATE.test(name))) continue;
      if (REFERENCES.test(name)) attributes[name] = value.replace(/\S+/g, (id) => id + this.suffix(element));
      else if (this.scope && ADDRESSES.test(name) && !value.startsWith("#")) attributes[name] = URL.parse(value, document.baseURI)?.href ?? value;
      else attributes[name] = value;
    }
    return attributes;
  }

  markControl(control, attributes, within) {
    const owner = formOf(control);
    if (owner !== within) attributes.form = owner ? this.formId(owner) : "";
    if (nameOf(control)) attributes.name = nameOf(control);
    if (givenNames.has(control) || (owner && control.form !== owner)) attributes["data-fd-unsent"] = "";
    const drawn = (control.matches("select") && facadeOf(control)) || control;
    if (drawn !== control || (!isBox(control) && [...(control.labels || [])].some(isShown))) {
      for (const name of ["data-fd-hidden", "hidden", "style", "aria-hidden", "tabindex"]) delete attributes[name];
    } else if (isOutOfSight(control)) attributes["data-fd-hidden"] = "";
    else if (givenNames.has(control) && isShown(control)) delete attributes.tabindex; // with no name, it is no trap
    if (!widgets.has(control) && turnsPages(control)) attributes.disabled = "";
    const isLabelled = !("data-fd-hidden" in attributes) && !control.matches("button, [type=submit], [type=button], [type=hidden]");
    const label = isLabelled && ++this.labelled <= MOST_LABELLED && nearestText(drawn);
    if (label) attributes["data-fd-label"] = label;
  }

  markValue(control, attributes) {
    const isLive = control.matches("input") && isBox(control) && control.type !== "password";
    const value = isLive || control.type === "radio" ? tickValue(control) : control.getAttribute("value");
    if (value !== null && control.type !== "password") attributes.value = value;
    if (control.checked || control.selected) attributes[control.checked ? "checked" : "selected"] = "";
    if (control.readOnly && isDatePicker(control)) delete attributes.readonly;
  }

  widget(root, within) {
    const widget = widgets.get(root);
    const attributes = { "aria-label": widget.label, "data-fd-id": this.handle(root) };
    this.markControl(root, attributes, within);
    if (isDisabled(widget)) attributes.disabled = "";
    if (widget.isEditor) return this.out.push(tagWith("input", { ...attributes, type: "search", value: textOf(root) }));
    if (widget.isSwitch) return this.out.push(tagWith("input", { ...attributes, type: "checkbox", ...(isOn(root) && { checked: "" }) }));
    const blank = widget.startsEmpty && !widget.options.some(([value]) => !value) ? [["", ""]] : [];
    const [chosen = ""] = valuesOf(root);
    const option = ([value, label]) => `${tagWith("option", value === chosen ? { value, selected: "" } : { value })}${escaped(label)}</option>`;
    this.out.push(tagWith("select", attributes), ...[...blank, ...widget.options].map(option), "</select>");
    for (const kept of findAll("input[type=hidden]", root)) this.node(kept, within);
  }

  /** The tabs come before the first group. */
  group(group, within) {
    const { run, shown } = this.groups;
    const idOf = (one) => `fd-group-${this.scope}-${run.indexOf(one)}`;
    const tab = (one) => `${tagWith("span", { role: "tab", "aria-selected": one === shown, "aria-controls": idOf(one), "data-fd-id": this.handle(one.heading) })}${escaped(textOf(one.heading))}</span>`;
    if (group === run[0]) this.out.push('<div role="tablist">', ...run.map(tab), "</div>");
    this.omitted.add(group.heading);
    if (group === shown) this.element(group.root, "div", { role: "tabpanel", id: idOf(group) }, within);
    else this.out.push(tagWith("div", { role: "tabpanel", id: idOf(group), hidden: "" }), "</div>");
  }

  handle(element) {
    return `${this.scope}.${handles.push(element) - 1}`;
  }

  /** The HTML of some nodes at `place`, apart from the page's. */
  written(nodes, place) {
    const out = this.out;
    this.out = [];
    for (const node of nodes) this.node(node, formOf(place) ?? (this.nested ? false : null));
    const html = this.out.join("");
    this.out = out;
    return html;
  }

  /** A row's or a cell's attributes and content, for the table that stands for its grid. */
  part(element, hasContent = true) {
    return { attributes: this.looksOf(element), content: hasContent ? this.written(childrenOf(element), element) : "" };
  }

  looksOf(element) {
    return Object.fromEntries(Object.entries(this.attributesOf(element, false)).filter(([name]) => !LAYOUT.test(name)));
  }

  /** Each grid's table takes the place of its first rows, and all its pieces are left out. */
  async tabulate(unrolling) {
    const sheets = [];
    if (unrolling && (await this.disclosures.copyAll())) this.grids = findGrids();
    for (const grid of this.grids) sheets.push(await sheetOf(new Sheet(grid, this.part.bind(this), this.disclosures), unrolling));
    this.grids = sheets.map((sheet, place) => sheet?.grid || this.grids[place]);
    for (const sheet of sheets.filter((one) => one?.lines.length && one.grid.rows.length)) {
      const { rows, lines, headRows, headings, widestRow } = sheet.grid;
      for (const part of [...lines, ...headRows, ...headings]) this.tabulated.add(part);
      const tables = new Set([...rows, ...headRows].filter((row) => row.matches("tr")).map((row) => row.closest("table")));
      for (const table of tables) if (table && rowsIn(table).every((row) => this.tabulated.has(row))) this.tabulated.add(table);
      this.sheets.set((widestRow.matches("tr") && widestRow.closest("table")) || widestRow, sheet);
    }
    for (const canvas of paintedGrids()) {
      this.sheets.set(canvas, await paintedSheetOf(canvas, this.part.bind(this), unrolling));
      this.tabulated.add(canvas);
    }
  }

  sheet(sheet, place) {
    const heading = ({ group, html }) => `${tagWith("th", html.attributes)}${group ? `${escaped(group)} ` : ""}${html.content}</th>`;
    const [table, body] = place.matches("table") ? [place, place.tBodies[0]].map((part) => (part ? this.attributesOf(part, false) : {})) : [{ class: "grid" }, {}];
    const head = sheet.orderedColumns.map(heading).join("");
    this.out.push(`${tagWith("table", sheet.grid.bodies.length > 1 ? { ...table, "data-fd-composed": "" } : table)}<thead><tr>${head}</tr></thead>${tagWith("tbody", body)}${sheet.bodyHtml()}</tbody></table>`);
  }

  flatGrid(holder, style, within) {
    const [cells, width] = [[...holder.children].filter((cell) => cell.checkVisibility()), columnsIn(holder, style)];
    this.out.push("<table data-fd-composed>");
    for (const [place, cell] of cells.entries()) {
      if (place % width === 0) this.out.push(place === width ? "</thead><tbody><tr>" : place ? "<tr>" : "<thead><tr>");
      this.out.push(place < width ? "<th>" : "<td>");
      this.node(cell, within);
    }
    this.out.push("</table>");
  }

  form(form, attributes, within) {
    attributes.id = this.formId(form);
    if (this.scope) attributes.action ||= document.URL;
    // HTML cannot nest forms, so an inner one goes to the end and its controls name it.
    if (within !== null) this.hoisted.push(`${tagWith("form", attributes)}</form>`);
    this.element(form, within === null ? "form" : "div", within === null ? attributes : {}, within ?? form);
  }

  element(element, tag, attributes, within) {
    this.out.push(tagWith(tag, attributes));
    if (VOID.test(tag)) return;
    if (tag === "textarea") this.out.push("\n", escaped(element.value));
    else for (const child of tag === "svg" ? element.querySelectorAll(":scope > title") : childrenOf(element)) this.node(child, within);
    this.out.push(`</${tag}>`, this.disclosures.after(element));
  }

  node(node, within) {
    if (node.nodeType === Node.TEXT_NODE) return this.out.push(escaped(node.data));
    if (node.nodeType !== Node.ELEMENT_NODE || DROPPED.test(node.localName) || isFacade(node)) return;
    const tag = node.localName;
    if (this.sheets.has(node)) this.sheet(this.sheets.get(node), node);
    if (this.tabulated.has(node) || this.disclosures.originals.has(node)) return;
    if ((widgets.has(node) || /^(input|select|textarea)$/.test(tag)) && belongsToRow(node, this.grids)) return this.out.push(escaped(heldBy(node)));
    if (this.omitted.has(node) || isInnerPart(node) || pinned.has(nameOf(node))) return;
    if (widgets.has(node)) return this.widget(node, within);
    const group = this.groups.run.find(({ root }) => root === node);
    if (group) return this.group(group, within);
    if (this.buttons.has(node)) return this.out.push(`<button type="button">${escaped((saysSearch(node) && captionOf(node)) || "Search")}</button>`);
    if (tag === "meta" && node.matches("[charset], [http-equiv=content-type i]")) return;
    if (tag === "slot") return [...childrenOf(node)].forEach((child) => this.node(child, within));
    const isControl = /^(input|select|textarea|button|option)$/.test(tag);
    const attributes = this.attributesOf(node, isControl);
    const style = getComputedStyle(node);
    const isHidden = style.display === "none" || style.visibility === "hidden";
    if (isHidden && node.type !== "hidden" && !/^(head|title|meta|link|base|option|datalist)$/.test(tag)) attributes["data-fd-hidden"] = "";
    if (/^pre/.test(style.whiteSpace) && tag !== "pre" && /\S\s*\n\s*\S/.test(node.textContent)) attributes["data-fd-lines"] = "";
    if (marksAll || (!isHidden && tag !== "option" && (isControl || style.cursor === "pointer" || node.matches(`${CLICKABLE}, li, [role], [tabindex], [class*=next], [class*=more]`)))) {
      attributes["data-fd-id"] = this.handle(node);
    }
    if (/^(a|button)$/.test(tag) && isBareNext(node)) attributes["aria-label"] = "Next page";
    if (tag === "input" && pageAfter(node)) attributes["data-fd-turns"] = "";
    if (isControl) this.markValue(node, attributes);
    if (isControl && tag !== "option") this.markControl(node, attributes, within);
    if (isFlatGrid(node, style)) return this.flatGrid(node, style, within);
    if (tag === "form") return this.form(node, attributes, within);
    if (tag === "iframe" || tag === "frame") return this.frame(node, isHidden, within);
    if (tag !== "body" && tag !== "frameset") return this.element(node, tag, attributes, within);
    this.element(node, this.scope || node !== document.body ? "div" : "body", attributes, within);
  }

  frame(frame, isHidden, within) {
    if (isHidden) return;
    this.out.push(`<!--formdiver:frame ${this.frames.length}-->`);
    this.frames.push({ element: frame, nested: within !== null });
  }
}

let frames = [];

api.snapshot = async ([scope, nested, unrolling, typed]) => {
  const hasFolded = Boolean(unrolling) && (await unfoldGroups());
  handles = [];
  nameControls();
  const snapshot = new Snapshot(scope, nested, typed);
  await snapshot.tabulate(unrolling);
  const top = scope ? document.body : document.documentElement;
  if (top) snapshot.node(top, nested ? false : null);
  frames = snapshot.frames;
  marksAll = false;
  const doctype = scope || document.compatMode === "BackCompat" ? "" : "<!doctype html>";
  const html = doctype + snapshot.out.join("").toWellFormed();
  const unrolled = [...snapshot.sheets.values()].filter((sheet) => sheet.isUnrolled).map((sheet) => sheet.hasRest);
  return { html, unrolled, hasFolded: hasFolded || snapshot.disclosures.areLeft, toasts: [...toasts.keys()], passed: passedToasts(), hoisted: snapshot.hoisted.join(""), frames: frames.map(({ nested }) => nested), encoding: document.characterSet };
};

/** A recipe's step may mean any element, so in the next snapshot each gets a handle. */
api.markEverything = () => void (marksAll = true);

api.setValue = async ([index, value]) => {
  const control = current(handles[index]);
  await setControls([control], [control.matches("[type=checkbox], [type=radio]") ? tickValue(control) : value]);
};

api.frame = (index) => frames[index].element;

/** A page that redraws itself all the time may have put an equal element in its place. */
const current = (element) => (!element || element.isConnected ? element : findAll(element.localName).find((other) => other.isEqualNode(element) && isShown(other)));

/** A pager that is a menu of pages, or a box for a page's number, is moved on by one. */
api.press = (index) => {
  const element = current(handles[index]);
  if (!element) return false;
  const group = groupsAsTabs().run.find(({ heading }) => heading === element);
  if (group) showGroup(group);
  else if (element.matches("select")) act(), setSelect(element, [element.options[element.selectedIndex + 1]?.value ?? element.value]);
  else if (isBox(element)) jumpOn(element);
  else press(element);
  return true;
};
