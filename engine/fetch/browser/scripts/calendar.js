// Date pickers whose box cannot be typed into.

const MOST_TURNS = 1500;

function isDatePicker(box) {
  const parts = [box, ...ancestorsOf(box).slice(0, 2)].map(classesOf);
  const hints = [...parts, box.id, box.name, box.placeholder, box.getAttribute("onclick"), box.getAttribute("onfocus")];
  return isBox(box) && WORDS.dateHint.test(hints.join(" "));
}

/** The day as the number yyyymmdd, or 0. */
function dayOf(text) {
  const numeric = /(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})/.exec(text);
  if (numeric) return numeric[1] * 10000 + numeric[2] * 100 + Number(numeric[3]);
  const worded = /[a-z]{3,} \d{1,2}(st|nd|rd|th)?,? \d{4}|\d{1,2} [a-z]{3,},? \d{4}|\d{1,2}\/\d{1,2}\/\d{4}/i.exec(text);
  const date = new Date(worded ? worded[0].replace(/(\d)(st|nd|rd|th)/, "$1") : NaN);
  return date.getFullYear() * 10000 + (date.getMonth() + 1) * 100 + date.getDate() || 0;
}

function daysOnShow() {
  const DATED = ["data-date", "data-day", "datetime", "aria-label", "title"];
  const cells = findAll(DATED.map((name) => `[${name}]`).join()).filter((cell) => /^\d{1,2}$/.test(fold(cell.textContent)));
  const dated = cells.filter(isShown).map((cell) => [dayOf(DATED.map((name) => cell.getAttribute(name)).join(" ")), cell]);
  return new Map(dated.filter(([day]) => day));
}

function turner(cell, direction, byYear) {
  const wording = (button) => `${button.getAttribute("aria-label") || ""} ${button.title} ${classesOf(button)}`;
  const turns = (button) => (direction.test(wording(button)) || direction.test(textOf(button))) && !/^\d+$/.test(textOf(button));
  for (const around of ancestorsOf(cell).slice(0, 8)) {
    const buttons = findAll("*", around).filter((button) => isClickable(button) && isShown(button) && turns(button) && !leadsAway(button));
    const fitting = buttons.find((button) => WORDS.year.test(wording(button)) === byYear);
    if (buttons.length) return fitting || buttons[0];
  }
  return null;
}

/** Saves turning month by month, where the calendar has a box or a menu for the year. */
function jumpToYear(cell, shown, wanted) {
  const isYear = (control) => Math.abs(control.value - shown) <= 1 && isShown(control);
  const control = ancestorsOf(cell).slice(0, 8).flatMap((around) => findAll("input[type=number], select", around)).find(isYear);
  if (control?.matches("select")) setSelect(control, [String(wanted)]);
  else if (control) typeInto(control, String(wanted)), key(control, "Enter");
}

async function pickDay(box, text) {
  const wanted = dayOf(text);
  if (!wanted) return false;
  box.focus({ preventScroll: true });
  click(box);
  await still(400);
  const [[shown, anyCell] = []] = daysOnShow();
  if (anyCell) jumpToYear(anyCell, Math.trunc(shown / 10000), Math.trunc(wanted / 10000));
  await still(400);
  for (let turn = 0, last = 0; turn < MOST_TURNS; turn += 1) {
    const days = daysOnShow();
    if (days.has(wanted)) return click(days.get(wanted)), true;
    const [[first, cell] = []] = days;
    const button = cell && first !== last && turner(cell, wanted < first ? WORDS.earlier : WORDS.later, Math.abs(wanted - first) > 11000);
    if (!button) break;
    last = first;
    click(button);
    await pause(0);
    if (daysOnShow().has(first)) await still(400);
  }
  key(box, "Escape");
  return false;
}
