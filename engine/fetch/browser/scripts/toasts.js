// Messages that float over the page for a moment. One may be the whole answer to a search, and be gone when it is read.

const LONGEST_TOAST = 200; // characters
const MOST_TOASTS = 5;
const toasts = new Map(); // since the last action: each text, and the layer that showed it

function noteToast(node) {
  const around = node.isConnected ? [node, ...ancestorsOf(node)].filter((part) => part.matches && part.textContent.length < LONGEST_TOAST) : [];
  const layer = around.find((part) => part.matches("[role=alert]") || getComputedStyle(part).position === "fixed");
  const text = layer && !layer.querySelector("input, li + li") && textOf(layer);
  if (text && !WORDS.busyText.test(text) && toasts.size < MOST_TOASTS) toasts.set(text, layer);
}

new MutationObserver((mutations) => {
  const drawn = mutations.flatMap(({ addedNodes, target, type }) => (type === "characterData" ? [target] : [...addedNodes]));
  const short = drawn.filter((node) => node.textContent && node.textContent.length < LONGEST_TOAST).slice(-MOST_TOASTS);
  if (short.length && tick.actedAt && !isPolling()) nativeTimeout(() => short.forEach(noteToast), QUIET / 2);
}).observe(document, { childList: true, characterData: true, subtree: true });

const passedToasts = () => [...toasts].filter(([, layer]) => !layer.checkVisibility({ visibilityProperty: true })).map(([text]) => text);
