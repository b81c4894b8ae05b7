// Lists that grow, or draw other rows, as they are scrolled.

function lowestShowing(values) {
  const wanted = new Set(values);
  let lowest = null;
  for (const text of textsIn(document.documentElement, (element) => element.matches("head, script, select, form > label"))) {
    const top = wanted.has(fold(text.data)) ? boxOfText(text).top : 0;
    if (top && (!lowest || top > lowest.top)) lowest = { top, element: parentOf(text) };
  }
  return lowest?.element;
}

const scrolls = (element) => element.scrollHeight > element.clientHeight + 4 && /auto|scroll/.test(getComputedStyle(element).overflowY);
const scrollers = (row) => [...(row ? ancestorsOf(row) : findAll("div, main, ul, section, tbody")).filter(scrolls), document.scrollingElement].filter(Boolean);
const positions = (row) => scrollers(row).map((scroller) => scroller.scrollTop).join();
const painted = () => Promise.race([new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))), pause(500)]);

/**
 * Brings the last of the rows that show `values` to the top, which skips no row of a list that recycles them;
 * with `toEnd`, goes to the very end. Says whether anything moved.
 */
api.scroll = async ([values, toEnd]) => {
  const row = lowestShowing(values);
  const before = positions(row);
  act();
  if (toEnd) for (const scroller of scrollers(row)) scroller.scrollTo({ top: scroller.scrollHeight, behavior: "instant" });
  else row?.scrollIntoView({ block: "start", behavior: "instant" });
  const moved = positions(row) !== before;
  if (moved) await painted(); // scroll events and intersections are reported with the next frame
  return moved;
};

api.scrollHome = () => {
  for (const scroller of activity.watchesScroll ? scrollers(null) : []) scroller.scrollTo({ top: 0, behavior: "instant" });
};

for (const kind of [window, HTMLElement.prototype]) {
  const native = Object.getOwnPropertyDescriptor(kind, "onscroll");
  const set = function (handler) {
    activity.watchesScroll = true;
    native.set.call(this, handler);
  };
  Object.defineProperty(kind, "onscroll", { ...native, set });
}
