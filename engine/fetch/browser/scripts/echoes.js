// What a page makes of the words that were typed: suggestions under the box, and a history of searches. Neither is a result.

const LONGEST_COMPLETION = 60;
let sentBox = null; // its text was sent by a button

/** They float under the box, and each is only a longer text. Hits that are listed there have links or further values. */
function completions() {
  const [box, text] = [sentBox?.isConnected && boxOf(sentBox), fold(sentBox?.value).toLowerCase()];
  const isUnder = (list) => Math.abs(boxOf(list).top - box.bottom) < 2 * box.height && boxOf(list).left < box.right && boxOf(list).right > box.left;
  const floats = (list) => [list, ...ancestorsOf(list)].some((part) => !isWithin(sentBox, part) && /absolute|fixed/.test(getComputedStyle(part).position));
  const isLine = (item) => item.textContent.length < LONGEST_COMPLETION && !findAll("*", item).some((part) => leadsAway(part) || (part.textContent && !text.includes(textOf(part).toLowerCase()) && textOf(part) !== textOf(item)));
  const lists = box && text ? Map.groupBy(itemsOnShow(), parentOf) : [];
  return [...lists].filter(([list, items]) => isUnder(list) && floats(list) && items.every((item) => isLine(item) && !leadsAway(item))).flatMap(([, items]) => items);
}

/** Marked words stand in running text, and a record's tags have their like in the other records. */
function standsApart(items) {
  const holder = parentOf(items[0]);
  const isWorded = (node) => node?.nodeType === Node.TEXT_NODE && /\p{L}/u.test(node.data);
  const pathOf = (part) => [part, ...ancestorsOf(part)].map((one) => `${one.localName}#${one.id}.${one.classList[0]}`).join().replace(/[\d_-]/g, "");
  return !items.some((item) => item.matches("b, strong, em, mark, font") || isWorded(item.nextSibling)) && findAll(holder.localName).filter((other) => pathOf(other) === pathOf(holder)).length === 1;
}

/** `sent` holds one box's texts, the latest last. A history has two that followed each other, and little else. */
function pastSearches(sent) {
  const typed = sent.filter((text, at) => sent.lastIndexOf(text) === at);
  const wordsIn = (item) => fold(piecesIn(item).map((text) => text.data).join("")) || fold(item.textContent).replace(/\s*[×✕]$/, "");
  const latest = typed.slice(-3, -1); // a record's text may mark this search's words, but no earlier one's
  const echoes = typed.length > 1 ? [...textsIn(document.documentElement, (part) => part.matches("head, script, select, tr:has(td + td + td)"))].filter((text) => latest.includes(fold(text.data))) : [];
  return [...new Set(echoes.flatMap((text) => ancestorsOf(text).slice(0, 3)))].flatMap((item) => {
    if (!latest.includes(wordsIn(item))) return [];
    const alike = [...parentOf(item).children].filter((other) => other.localName === item.localName && other.classList[0] === item.classList[0]);
    const texts = alike.map(wordsIn);
    const isHistory = typed.slice(-3).filter((text) => texts.includes(text)).length > 1 && texts.filter((text) => typed.includes(text)).length > 0.7 * texts.length;
    return isHistory && standsApart(alike) ? alike : [];
  });
}
