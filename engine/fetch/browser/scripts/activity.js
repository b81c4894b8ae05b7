// What the page is still doing: timers, requests, workers, redrawing, and its own signs of being busy.

const LONGEST_DEBOUNCE = 2000;
const ROUNDS_OF_A_POLL = 3;
const QUIET = 40;

const activity = { changedAt: 0, changes: 0, drawn: 0, owed: 0, leaving: false, watchesScroll: false };
const timers = new Set();
const rounds = new Map(); // how often each callback was scheduled since the last action
const requests = new Set();

function wrap(owner, name, around) {
  owner[name] = new Proxy(owner[name], { apply: (native, self, args) => around(native.bind(self ?? window), args, self) });
}

function isAwaited(callback, delay) {
  if (typeof callback !== "function" || delay > LONGEST_DEBOUNCE) return false;
  const signature = `${delay} ${Function.prototype.toString.call(callback).slice(0, 200)}`;
  return (rounds.get(signature) || 0) < ROUNDS_OF_A_POLL && signature;
}

// An interval counts until it first fires, since some libraries debounce with one.
for (const name of ["setTimeout", "setInterval"]) {
  wrap(window, name, (schedule, [callback, delay = 0, ...rest]) => {
    const signature = isAwaited(callback, delay);
    if (!signature) return schedule(callback, delay, ...rest);
    const fire = function (...args) {
      if (timers.delete(id) && delay > QUIET) rounds.set(signature, (rounds.get(signature) || 0) + 1);
      return callback.apply(this, args);
    };
    const id = schedule(fire, delay, ...rest);
    if (delay > QUIET / 2) timers.add(id); // shorter ones fall within the quiet time
    return id;
  });
}
for (const name of ["clearTimeout", "clearInterval"]) {
  wrap(window, name, (clear, [id]) => (timers.delete(id), clear(id)));
}

function opened(url) {
  const request = { url: URL.parse(url, document.baseURI)?.href || "" };
  requests.add(request);
  return () => {
    requests.delete(request);
    activity.changedAt = performance.now();
  };
}

function awaited(promise, url) {
  const done = opened(url);
  promise.then(done, done);
  return promise;
}

const addresses = new WeakMap();
wrap(window, "fetch", (send, args) => awaited(send(...args), args[0]?.url ?? args[0]));
for (const name of ["json", "text"]) wrap(Response.prototype, name, (read, _, reply) => awaited(read(), reply.url));
wrap(XMLHttpRequest.prototype, "open", (open, args, xhr) => (addresses.set(xhr, args[1]), open(...args)));
wrap(XMLHttpRequest.prototype, "send", (send, args, xhr) => {
  send(...args);
  if (xhr.readyState !== xhr.DONE) xhr.addEventListener("loadend", opened(addresses.get(xhr)));
});

const answering = new WeakSet();
wrap(Worker.prototype, "postMessage", (post, args, worker) => {
  if (!answering.has(worker)) worker.addEventListener("message", () => (activity.owed = Math.max(0, activity.owed - 1)));
  answering.add(worker);
  activity.owed += 1;
  return post(...args);
});

wrap(IntersectionObserver.prototype, "observe", (observe, args) => ((activity.watchesScroll = true), observe(...args)));
wrap(EventTarget.prototype, "addEventListener", (listen, args) => {
  if (args[0] === "scroll") activity.watchesScroll = true;
  return listen(...args);
});

const redrawing = new MutationObserver((mutations) => {
  activity.changedAt = performance.now();
  activity.changes += mutations.length;
  for (const { addedNodes } of mutations) {
    for (const node of addedNodes) activity.drawn += node.textContent.length;
  }
});
const watch = (root) => (redrawing.observe(root, { childList: true, characterData: true, subtree: true }), root);
watch(document);
wrap(Element.prototype, "attachShadow", (attach, args) => ((hasShadows = true), watch(attach(...args))));
addEventListener("DOMContentLoaded", () => {
  // The parser attaches declared shadow roots by itself.
  for (const { shadowRoot } of document.querySelectorAll("*")) if (shadowRoot) hasShadows = Boolean(watch(shadowRoot));
});
addEventListener("beforeunload", () => (activity.leaving = true));

function busySigns() {
  const isSign = (element) =>
    element.matches("[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])") ||
    WORDS.busyClass.test(classesOf(element)) ||
    (!element.firstElementChild && element.textContent.length < 80 && WORDS.busyText.test(fold(element.textContent)));
  const isInView = (element) => isShown(element) && element.getBoundingClientRect().top < innerHeight;
  const signs = findAll("body :not(img, a, script, option), :host *").filter(isSign).filter(isInView);
  return signs.map((sign) => `${sign.localName}#${sign.id}.${classesOf(sign)}`);
}

/** Waits until the page has been still for a moment, or for `limit` ms at most. */
async function still(limit) {
  const start = performance.now();
  const isStill = () => !timers.size && performance.now() - Math.max(start, activity.changedAt) >= QUIET;
  do await pause(QUIET + 1);
  while (!isStill() && performance.now() - start < limit);
  return isStill();
}

/** Called before each thing that we do to the page, so that what follows can be put down to it. */
function act() {
  rounds.clear();
  Object.assign(activity, { owed: 0, leaving: false });
}

api.state = async () => ({
  still: await still(500),
  timers: timers.size,
  loading: document.readyState !== "complete",
  requests: [...requests].map((request) => request.url),
  signs: [...busySigns(), ...(activity.owed ? ["a worker's answer"] : [])],
  ...activity,
});
