// Whatever is put into the page was made by our server's templates, in which a site's text is only text.

const HAS_MOVED_ON = 205;
const POLL_MS = 1000;
const TYPING_MS = 250;
const one = (selector) => document.querySelector(selector);
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

/** Gives nothing once the server has gone, or is another with a new token. */
async function ask(address, options) {
  const reply = await fetch(address, options).catch(() => null);
  const isThere = Boolean(reply) && reply.status !== 403;
  one("#offline").hidden = isThere;
  return isThere ? reply : null;
}

const causeIn = (html) => parsed(html).querySelector("#cause")?.textContent ?? html;

/** Keeps the focus, the ticks and how far things were scrolled. */
function redraw(region, html) {
  const parts = () => [...region.querySelectorAll(".scroll, [data-keeps-place]")];
  const before = parts().map(({ scrollLeft, scrollTop, checked }) => ({ checked, scrollLeft, scrollTop }));
  const focused = document.activeElement;
  const [hadFocus, place] = [region.contains(focused), parts().indexOf(focused)];
  region.innerHTML = html;
  parts().forEach((part, at) => (part.checked = before[at]?.checked));
  parts().forEach((part, at) => Object.assign(part, before[at]));
  if (!hadFocus) return;
  const again = document.getElementById(focused.id) ?? parts()[place];
  (again && !again.disabled ? again : region.querySelector("#sheet"))?.focus({ preventScroll: true });
}

async function poll(region) {
  const reply = await ask(region.dataset.poll);
  if (reply?.status === HAS_MOVED_ON || reply?.status === 404) return location.reload();
  if (reply?.ok) {
    const html = await reply.text();
    if (html !== region.shown) redraw(region, (region.shown = html));
  }
  setTimeout(poll, POLL_MS, region);
}

/** One request at a time, since a large table takes a while. The address keeps the state, so a reload does too. */
function browse(region) {
  const query = new URLSearchParams(location.search);
  let isBusy = false;
  let typing;

  async function show(changes = {}) {
    for (const [name, value] of Object.entries(changes)) value ? query.set(name, value) : query.delete(name);
    if (isBusy) return;
    const asked = String(query);
    region.ariaBusy = isBusy = true;
    const reply = await ask(`${region.dataset.rows}?${asked}`);
    const html = await reply?.text();
    region.ariaBusy = isBusy = false;
    if (asked !== String(query)) return show();
    if (reply?.ok) redraw(region, html);
    else if (reply) region.replaceChildren(Object.assign(document.createElement("p"), { className: "problem", textContent: causeIn(html) }));
    region.querySelector("#sheet")?.scrollTo({ top: 0 });
    history.replaceState(null, "", asked ? `?${asked}` : location.pathname);
  }

  region.addEventListener("click", ({ target: { dataset } }) => {
    if (dataset.page) show({ page: dataset.page });
    if (dataset.sort) show({ sort: dataset.sort, down: "down" in dataset && "yes", page: "" });
  });
  region.addEventListener("change", ({ target }) => show({ page: target.value }));
  one("#find").addEventListener("input", ({ target }) => {
    clearTimeout(typing);
    typing = setTimeout(show, TYPING_MS, { q: target.value.trim(), page: "" });
  });
  query.delete("lang");
  show();
}

function edit(editor) {
  const spots = () => [...editor.querySelectorAll(".spot")];
  let queue = Promise.resolve();

  async function send(address, body) {
    const columns = editor.querySelectorAll(".columns form").length;
    editor.ariaBusy = true;
    const reply = await ask(address, { method: "POST", body });
    editor.ariaBusy = false;
    if (!reply) return;
    if (reply.redirected) return location.assign(reply.url);
    const html = await reply.text();
    const said = one("#said");
    const fresh = parsed(html).querySelector("#editor");
    if (!fresh) return Object.assign(said, { className: "problem", textContent: causeIn(html) });
    redraw(editor, fresh.innerHTML);
    const { className, innerHTML } = one("#said");
    one("#said").replaceWith(said); // a screen reader hears only of a change within the same element
    Object.assign(said, { className, innerHTML });
    openPicture();
    const names = editor.querySelectorAll(".columns [name=to]");
    if (body.get("action") !== "column" || names.length <= columns) return;
    one("#sheet").scrollLeft = one("#sheet").scrollWidth;
    names[names.length - 1].select();
  }

  /** Tab leads to one spot, in the first record, and the arrows to the others. */
  function openPicture() {
    const top = editor.querySelector(".picture .record")?.y.baseVal.value ?? 0;
    const focused = spots().find((spot) => spot === document.activeElement);
    (focused ?? spots().find((spot) => spot.y.baseVal.value >= top) ?? spots()[0])?.setAttribute("tabindex", 0);
  }

  function point(spot) {
    one("#pointing").elements.spot.value = spot.dataset.spot;
    one("#pointing").requestSubmit();
  }

  function neighbour(spot, key) {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
    if (/Left|Right/.test(key)) return spots()[spots().indexOf(spot) + step];
    const distance = (other, axis) => other[axis].baseVal.value - spot[axis].baseVal.value;
    const cost = (other) => Math.abs(distance(other, "y")) + Math.abs(distance(other, "x")) / 2;
    return spots().filter((other) => step * distance(other, "y") > 4).sort((a, b) => cost(a) - cost(b))[0];
  }

  editor.addEventListener("submit", (event) => {
    event.preventDefault();
    const [address, body] = [event.target.getAttribute("action"), new URLSearchParams(new FormData(event.target, event.submitter))];
    if (body.get("action") === "rename") {
      const box = event.target.elements.to;
      if (box.value === box.defaultValue) return;
      box.defaultValue = box.value; // Enter and leaving the box both ask for it
    }
    queue = queue.then(() => send(address, body));
  });
  editor.addEventListener("change", ({ target }) => target.name === "to" && target.form.requestSubmit(target.form.querySelector("[value=rename]")));
  editor.addEventListener("click", (event) => {
    if (event.target.dataset.spot) point(event.target);
    if (!event.target.matches(".headline a:not([download]), .tabs a")) return;
    event.preventDefault();
    queue.then(() => location.assign(event.target.href));
  });
  editor.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (!target.dataset.spot || !/^(Arrow.*|Enter| )$/.test(key)) return;
    event.preventDefault();
    if (!key.startsWith("Arrow")) return point(target);
    const next = neighbour(target, key) ?? target;
    target.setAttribute("tabindex", -1);
    next.setAttribute("tabindex", 0);
    next.focus();
  });
  openPicture();
}

/** Shows that a large file is being made, and says why if it cannot be. */
async function download(link) {
  const words = link.textContent;
  Object.assign(link, { textContent: link.dataset.download, ariaBusy: true });
  const reply = await ask(link.href);
  if (reply?.ok) {
    const name = decodeURIComponent(reply.headers.get("Content-Disposition").split("''")[1]);
    const href = URL.createObjectURL(await reply.blob());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(URL.revokeObjectURL, 60_000, href);
  } else if (reply) Object.assign(one("#trouble"), { hidden: false, textContent: causeIn(await reply.text()) });
  Object.assign(link, { textContent: words, ariaBusy: false });
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("a, button");
  if (!target) return;
  if (target.rel === "noreferrer") target.target = "_blank"; // a site's own page
  if (target.dataset.download) {
    event.preventDefault();
    if (target.ariaBusy !== "true") download(target);
  }
  if (target.dataset.copy) navigator.clipboard.writeText(target.previousSibling.textContent).then(() => (target.textContent = target.dataset.copy));
});
document.addEventListener("change", ({ target }) => document.getElementById(target.dataset.sends)?.click());
// Enter in a box would press the first button, which starts a whole crawl.
one("#choices")?.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input:not([type=file])") && event.preventDefault());

for (const frame of document.querySelectorAll(".frame")) {
  const first = (one("#tool-pager[aria-current]") && frame.querySelector(".pager")) || frame.querySelector(".record");
  const depth = first?.getBoundingClientRect().top - frame.getBoundingClientRect().top;
  if (depth > frame.clientHeight / 2) frame.scrollTop = depth - frame.clientHeight / 4;
}
if (one("[data-poll]")) setTimeout(poll, POLL_MS, one("[data-poll]"));
if (one("[data-rows]")) browse(one("[data-rows]"));
if (one("#editor")) edit(one("#editor"));
