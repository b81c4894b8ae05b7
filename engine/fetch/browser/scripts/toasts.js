// Messages that float over the page for a moment. One may be the whole answer to a search, and be gone when it is read.

const LONGEST_TOAST = 200; // characters
const MOST_TOASTS = 5;
const toasts = new Map(); // since the last action: each text, and the layer that showed it
const toastLayers = new Set();

function noteToast(node) {
  const around = node.isConnected ? [node, ...ancestorsOf(node)].filter((part) => part.matches && part.textContent.length < LONGEST_TOAST) : [];
  const layer = around.find((part) => part.matches("[role=alert]") || getComputedStyle(part).position === "fixed");
  const text = layer && !layer.querySelector("input, li + li") && textOf(layer);
  if (!text || WORDS.busyText.test(text)) return;
  if (toasts.size < MOST_TOASTS) toasts.set(text, layer);
  toastLayers.add(layer);
}

new MutationObserver((mutations) => {
  const drawn = mutations.flatMap(({ addedNodes, target, type }) => (type === "characterData" ? [target] : [...addedNodes]));
  const short = drawn.filter((node) => node.textContent && node.textContent.length < LONGEST_TOAST).slice(-MOST_TOASTS);
  if (short.length && tick.actedAt && !isPolling()) nativeTimeout(() => short.forEach(noteToast), QUIET / 2);
}).observe(document, { childList: true, characterData: true, subtree: true });

/** One message, stacked up by several searches, would look like a list. */
function repeatedToasts() {
  for (const layer of toastLayers) if (!layer.isConnected) toastLayers.delete(layer);
  const floating = [...toastLayers].filter((layer) => isShown(layer) && [layer, ...ancestorsOf(layer)].some((part) => getComputedStyle(part).position === "fixed"));
  return [...Map.groupBy(floating, textOf).values()].flatMap((alike) => alike.slice(0, -1).filter((layer) => !layer.contains(alike.at(-1))));
}

const passedToasts = () => [...toasts].filter(([, layer]) => !layer.checkVisibility({ visibilityProperty: true })).map(([text]) => text);
