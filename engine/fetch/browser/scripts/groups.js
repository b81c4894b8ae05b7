// Groups of results whose records are drawn only when a heading is pressed. They stand in snapshots as tabs.

const MOST_GROUPS = 80;
const FOLD = "[aria-expanded]:not([aria-haspopup], [role=combobox], [role=treeitem]), summary, [class*=ollaps], [class*=ccordion]";
const judgedGroups = new Map(); // by the looks of a group: whether one has held records
let groupInView = "";

const piecesIn = (element) => [...textsIn(element, (part) => part.matches("script, style"))].filter((text) => /\p{L}/u.test(text.data));

/** A heading that is only a name, with whatever follows it. */
function groupAt(heading) {
  const isHeading = heading.textContent.length < 2 * LONGEST_CHOICE && piecesIn(heading).length === 1 && isShown(heading) && (isClickable(heading) || heading.matches("summary"));
  if (!isHeading || leadsAway(heading) || heading.closest(`${MARGINS}, aside, ${ROW}`) || (heading.form && heading.type === "submit") || WORDS.acts.test(textOf(heading))) return null;
  const dressOf = (part) => `${part.localName} ${part.classList[0]}`;
  const root = ancestorsOf(heading).slice(0, 3).find((part) => [part.previousElementSibling, part.nextElementSibling].some((near) => near && dressOf(near) === dressOf(part)));
  if (!root || piecesIn(root)[0] !== piecesIn(heading)[0] || root.querySelector("input, select")) return null;
  return { root, heading, name: choiceOf(heading), dress: dressOf(root), isDrawn: piecesIn(root).length > 1 };
}

/** A table under headings, or like items with several values. A record's own details are neither. */
function holdsRecords({ root }) {
  const isRecord = (item) => piecesIn(item).length > (item.querySelector("a[href]") ? 1 : 2) && !item.matches("tr");
  const isRun = (holder) => [...Map.groupBy([...holder.children].filter(isRecord), classesOf).values()].some((alike) => alike.length > 1);
  return findAll("tr", root).some((row) => isHeadRow(row) && row.cells.length > 1) || findAll(":has(> * + *)", root).some(isRun);
}

/** Under a pager of the whole page, such headings are the records themselves. */
function findGroups() {
  const groups = new Map(findAll(FOLD).map(groupAt).filter(Boolean).map((group) => [group.root, group]));
  const isPaged = (run) => findAll("[class*=agin], [class*=ager]").some((part) => WORDS.pagerClass.test(classesOf(part)) && isShown(part) && !run.some(({ root }) => root.contains(part)));
  const runs = [...Map.groupBy(groups.values(), ({ root }) => parentOf(root)).values()].filter((run) => run.length > 1 && run.length <= MOST_GROUPS);
  for (const run of runs) if (run.some((group) => group.isDrawn && holdsRecords(group))) judgedGroups.set(run[0].dress, true);
  return runs.filter((run) => judgedGroups.get(run[0].dress) !== false && !run.every((group) => group.isDrawn) && !isPaged(run));
}

/** Those that are known to hold records, and the one that is to be read. */
function groupsAsTabs() {
  const run = findGroups().find((one) => judgedGroups.get(one[0].dress)) || [];
  const drawn = run.filter((group) => group.isDrawn);
  return { run, shown: drawn.find((group) => group.name === groupInView) || drawn[0] };
}

function showGroup(group) {
  groupInView = group.name;
  if (!group.isDrawn) press(group.heading);
}

/** After a search. Where all are folded, only opening the first tells what they hold. */
api.openGroup = async () => {
  groupInView = "";
  const [first] = findGroups().find((run) => !run.some((group) => group.isDrawn)) || [];
  if (!first) return false;
  await pressInPlace(first.heading);
  findGroups();
  if (!judgedGroups.has(first.dress)) judgedGroups.set(first.dress, false), await pressInPlace(first.heading);
  return true;
};
