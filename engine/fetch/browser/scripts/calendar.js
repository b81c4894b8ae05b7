// Date pickers whose box cannot be typed into.

const PICKING_MS = 60000;
const PICKED_DAYS = [15000101, 25000101]; // a page may list each day of a period, so a farther end is refused for a nearer
const FEW_TURNS = 60; // that take less time than looking for a sheet of years
const MOST_TURNS_AT_ONCE = 240;
const DATE = /\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}|[a-z]{3,} \d{1,2}(st|nd|rd|th)?,? \d{4}|\d{1,2} [a-z]{3,},? \d{4}|\d{1,2}\/\d{1,2}\/\d{4}/gi;
const pickedTexts = new WeakMap(); // by box: what it was last asked to hold
const sharers = new WeakSet(); // boxes whose calendar takes both ends of a period at once

function isDatePicker(box) {
  const parts = [box, ...ancestorsOf(box).slice(0, 2)].map(classesOf);
  const hints = [...parts, box.id, box.name, box.placeholder, box.getAttribute("onclick"), box.getAttribute("onfocus")];
  return isBox(box) && WORDS.dateHint.test(hints.join(" "));
}

/** Each as the number yyyymmdd. */
function daysIn(text) {
  const dateOf = (written) => new Date(written.replace(/^(\d{4})\D(\d+)\D/, "$1/$2/").replace(/(\d)(st|nd|rd|th)/, "$1"));
  const dates = (text.match(DATE) || []).map(dateOf);
  return dates.map((date) => date.getFullYear() * 10000 + (date.getMonth() + 1) * 100 + date.getDate()).filter(Boolean);
}

const monthsOf = (day) => Math.trunc(day / 10000) * 12 + (Math.trunc(day / 100) % 100);

/** The month that is named nearest above a cell, as the number yyyymm00. Menus and boxes may name it. */
function monthOver(cell) {
  const isLeftOut = (part) => part.matches("select") || !part.checkVisibility();
  for (const around of ancestorsOf(cell).slice(0, 8).filter((part) => !part.matches("body, html"))) {
    const chosen = findAll("option:checked, input", around).map((control) => control.label || control.value);
    const text = [...chosen, ...[...textsIn(around, isLeftOut)].map((node) => node.data)].join(" ");
    const [year] = /\b[12]\d{3}\b/.exec(text) || [];
    const [, ...figures] = /(\d\d?) ?月|\d{4}[-/.](\d\d?)/.exec(text) || [];
    const month = Number(figures.find(Boolean)) || WORDS.months.findIndex((name) => name.test(text)) + 1;
    if (year && month) return year * 10000 + month * 100;
  }
  return 0;
}

/** A cell may say its date. Otherwise a month is a run of cells that count from 1 to 28 or more. */
function daysOnShow() {
  const DATED = ["data-date", "data-day", "datetime", "aria-label", "title"];
  const isDay = (cell) => /^\s*\d\d?\s*$/.test(cell.textContent) && isShown(cell);
  const cells = findAll(DATED.map((name) => `[${name}]`).join()).filter(isDay);
  const days = new Map(cells.map((cell) => [daysIn(DATED.map((name) => cell.getAttribute(name)).join(" "))[0], cell]).filter(([day]) => day));
  if (days.size >= 28) return days;
  const runs = [[]];
  for (const cell of findAll(":is(td, a, button, span, div, li):not(:has(> :not(:empty)))").filter(isDay)) {
    if (Number(cell.textContent) === 1) runs.push([]);
    if (Number(cell.textContent) === runs.at(-1).length + 1) runs.at(-1).push(cell);
  }
  const isSheet = (run) => run.length >= 28 && Math.abs(boxOf(run[0]).left - boxOf(run[7]).left) < SLACK && boxOf(run[0]).left !== boxOf(run[1]).left;
  for (const run of runs.filter(isSheet)) {
    const month = monthOver(run[0]);
    for (const [place, cell] of month ? run.entries() : []) days.set(month + place + 1, cell);
  }
  return days;
}

/** Of two buttons that turn one way, the outer one turns by years, unless they say otherwise. */
function turner(cell, isEarlier, byYear) {
  const direction = isEarlier ? WORDS.earlier : WORDS.later;
  const wording = (button) => `${button.getAttribute("aria-label") || ""} ${button.title} ${classesOf(button)} ${button.getAttribute("data-testid")}`;
  const turns = (button) => (direction.test(wording(button)) || direction.test(textOf(button))) && !/\d/.test(textOf(button));
  for (const around of ancestorsOf(cell).slice(0, 8)) {
    const found = findAll("*", around).filter((button) => turns(button) && isClickable(button) && isShown(button) && !leadsAway(button));
    const buttons = found.filter((button) => !found.some((other) => other !== button && other.contains(button)));
    buttons.sort((one, other) => (boxOf(other).left - boxOf(one).left) * (isEarlier ? 1 : -1));
    const yearly = buttons.find((button) => WORDS.year.test(wording(button))) || buttons[1];
    const monthly = buttons.find((button) => button !== yearly);
    if (buttons.length) return yearly && (byYear || !monthly) ? [yearly, 12] : [monthly, 1];
  }
  return [];
}

const pressablesIn = (panel) => findAll("button, a, td, li, span, div", panel).filter((part) => part.textContent.length < 30 && isClickable(part) && isShown(part) && !leadsAway(part));
const yearOf = (part) => Number(/^(\d{4}) ?年?$/.exec(wordsOf(part))?.[1]);

/** The calendar's title may open a sheet of years, and that one of months. Goes as near to the year as those do. */
async function pickYear(cell, shown, wanted) {
  const namesYear = (part) => wordsOf(part).includes(shown) || (WORDS.year.test(part.ariaLabel || "") && !WORDS.earlier.test(part.ariaLabel) && !WORDS.later.test(part.ariaLabel));
  const opensYears = (part) => namesYear(part) && boxOf(part).top < boxOf(cell).top; // today's date may stand below
  const frames = ancestorsOf(cell).slice(0, 10).filter((part) => !part.matches("body, html") && !part.querySelector("input"));
  const panel = frames.find((part) => pressablesIn(part).some(opensYears));
  if (!panel) return;
  click(pressablesIn(panel).findLast(opensYears));
  await still(400);
  const miss = (part) => Math.abs(yearOf(part) - wanted);
  const nearest = () => pressablesIn(panel).filter(yearOf).sort((one, other) => miss(one) - miss(other))[0];
  for (let last = Infinity; nearest() && miss(nearest()) > 0 && miss(nearest()) < last; await pause(0)) {
    const [button] = turner(nearest(), wanted < yearOf(nearest()), false);
    last = miss(nearest());
    if (button) click(button);
  }
  if (nearest()) click(nearest()), await still(400);
  const january = !daysOnShow().size && pressablesIn(panel).findLast((part) => WORDS.months[0].test(wordsOf(part)) || wordsOf(part) === "1月");
  if (january) click(january);
}

/** Saves turning month by month. */
async function jumpToYear(cell, shown, wanted) {
  const isYear = (control) => Math.abs(control.value - shown) <= 1 && isShown(control);
  const control = ancestorsOf(cell).slice(0, 8).flatMap((around) => findAll("input[type=number], select", around)).find(isYear);
  if (control?.matches("select")) setSelect(control, [String(wanted)]);
  else if (control) typeInto(control, String(wanted)), key(control, "Enter");
  else await pickYear(cell, shown, wanted);
}

/** Gives the day's cell, unless the open calendar does not go that far. */
async function turnTo(wanted) {
  const deadline = performance.now() + PICKING_MS;
  for (let stalls = 0, last = 0, jumpedFrom = Infinity; stalls < 3 && performance.now() < deadline; ) {
    await still(400);
    const days = daysOnShow();
    if (days.has(wanted)) return days.get(wanted);
    const [middle, cell] = [...days][Math.min(15, days.size - 1)] || [];
    stalls = middle === last ? stalls + 1 : 0;
    last = middle;
    const ahead = monthsOf(wanted) - monthsOf(middle);
    let [button, stride] = cell ? turner(cell, wanted < middle, Math.abs(ahead) > 11) : [];
    const isFar = button ? Math.abs(ahead) / stride > FEW_TURNS : Math.abs(ahead) > 11;
    if (isFar && Math.abs(ahead) < jumpedFrom) {
      jumpedFrom = Math.abs(ahead) - 12;
      await jumpToYear(cell, Math.trunc(middle / 10000), Math.trunc(wanted / 10000));
      continue;
    }
    if (!button) break;
    // Waiting for each month to slide in would take minutes.
    for (let turns = Math.min(Math.trunc(Math.abs(ahead) / stride) || 1, MOST_TURNS_AT_ONCE); turns && button; turns -= 1) {
      await click(button);
      button = current(button);
    }
  }
  return null;
}

async function pickDay(day) {
  const cell = await turnTo(day);
  if (!cell) return false;
  // A period's far end may be wherever the mouse last came.
  for (const part of [cell, ...ancestorsOf(cell).slice(0, 2)]) part.dispatchEvent(new MouseEvent("mouseenter"));
  await announce(cell, "mouseover", "mousemove");
  click(cell);
  await still(400);
  return true;
}

/** Some calendars keep a choice to themselves until it is confirmed. */
async function confirmDays(box) {
  const [[, cell] = []] = daysOnShow();
  const panels = cell ? ancestorsOf(cell).filter((part) => !isWithin(box, part)) : [];
  const confirms = (button) => WORDS.confirms.test(textOf(button)) && isClickable(button) && isShown(button);
  const button = panels.slice(-1).flatMap((panel) => findAll("*", panel)).findLast(confirms);
  if (button && !button.closest(":disabled")) click(button), await still(400);
}

/** The other end of a period, which may share this box's calendar. */
function twinOf(box) {
  const boxes = ancestorsOf(box).slice(0, 4).map((around) => findAll("input", around).filter(isDatePicker)).find((found) => found.length > 1);
  return boxes?.length === 2 ? boxes.find((other) => other !== box) : null;
}

async function pickAll(box, days) {
  box.focus({ preventScroll: true });
  click(box);
  await still(400);
  for (const day of days) if (!(await pickDay(day))) return key(box, "Escape"), false;
  await confirmDays(box);
  return true;
}

/** Takes a day, or the two ends of a period. Says whether the calendar offered them. */
async function pickDays(box, text) {
  const [days, twin] = [daysIn(text), twinOf(box)];
  const [twinsValue, otherEnd] = [twin?.value, daysIn(pickedTexts.get(twin) || "")];
  if (days.some((day) => day < PICKED_DAYS[0] || day > PICKED_DAYS[1])) return false;
  if (!days.length || !(sharers.has(box) || (await pickAll(box, days)))) return false;
  pickedTexts.set(box, text);
  if (twin && !sharers.has(box) && (twin.value !== twinsValue || !/\d/.test(box.value))) {
    sharers.add(box).add(twin);
    key(box, "Escape"); // it may be waiting for the other end
    await still(400);
  }
  if (sharers.has(box)) return !otherEnd.length || pickAll(box, [...days, ...otherEnd].sort());
  return days.every((day) => box.value.includes(String(day).slice(2, 4))); // a day that is ruled out may be drawn
}
