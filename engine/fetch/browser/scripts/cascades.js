// Menus whose items open further menus to their right. The choices are the paths to the last level, as "North / Wick".

const MOST_BRANCHES = 40; // a larger tree, such as a country's districts, keeps its first level
const STEP = " / ";

const cascades = ({ trigger, root }) => [trigger, root, ...ancestorsOf(root).slice(0, 2)].some((part) => /cascad/i.test(classesOf(part)));
const branches = (item) => item.matches("[aria-haspopup=true], [aria-expanded]") || isClassed(item, WORDS.branchClass);
/** An item may hold its own further level. */
const ownCaption = (item) => [...textsIn(item, (part) => part.matches("ul"))].map((text) => fold(text.data)).filter(Boolean).join(" ");

/** A press might choose the branch itself, so the mouse comes first. */
async function levelUnder(listed, item) {
  const level = () => firstLevel(listed(itemsOnShow().filter((one) => boxOf(one).left < boxOf(item).right - 2 * SLACK)));
  const before = level().map(ownCaption).join();
  const hover = () => partsOf(item).slice(0, 2).forEach((part) => announce(part, "mouseenter", "mouseover", "mousemove"));
  for (const way of [hover, () => click(item)]) {
    if (item.matches("[aria-expanded=true]") || level().map(ownCaption).join() !== before) break;
    way();
    await idle();
  }
  return level();
}

/** Null where there are too many. */
async function pathsFrom(listed, items, budget) {
  const paths = [];
  budget.left -= items.filter(branches).length;
  for (const item of items) {
    const inner = budget.left >= 0 && (branches(item) ? await pathsFrom(listed, await levelUnder(listed, item), budget) : []);
    if (!inner) return null;
    paths.push(...(inner.length ? inner.map((path) => ownCaption(item) + STEP + path) : [ownCaption(item)]));
  }
  return paths;
}

async function allPaths(listed) {
  const [paths, seen, budget] = [[], new Set(), { left: MOST_BRANCHES }];
  for await (const items of windowsOf(() => firstLevel(listed()))) {
    const further = await pathsFrom(listed, items.filter((item) => !seen.has(ownCaption(item))), budget);
    if (!further) return null;
    paths.push(...further);
    for (const item of items) seen.add(ownCaption(item));
  }
  return paths;
}

async function leafFor(listed, path) {
  for await (const items of windowsOf(() => firstLevel(listed()))) {
    const leaf = await itemAt(listed, items, path);
    if (leaf) return leaf;
  }
  return null;
}

/** It may open with the levels of its present choice on show. */
function firstLevel(items) {
  const edge = Math.min(...items.map((item) => boxOf(item).left));
  return items.filter((item) => boxOf(item).left < edge + SLACK);
}

async function itemAt(listed, items, path) {
  const leaf = items.find((item) => ownCaption(item) === path);
  const branch = !leaf && items.find((item) => path.startsWith(ownCaption(item) + STEP));
  return branch ? itemAt(listed, await levelUnder(listed, branch), path.slice((ownCaption(branch) + STEP).length)) : leaf || null;
}
