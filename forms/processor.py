"""FORM PROCESSOR: values in, and out the request that a browser would send for them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from urllib.parse import unquote, unquote_plus, urlsplit, urlunsplit

from lxml.html import HtmlElement
from w3lib.encoding import resolve_encoding

from .html.addresses import encoded, sending_encoding
from .html.controls import BUTTON_TYPES, CHECKED_TYPES, Control, HtmlForm
from .html.text import UNSENT_MARK
from .model import ALL_BUT, BUTTON, EVERY_BOX, Form, Headers, Input, Query, Request, is_facet, trial_name

Settings = Mapping[str, Sequence[str]]  # input name -> the values that it is to send
Entry = tuple[str, str | None]  # None stands for a file input with no file

BOUNDARY = "----WebKitFormBoundaryFormDiver0000001"
_POSTBACK = re.compile(r"""(?:__doPostBack|PostBackOptions)\(\s*['"]([^'"]*)['"]\s*,\s*['"]([^'"]*)['"]""")
_DIRECTED_TYPES = frozenset({"text", "search", "textarea", "tel", "url", "email"})
_CHARSET_NAMES = {
    "cp1252": "windows-1252",
    "cp950": "Big5",
    "cp932": "Shift_JIS",
    "cp949": "EUC-KR",
    "gb18030": "gb18030",
}
_UNSAFE = re.compile(rb"[^\w*. -]")
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


def settings_for(form: Form, query: Query) -> dict[str, tuple[str, ...]]:
    """The query's values, with every other input at its widest."""
    widest = {item.name: item.widest for item in form.inputs if item.widest is not None}
    return widest | _chosen(form, query)


def _chosen(form: Form, query: Query) -> dict[str, tuple[str, ...]]:
    values = {name: value for name, value in query.values.items() if not is_facet(name) and name != BUTTON}
    ticked: dict[str, tuple[str, ...]] = {}
    for group in (*form.groups, *(item for item in form.inputs if item.is_multiple)):
        for name in values.keys() & {group.name, trial_name(group.name)}:
            ticked |= _ticks(form, group, values.pop(name))
    return ticked | {name: (value,) for name, value in values.items()}


def _ticks(form: Form, group: Input, value: str) -> dict[str, tuple[str, ...]]:
    others = tuple(one.value for one in group.options if ALL_BUT + one.value != value)
    ticked = others if value == EVERY_BOX or value.startswith(ALL_BUT) else (value,)
    if group not in form.groups:
        return {group.name: ticked}
    boxes = filter(None, (form.input(one.value) for one in group.options))
    return {box.name: (box.options[0].value,) if box.name in ticked else () for box in boxes}


def pressed_for(form: Form, query: Query) -> Form:
    """The form with the one button that the query asks for, and no choice of others."""
    if not (choice := form.input(BUTTON)):
        return form
    buttons = {option.value: button for option, button in zip(choice.options, form.buttons, strict=True)}
    wanted = buttons.get(query.values.get(BUTTON, ""), form.buttons[0])
    inputs = tuple(item for item in form.inputs if item is not choice)
    return replace(form, inputs=inputs, button=wanted, buttons=())


def fill(form: Form, query: Query, encoding: str | None = None) -> Request:
    form = pressed_for(form, query)
    settings = settings_for(form, query)
    if link := query.link or form.link:
        return _follow(form.html, link, settings, _chosen(form, query).keys(), encoding)
    if form.button and form.button.type == "button" and (event := postback_of(form.button.element)):
        settings |= {"__EVENTTARGET": event[:1], "__EVENTARGUMENT": event[1:]}
    return submit(form.html, settings, form.button, encoding)


def _follow(form: HtmlForm, link: str, settings: Settings, chosen: Collection[str], encoding: str | None) -> Request:
    """The link as the site wrote it, with the `chosen` settings in place of its own, and any others that it lacks."""
    address, _, query = link.partition("?")
    own = [(unquote_plus(pair.partition("=")[0]), pair) for pair in query.split("&") if pair]
    kept = [(name, pair) for name, pair in own if name not in chosen]
    lacking = [(name, value) for name in settings if name not in dict(kept) for value in settings[name] if value]
    added = _urlencoded(lacking, sending_encoding(encoding or _accepted_encoding(form)))
    query = "&".join(filter(None, [*(pair for _, pair in kept), added]))
    return Request(f"{address}?{query}" if query else address, headers=referred_by(form.page_url))


def postback_of(element: HtmlElement) -> tuple[str, str] | None:
    """The target and the argument with which a link, button or menu posts its form back."""
    script = " ".join(element.get(name, "") for name in ("href", "onclick", "onchange"))
    call = _POSTBACK.search(unquote(script).replace("\\", "")) if "PostBack" in script else None
    return (call[1], call[2]) if call else None


def postback(form: HtmlForm, target: str, argument: str = "", settings: Settings | None = None) -> Request:
    """What `__doPostBack(target, argument)` sends: the form as it stands, and no button."""
    return submit(form, {**(settings or {}), "__EVENTTARGET": (target,), "__EVENTARGUMENT": (argument,)})


def submit_choice(form: HtmlForm, control: Control, value: str) -> Request:
    """What setting one menu or checkbox sends: its own postback, or else the form with no button."""
    settings = {control.name: (value,)}
    return postback(form, *event, settings) if (event := postback_of(control.element)) else submit(form, settings)


def submit(form: HtmlForm, settings: Settings, button: Control | None = None, encoding: str | None = None) -> Request:
    """Settings that name no control are sent after the others."""
    encoding = sending_encoding(encoding or _accepted_encoding(form))
    entries = list(_entries(form, settings, button, encoding))
    action = _attribute(form, button, "action").strip()
    address = urlsplit((action and form.resolve(action)) or form.page_url)._replace(fragment="")
    referrer = referred_by(form.page_url)
    if _attribute(form, button, "method").lower() != "post":
        url = urlunsplit(address._replace(query=""))
        return Request(f"{url}?{_urlencoded(entries, encoding)}", headers=referrer)
    content_type, body = _body(entries, _attribute(form, button, "enctype").lower(), encoding)
    page = urlsplit(form.page_url)
    origin = (("Origin", f"{page.scheme}://{page.netloc}"),) if referrer else ()
    return Request(urlunsplit(address), "POST", body, (("Content-Type", content_type), *origin, *referrer))


def referred_by(page_url: str) -> Headers:
    return (("Referer", page_url.partition("#")[0]),) if page_url.startswith("http") else ()


def _urlencoded(entries: Iterable[Entry], encoding: str) -> str:
    def escaped(text: str) -> str:
        return _UNSAFE.sub(lambda byte: b"%%%02X" % byte[0][0], _encoded(text, encoding)).decode().replace(" ", "+")

    return "&".join(f"{escaped(name)}={escaped(value or '')}" for name, value in entries)


def _attribute(form: HtmlForm, button: Control | None, name: str) -> str:
    own = None if button is None else button.element.get(f"form{name}")
    return form.element.get(name, "") if own is None else own


def _accepted_encoding(form: HtmlForm) -> str:
    labels = form.element.get("accept-charset", "").replace(",", " ").split()
    return next(filter(None, map(resolve_encoding, labels)), form.encoding)


def _entries(form: HtmlForm, settings: Settings, button: Control | None, encoding: str) -> Iterator[Entry]:
    settable = {control.name for control in form.controls if control.type not in BUTTON_TYPES | {"hidden"}}
    unsent = {name: list(values) for name, values in settings.items()}
    for control in form.controls:
        if control is button:
            yield from _pressed(control)
        elif control.name and control.type not in BUTTON_TYPES and not _is_left_out(control, settings):
            # A hidden twin of a checkbox or menu carries the fallback value, and keeps it.
            is_twin = control.type == "hidden" and control.name in settable
            wanted = None if is_twin else unsent.get(control.name)
            yield from ((control.name, value) for value in _sent(control, wanted, encoding))
            if control.type in _DIRECTED_TYPES and (name := control.element.get("dirname")):
                yield name, "rtl" if control.element.get("dir") == "rtl" else "ltr"
    named = {control.name for control in form.controls if control.type not in BUTTON_TYPES}
    yield from ((name, value) for name, values in settings.items() if name not in named for value in values)


def _is_left_out(control: Control, settings: Settings) -> bool:
    """A menu that waits for its parent is enabled by the time that it has a value."""
    is_enabled = control.type == "select" and any(settings.get(control.name, ()))
    return UNSENT_MARK in control.element.attrib or (control.disabled and not is_enabled)


def _sent(control: Control, wanted: list[str] | None, encoding: str) -> Sequence[str | None]:
    if control.type == "file":
        return (None,)
    if control.type == "hidden" and control.name.lower() == "_charset_":
        return (_CHARSET_NAMES.get(encoding, encoding.upper()),)
    if wanted is None:
        return control.selected
    if control.type in CHECKED_TYPES:
        return (control.value,) if control.value in wanted else ()
    if control.type == "select":
        return wanted
    return (wanted.pop(0),) if wanted else control.selected


def _pressed(button: Control) -> Iterator[Entry]:
    if button.type == "image":
        prefix = f"{button.name}." if button.name else ""
        yield from ((prefix + axis, "0") for axis in "xy")
    elif button.name and button.type == "submit":
        is_unlabelled = button.element.tag == "input" and "value" not in button.element.attrib
        yield button.name, "Submit" if is_unlabelled else button.value


def _encoded(text: str, encoding: str) -> bytes:
    return encoded(_LINE_BREAK.sub("\r\n", text), encoding)


def _body(entries: list[Entry], enctype: str, encoding: str) -> tuple[str, bytes]:
    if enctype == "multipart/form-data":
        parts = b"".join(_part(name, value, encoding) for name, value in entries)
        return f"{enctype}; boundary={BOUNDARY}", parts + f"--{BOUNDARY}--\r\n".encode()
    if enctype == "text/plain":
        return enctype, _encoded("".join(f"{name}={value or ''}\n" for name, value in entries), encoding)
    return "application/x-www-form-urlencoded", _urlencoded(entries, encoding).encode()


def _part(name: str, value: str | None, encoding: str) -> bytes:
    quoted = _encoded(name, encoding).replace(b"\r", b"%0D").replace(b"\n", b"%0A").replace(b'"', b"%22")
    upload = b'; filename=""\r\nContent-Type: application/octet-stream' if value is None else b""
    head = b'--%s\r\nContent-Disposition: form-data; name="%s"%s' % (BOUNDARY.encode(), quoted, upload)
    return head + b"\r\n\r\n" + _encoded(value or "", encoding) + b"\r\n"
