import pytest

from formdiver.forms.consent import terms_on
from formdiver.forms.model import Page, Request

SEARCH = '<form action="/find"><label>Name <input name="q"></label><button>Search</button></form>'
BOX = '<label><input type="checkbox" name="t"> I agree to the terms of use</label>'
TERMS = "<h1>Terms of use</h1><p>The data come with no warranty.</p>"
RESULTS = "<p>Showing 1 to 2 of 2 results</p><table><tr><td>1<td>Ash<tr><td>2<td>Elm</table>"
NOTICE = "By using this site you accept its terms. <button>I agree</button>"


def found(body, charset="utf-8"):
    url = "http://wells.test/start"
    return terms_on(Page(Request(url), url, 200, f"text/html; charset={charset}", body.encode(charset)))


@pytest.mark.parametrize(
    "body",
    [
        f'<h1>Create an account</h1><form method="post"><input name="user">{BOX}<button>Continue</button></form>',
        f'<h1>Your basket</h1><form method="post">{BOX}<button>Continue</button></form>',
        f'{TERMS}<form method="post" action="/checkout">{BOX}<button>Continue</button></form>',
        f'{TERMS}<form method="post"><button>Agree and subscribe</button></form>',
        '<h1>用户协议</h1><form method="post"><button>同意并注册</button></form>',
        f'{TERMS}<a href="/leave">I do not agree</a>',
        f'{SEARCH}<div class="notice-bar">{NOTICE}</div>',
        f"{SEARCH}<div>{NOTICE}</div>",
        f"{RESULTS}<div>{NOTICE}</div>",
        '<p>This site uses cookies. <button>Accept</button></p><a href="/legal">Terms</a>',
        f"{TERMS}<p>You agree to be bound by them.</p>",
    ],
)
def test_what_is_no_wall_of_terms(body):
    assert found(body) is None


@pytest.mark.parametrize(
    ("body", "sent"),
    [
        (f'<header>{SEARCH}</header>{TERMS}<a href="/in">Yes, I accept</a>', "http://wells.test/in"),
        (f"{TERMS}<input type=button value=Accept onclick=\"location.href='/in'\">", "http://wells.test/in"),
        (f'{TERMS}<form method="post">{BOX}<button name="go" disabled>Continue to search</button></form>', "t=on&go="),
        (
            f'<form method="post"><input type="hidden" name="__VIEWSTATE" value="s"><header><input name="q"></header>'
            f"{TERMS}<a href=\"javascript:__doPostBack('ok','')\">I Agree</a></form>",
            "__VIEWSTATE=s&q=&__EVENTTARGET=ok&__EVENTARGUMENT=",
        ),
        (
            '<h3>免责声明</h3><form method="post"><button name="a" value="n">不同意</button>'
            '<button name="a" value="y">我已阅读并同意</button></form>',
            "a=y",
        ),
    ],
)
def test_the_request_that_agrees(body, sent):
    request = found(body, "gbk").request()
    assert (request.body.decode() if request.body else request.url) == sent
