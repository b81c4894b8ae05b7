"""The form processor against Chromium: the same markup and values must give the same bytes."""

import html
import random
import re

import pytest

from fixtures.server import Reply
from formdiver.engine.fetch.browser.fetcher import BrowserFetcher
from formdiver.forms.model import Request
from formdiver.forms.parser import parse
from formdiver.forms.processor import submit

SEND = """([index, settings]) => {
  const form = document.forms[index];
  for (const [name, values] of Object.entries(settings)) {
    for (const control of [...form.elements].filter((control) => control.name === name)) {
      if (control.options) for (const option of control.options) option.selected = values.includes(option.value);
      else if (/checkbox|radio/.test(control.type)) control.checked = values.includes(control.value);
      else control.value = values[0];
    }
  }
  form.noValidate = true;
  const button = [...document.querySelectorAll(".pressed")].find((button) => button.form === form);
  button ? button.click() : form.submit();
}"""
CASES = {
    "multiple select": '<form><select name=a multiple><option selected>1<option>2<option selected value="3 4">x',
    "list box with no choice": "<form><select name=a size=3><option>1</select><select name=b></select>",
    "disabled first option": "<form><select name=a><option disabled>1<optgroup disabled><option>2</optgroup><option>3",
    "spaces in an option": "<form><select name=a><option> 北\u3000京&nbsp;\n 市 </select>",
    "button with no value": "<form><input name=q><input type=submit name=go class=pressed><button name=no>No</button>",
    "button element": "<form><button name=go class=pressed>Go</button><input name=q>",
    "image button": "<form method=post><input type=image name=go class=pressed><input type=image name=other>",
    "button's own action": "<form action=/a><button class=pressed formaction=/b?x=1 formmethod=post name=b value=1>",
    "base": '<base href="/deep/er/"><form action="../find?old=1#top"><input name=q value=1>',
    "base and no action": '<base href="/deep/"><form method=post><input name=q value=1>',
    "form attribute": "<input name=a form=f value=1><form id=f><input name=b><input name=c form=g></form><input>",
    "form in a table": "<table><form><tr><td><input name=a value=1><tr><td><input name=b></form></table><input name=c>",
    "form closed early": "<div><form><input name=a></div><input name=b value=2></form><input name=c>",
    "disabled fieldset": "<form><fieldset disabled><legend><input name=a></legend><input name=b></fieldset>",
    "two radios checked": "<form><input type=radio name=r value=1 checked><input type=radio name=r value=2 checked>",
    "values that a type rejects": "<form><input type=number name=n value=x><input type=date name=d value=2001-02-31>"
    '<input type=email name=e value=" a@b "><input type=number name=m value=1e3><input type=time name=t value=9>',
    "values that a type supplies": "<form><input type=range name=r><input type=range name=s min=2 max=5>"
    "<input type=range name=t value=500><input type=color name=c><input type=color name=d value=#ABCDEF>",
    "charset and direction": "<form><input type=hidden name=_charset_><input name=q dirname=q.dir>",
    "line breaks": '<form method=post><textarea name="a\nb">\n\nx\ry\r\nz</textarea><input name=c value="1\n2">',
    "not in the form": "<form><template><input name=a></template><input name=c>",
    "file": "<form method=post enctype=multipart/form-data><input type=file name=f><input name='\"' value=1>",
    "accepted charset": '<form accept-charset="x gbk"><input name=q value=北京><input type=hidden name=_charset_>',
}
TEXTS = ["", "a", "two words", "a&b=c+d", "100%", "~*-._!'()", "北京", "臺灣", "é€", "😀", '"<>\\', " x ", "·—"]
CHARSETS = ["utf-8", "gb2312", "big5", "iso-8859-1"]


def random_form(dice):
    def text():
        return html.escape(dice.choice(TEXTS))

    def maybe(word, chance=0.3):
        return word if dice.random() < chance else ""

    controls, settings = [], {}
    for number in range(dice.randint(1, 7)):
        name, kind = f"{dice.choice(['n', '名', 'a b', 'x[]'])}{number}", dice.randrange(5)
        head = f'name="{name}" {maybe("disabled", 0.1)}'
        values = dice.sample(TEXTS, 3)
        if kind == 0:
            options = "".join(f'<option value="{html.escape(value)}" {maybe("selected")}>x' for value in values)
            controls.append(f"<select {head} {maybe('multiple')}>{options}</select>")
        elif kind == 1:
            tick = dice.choice(["checkbox", "radio"])
            controls += [
                f'<input type={tick} {head} value="{html.escape(value)}" {maybe("checked")}>' for value in values
            ]
        elif kind == 2:
            controls.append(f"<textarea {head}>{text()}\n{text()}</textarea>")
        else:
            controls.append(f'<input type={dice.choice(["text", "hidden", "search"])} {head} value="{text()}">')
        if "disabled" not in head and dice.random() < 0.5:
            settings[name] = [dice.choice(values)]
    controls.append(maybe("<input type=hidden name=_charset_>"))
    controls.append(maybe(f'<button class=pressed name=go value="{text()}">Go</button>', 0.6))
    enctype = dice.choice(["", "multipart/form-data", "text/plain"])
    return (
        f'<form action="/sent" method={dice.choice(["get", "post"])} enctype="{enctype}">{"".join(controls)}</form>',
        settings,
    )


@pytest.fixture
def compare(visit, browsers):
    pages = {}

    def site(hit):
        return pages.get(hit.target) if hit.method == "GET" and hit.target in pages else Reply(status=204)

    visitor = visit("", site, mode="never")
    run, server = visitor.run, visitor.server
    fetcher = BrowserFetcher(visitor.client, visitor.reader, browsers, None)

    def both_ways(markup, all_settings, charset="utf-8"):
        codec = {"gb2312": "gbk", "iso-8859-1": "cp1252"}.get(charset, charset)
        body = f"<!doctype html><meta charset={charset}>{markup}".encode(codec, "xmlcharrefreplace")
        pages["/page"] = Reply(body, content_type="text/html")
        forms = parse(run(visitor.client.send(Request(f"{server.url}page")))).forms
        run(fetcher.session.tab.goto(f"{server.url}page") if fetcher.session else fetcher.open(f"{server.url}page"))
        tab = fetcher.session.tab
        for index, settings in enumerate(all_settings):
            button = next((control for control in forms[index].controls if control.element.get("class")), None)
            run(visitor.client.send(submit(forms[index], settings, button)))
            count = len(server.hits)
            tab.relay.act()
            run(tab.frames[0].evaluate(SEND, [index, settings]))
            while len(server.hits) == count:
                run(tab.settle())
            yield gist(server.hits[-2]), gist(server.hits[-1])

    yield both_ways
    run(fetcher.close())


def gist(hit):
    sent = b"\n".join([f"{hit.method} {hit.target} {hit.headers.get('content-type')}".encode(), hit.body])
    return re.sub(rb"WebKitFormBoundary\w{16}", b"", sent)


def test_awkward_markup(compare):
    sent = {name: next(compare(markup, [{}])) for name, markup in CASES.items()}
    assert {name: pair for name, pair in sent.items() if pair[0] != pair[1]} == {}


@pytest.mark.parametrize("charset", CHARSETS)
def test_random_forms(compare, charset):
    dice = random.Random(charset)
    forms, settings = zip(*(random_form(dice) for _ in range(12)), strict=True)
    for markup, (ours, browsers) in zip(forms, compare("".join(forms), settings, charset), strict=True):
        assert ours == browsers, markup
