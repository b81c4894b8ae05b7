// What the page is still doing: timers, requests, workers, redrawing, and its own signs of being busy.

const LONGEST_DEBOUNCE = 2000;
const LONGEST_PAUSE = 5000; // between two questions about a job
const ROUNDS_OF_A_POLL = 3;
const QUIET = 40;
const SHORTEST_POLL = 200;
const POLL_MARK = "#formdiver-poll"; // tells the relay; a fragment is never sent to the site
const PREVIEW_MARK = "#formdiver-preview";

const activity = { changedAt: 0, changes: 0, drawn: 0, sent: 0, owed: 0, leaving: false, watchesScroll: false };
const timers = new Map(); // the delay of each that is waited for
const rounds = new Map(); // how often each callback was scheduled since the last action
const scheduled = new Map(); // the signature of each timer that has yet to fire
let standing = new Set(); // the signatures of those that were going before the last action
const requests = new Set();
const drawnLinks = new Set(); // the pages to which a script has drawn links since the last action
const tick = { isRunning: false, endedAt: -Infinity, actedAt: 0 };

function wrap(owner, name, around) {
  owner[name] = new Proxy(owner[name], { apply: (native, self, args) => around(native.bind(self ?? window), args, self) });
}

const isPeriodic = (signature) => rounds.get(signature) >= ROUNDS_OF_A_POLL;
const isOurEvent = () => window.event?.isTrusted === false;

/** Whether what the page does now follows from a timer that fires whatever we do. Frameworks act a moment later. */
function isPolling() {
  const now = performance.now();
  return tick.isRunning || now - tick.endedAt < (now - tick.actedAt > SHORTEST_POLL ? QUIET : 5);
}

function runTimer(callback, self, args, isTick) {
  tick.isRunning = isTick;
  try {
    return callback.apply(self, args);
  } finally {
    tick.isRunning = false;
    if (isTick) tick.endedAt = performance.now();
  }
}

// An interval counts until it first fires, since some libraries debounce with one.
for (const name of ["setTimeout", "setInterval"]) {
  wrap(window, name, (schedule, [callback, delay = 0, ...rest]) => {
    if (typeof callback !== "function") return window[name](window.eval.bind(window, `${callback}`), delay);
    const signature = `${delay} ${Function.prototype.toString.call(callback).slice(0, 200)}`;
    const isAwaited = delay <= LONGEST_DEBOUNCE && (!isPeriodic(signature) || isOurEvent());
    const fire = function (...args) {
      const wasAwaited = timers.delete(id);
      if (name === "setTimeout") scheduled.delete(id);
      if (wasAwaited && delay > QUIET) (tick.endedAt = -Infinity), rounds.set(signature, (rounds.get(signature) || 0) + 1);
      return runTimer(callback, this, args, !wasAwaited && delay >= SHORTEST_POLL);
    };
    const id = schedule(fire, delay, ...rest);
    scheduled.set(id, signature);
    if (isAwaited && delay > QUIET / 2) timers.set(id, delay); // shorter ones fall within the quiet time
    return id;
  });
}
for (const name of ["clearTimeout", "clearInterval"]) {
  wrap(window, name, (clear, [id]) => (timers.delete(id), scheduled.delete(id), clear(id)));
}

/** A timer that has proved periodic stays so for as long as it keeps going. */
function forgetRounds() {
  const going = new Set(scheduled.values());
  const isBetweenTicks = [...requests].some((request) => request.isPoll);
  for (const signature of rounds.keys()) if (!isPeriodic(signature) || !(going.has(signature) || isBetweenTicks)) rounds.delete(signature);
}

function marked(address) {
  if (!isPolling()) return address;
  if (!(address instanceof Request)) return `${address}`.split("#")[0] + POLL_MARK;
  return address.method === "GET" ? new Request(address.url.split("#")[0] + POLL_MARK, address) : address;
}

function opened(url, isNew = true) {
  const request = { url: URL.parse(url, document.baseURI)?.href.split("#")[0] || "", isPoll: `${url}`.endsWith(POLL_MARK) };
  activity.sent += isNew && !request.isPoll;
  requests.add(request);
  return () => {
    requests.delete(request);
    activity.changedAt = performance.now();
  };
}

function awaited(promise, url, isNew) {
  const done = opened(url, isNew);
  promise.then(done, done);
  return promise;
}

const addresses = new WeakMap();
/** A hit may be put on the page just after its own page was asked for. */
async function markedIfLinked(address) {
  await pause(0);
  const page = URL.parse(address, document.baseURI)?.href.split("#")[0];
  return drawnLinks.has(page) ? page + PREVIEW_MARK : address;
}

wrap(window, "fetch", (send, [address, ...rest]) => {
  const asked = marked(address);
  const mayBePreview = typeof asked === "string" && !rest.length && !asked.includes("?") && !isPolling();
  return awaited(mayBePreview ? markedIfLinked(asked).then(send) : send(asked, ...rest), asked?.url ?? asked);
});
for (const name of ["json", "text"]) wrap(Response.prototype, name, (read, _, reply) => awaited(read(), reply.url, false));
wrap(XMLHttpRequest.prototype, "open", (open, [method, address, ...rest], xhr) => {
  addresses.set(xhr, marked(address));
  open(method, addresses.get(xhr), ...rest);
});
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
    for (const node of addedNodes) {
      activity.drawn += node.textContent?.length || 0;
      const links = node.querySelectorAll && document.readyState !== "loading" ? [node, ...node.querySelectorAll("a")] : [];
      for (const link of links) if (link.pathname) drawnLinks.add(link.origin + link.pathname);
    }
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

/** Waits until the page has been still for a moment, or for `limit` ms at most. Timers above `longest` are let run. */
async function still(limit, longest = Infinity) {
  const start = performance.now();
  const isStill = () => [...timers.values()].every((delay) => delay > longest) && performance.now() - Math.max(start, activity.changedAt) >= QUIET;
  do await pause(QUIET + 1);
  while (!isStill() && performance.now() - start < limit);
  return isStill();
}

/** Called before each thing that we do to the page, so that what follows can be put down to it. */
function act() {
  forgetRounds();
  standing = new Set([...scheduled.values(), ...rounds.keys()]);
  drawnLinks.clear();
  toasts.clear();
  Object.assign(tick, { endedAt: -Infinity, actedAt: performance.now() });
  Object.assign(activity, { owed: 0, leaving: false });
}

const mayBringAnswer = (signature) => parseFloat(signature) >= SHORTEST_POLL && parseFloat(signature) <= LONGEST_PAUSE && !standing.has(signature);

/** A page that says "Please wait" goes on to the results by itself. */
const reloadsSoon = () => parseFloat(document.querySelector("meta[http-equiv=refresh i]")?.content) * 1000 <= LONGEST_PAUSE;

api.state = async () => ({
  still: await still(500),
  timers: timers.size,
  later: [...scheduled.values()].filter(mayBringAnswer).length + [...requests].filter((request) => request.isPoll && !standing.size).length + reloadsSoon(),
  loading: document.readyState !== "complete",
  requests: [...requests].filter((request) => !request.isPoll).map((request) => request.url),
  signs: [...busySigns(), ...(activity.owed ? ["a worker's answer"] : [])],
  ...activity,
});
