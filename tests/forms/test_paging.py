from urllib.parse import parse_qs

import pytest

from formdiver.forms.extraction.extractor import Extractor
from formdiver.forms.extraction.paging import find_next, find_offers
from formdiver.forms.model import Offer, Page, Query, Request, Step
from formdiver.forms.parser import Document
from formdiver.forms.reading import Reader

SITE = "http://trees.test/"
RECORDS = "<ol>" + "".join(f"<li class=r>Oak <a href=/tree?n={n}>Next</a>" for n in range(10)) + "</ol>"
STATE = "<input type=hidden name=__VIEWSTATE value=x><input type=hidden name=__EVENTTARGET>"


def result_page(html, query="q=a"):
    document = Document(RECORDS + html, f"{SITE}find?{query}")
    return document, document.root.find_class("r")


def next_of(html, page=1, query="q=a"):
    document, listing = result_page(html, query)
    return find_next(document, page, listing)


def postback(argument, text):
    return f"<td><a href=\"javascript:__doPostBack('grid','Page${argument}')\">{text}</a>"


@pytest.mark.parametrize(
    "html",
    [
        "<a rel=next href=on>Tovább</a>",
        "<link rel=next href=on>",
        *(f"<a href=on>{text}</a>" for text in ("Next »", "next 20", "下一页", "下一頁", "次へ", "Nächste Seite")),
        *(f"<a href=on>{text}</a>" for text in ("Page suivante", "Siguiente", "Próxima", "Следующая", "Older posts")),
        "<a href=on><img src=a.gif alt='Next page'></a>",
        "<a href=on aria-label=Next></a>",
        "<div class=pager><a href=on class='first:ml-0 last:mr-0'>›</a></div>",
        "<a href=on class='px-3 disabled:opacity-50'>Next</a>",
        "<ul class=pagination><li class=next><a href=on><i></i></a></ul>",
        "<p><b>1</b> <a href=on>2</a> <a href=3>3</a> <a href=9>»</a>",
        "<p><a href=1 aria-current=page>1</a> <a href=on>2</a> <a href=3>3</a>",
        "<p>[1] <a href=on>[2]</a>",
        "<p>1-10 <a href=on>11-20</a> <a href=3>21-30</a>",
        "<p>1-10 | <a href=on>11-17</a>",
        "<div class=pager><a href=on>›</a> <a href=9>»</a></div>",
        "<a href=9>Next 10 pages</a> <a href=on>Next</a>",
        "<button onclick=\"location.href='on'\">Next</button>",
        "<p class=pager><select><option value=./1 selected>1<option value=./on>2</select>",
    ],
)
def test_next_links(html):
    request = next_of(html).request
    assert (request.url, dict(request.headers)["Referer"]) == (f"{SITE}on", f"{SITE}find?q=a")


@pytest.mark.parametrize(
    ("here", "page", "others", "expected"),
    [
        ("q=a", 1, ["q=a&page=9"], "q=a&page=2"),
        ("q=a&n=3", 3, ["q=a&n=2"], "q=a&n=4"),
        ("q=a&start=10", 2, ["q=a&start=0", "q=a&start=90"], "q=a&start=20"),
    ],
)
def test_addresses_lead_on_in_any_language(here, page, others, expected):
    links = "".join(f"<a href='?{query}'>{'Ω' * at}</a>" for at, query in enumerate([*others, expected], 1))
    assert next_of(links, page, here).request.url == f"{SITE}find?{expected}"


@pytest.mark.parametrize(
    "html",
    [
        "",
        "<ul class=pagination><li class=disabled><a href=on>Next</a></ul>",
        "<p class=pager><a href=1>1</a> <b>2</b> <a>Next</a>",
        "<p class=pager><a href=1>1</a> <b>2</b> <a href=#>Next</a>",
        "<p class=pager><a href=1>上一页</a> <a href='javascript:;'>下一页</a>",
        "<ul><li><a href=/page/1>About us</a><li><a href=/page/2>Services</a></ul>",
        "<a href=on>Next article</a> <a href=on>Next month</a>",
        "<div class=carousel><a href=# class=next>Next</a></div>",
        "<p>News</p><p>About us</p><p><a href=news>More</a>",
        "<a href='?q=a'>Next</a>",
        "<a href='?q=a&k=2'>Oaks</a> <a href='?q=a&k=3'>Elms</a>",
        "<form method=post>Address <input name=a><button>Next</button></form>",
        "<form method=post><input type=password name=p><button name=n>Next</button></form>",
        "<form method=post><button name=delete>Next</button></form>",
    ],
)
def test_no_next_page(html):
    assert next_of(html, page=2 if "pager" in html else 1) is None


@pytest.mark.parametrize(
    ("inner", "page", "sent"),
    [
        (
            "<input type=hidden name=at value=1><button name=b>Back</button><button name=go value=n>Next</button>",
            1,
            {"at": "1", "go": "n"},
        ),
        (
            f"{STATE}<table><tr><td><span>1</span>{postback(2, 2)}{postback(3, 3)}</table>",
            1,
            {"__EVENTARGUMENT": "Page$2"},
        ),
        (
            f"{STATE}<table><tr>{postback(0, '...')}{postback(4, 4)}<td>5{postback(6, '...')}</table>",
            5,
            {"__EVENTARGUMENT": "Page$6"},
        ),
        ("<select name=page><option>1<option selected>2<option>3</select>", 2, {"page": "3"}),
        ("Page <input name=page value=1> of 6 <input type=submit name=go value=Go>", 1, {"page": "2", "go": "Go"}),
        ("<select name=per_page><option>10</select><select name=page><option>1<option>2</select>", 1, {"page": "2"}),
        (
            "<input type=hidden name=p value=1><a href='javascript:go(2)'>下一页</a>"
            "<script>function go(n) { document.f.p.value = n; document.f.submit(); }</script>",
            1,
            {"p": "2"},
        ),
    ],
)
def test_pagers_that_post_a_form(inner, page, sent):
    request = next_of(f"<form name=f method=post>{inner}</form>", page).request
    fields = parse_qs(request.body.decode())
    assert request.method == "POST" and "b" not in fields
    assert {name: fields[name][0] for name in sent} == sent


@pytest.mark.parametrize(
    "html",
    [
        "<button>Load more</button>",
        "<button type=button>Show more</button>",
        "<button type=button>Show 10 more</button>",
        "<button type=button>Load 20 more</button>",
        "<button type=button>再显示10条</button>",
        "<a href=# onclick=turn(2)>Next</a>",
        "<p class=pager><a href=#>Previous</a> <a href=#>Next</a>",
        "<ul class=pager><li class=active><a>1</a><li><a>2</a></ul>",
    ],
)
def test_pagers_that_need_a_browser(html):
    assert next_of(html).request is None


@pytest.mark.parametrize(
    ("html", "offers"),
    [
        (
            "<a href='?q=a&limit=20'>20</a> <a href='?q=a&limit=500'>500</a>",
            [Offer("page-size", "limit", ("20", "500"))],
        ),
        ("<p>Per page: <a href='?n=20'>20</a> <a href='?n=50'>50</a>", [Offer("page-size", "n", ("20", "50"))]),
        ("<a href='?page=2&size=25'>Next</a>", [Offer("page-size", "size", ("25",))]),
        ("<a href='?sort=age'>Age</a><a href='?sort=-age'>Age</a>", [Offer("sort", "sort", ("age", "-age"))]),
        (
            "<form><select name=per_page><option>10<option>99</select></form>",
            [Offer("page-size", "per_page", ("10", "99"))],
        ),
        ("<a href='?q=a&_size=max'>CSV</a>", [Offer("page-size", "_size", ("max",))]),
        ("<a href='/news.rss?limit=20'>RSS</a>", []),
        ("<form method=post><select name=sort><option>age</select></form>", []),
        ("<p>Pot: <a href='?size=10'>10 litres</a><p><a href='?order=Fagales'>Fagales</a>", []),
        ("<a href='/news?sort=date'>News</a> <a href='?n=2'>Next</a>", []),
    ],
)
def test_offers(html, offers):
    assert list(find_offers(*result_page(html))) == offers


def test_a_lone_double_arrow_that_posts_back_is_the_next_page():
    arrows = "<a class=aspNetDisabled>&lt;&lt;</a> <a href=\"javascript:__doPostBack('On','')\">&gt;&gt;</a>"
    assert b"__EVENTTARGET=On" in next_of(f"<form method=post>{STATE}<div><p>{arrows}</div></form>").request.body


@pytest.mark.parametrize(
    ("before", "after", "is_pager"), [("Page", "of 3", True), ("转到第", "页", True), ("Show", "per page", False)]
)
def test_a_menu_is_a_pager_by_the_words_around_it(before, after, is_pager):
    menu = f"{before} <select name=d><option selected>1<option>2<option>3</select> {after}"
    assert (next_of(f"<form method=post>{STATE}<p>{menu}</form>") is not None) == is_pager


def test_a_number_that_happens_to_fit_makes_no_other_page_the_next():
    assert next_of("<a href='/query?text=oak&p0=2'>View and edit query</a>") is None


def test_page_sizes_may_have_the_address_of_the_next_page_and_orders_may_not():
    page = result_page("<a href='/list?q=a&limit=500'>500</a> <a href='/list?q=a&sort=name'>Name</a>")
    assert find_offers(*page) == ()
    assert find_offers(*page, Request(f"{SITE}list?q=a&after=9")) == (Offer("page-size", "limit", ("500",)),)


@pytest.mark.parametrize("text", ["下一页（青檀）", "Next page (Oaks of the southern uplands and their pests)"])
def test_a_next_link_may_name_the_record_that_it_leads_to(text):
    assert next_of(f"<a href='?from=x'>{text}</a>").request.url == f"{SITE}find?from=x"


def test_a_style_for_pressed_links_does_not_mark_the_current_page():
    links = (f"<a class='active:underline {'current' * (n == 2)}' href=p{n}>{n}</a>" for n in (1, 2, 3))
    assert next_of(f"<p>{' '.join(links)}", page=None).request.url == f"{SITE}p3"


def test_a_remark_in_brackets_does_not_hide_the_next_link():
    found = next_of("<a href='?q=a&o=0'>prev (newer)</a> | <a href='?q=a&o=20'>next (older)</a>", 2, "q=a&o=10")
    assert found.request.url.endswith("o=20")


@pytest.mark.parametrize(("here", "is_followed"), [("donations", True), ("find", False)])
def test_a_link_named_like_an_act_is_followed_only_within_its_own_list(here, is_followed):
    document = Document(RECORDS + "<a href='/donations?q=a&page=2'>Next</a>", f"{SITE}{here}?q=a")
    assert (find_next(document, 1, document.root.find_class("r")) is not None) == is_followed


def test_a_menu_whose_addresses_are_numbered_is_no_pager():
    names = ("Home", "About", "Visit", "News", "Contact")
    menu = "".join(f"<li><a href=/page/{number}>{name}</a>" for number, name in enumerate(names))
    document = Document(f"<ul>{menu}</ul>{RECORDS}", SITE)
    assert find_next(document, 1, document.root.find_class("r")) is None


@pytest.mark.parametrize(
    ("below", "address"),
    [
        ('<div class="pages"><a href="/find?q=oak&page=1">›</a></div>', "http://trees.test/find?q=oak&page=1"),
        ('<ul><li><a href="/find?q=oak&region=2">Kent</a> (5)</li></ul>', None),
    ],
    ids=["pages counted from 0", "a facet's second value"],
)
def test_a_small_number_in_an_address_is_read_by_its_link(below, address):
    document = Document(f"<ol><li>Red oak</li><li>Pin oak</li></ol>{below}", "http://trees.test/find?q=oak")
    found = find_next(document, 1, document.root.xpath("//ol/li"))
    assert (found and found.request.url) == address


def test_a_menu_with_no_name_turns_pages_if_its_addresses_do():
    options = "".join(f"<option value='?q=a&page={n}'>{n}" for n in (1, 2, 3))
    assert next_of(f"<select>{options}</select>", 1).request.url == f"{SITE}find?q=a&page=2"


def test_the_box_of_the_last_page_leads_nowhere():
    assert next_of("<form>Page <input name=page value=6> of 6</form>", 6) is None


@pytest.mark.parametrize(("line", "is_doubted"), [("Page 1 of 6", True), ("第1页 共6页", True), ("Page 1 of 1", False)])
def test_further_pages_that_no_control_leads_to_are_reported(line, is_doubted):
    rows = "".join(f"<tr><td>Oak {n}<td>Bed {n}" for n in range(10))
    html = f"<table><tr><th>Tree<th>Place{rows}</table><p>{line}</p>".encode()
    page = Page(Request(SITE), SITE, 200, "text/html; charset=utf-8", html)
    assert bool(Reader(Extractor()).learn(Step(Query()), page).unexplained) == is_doubted


def test_numbers_alone_lead_on_where_the_address_counts_pages_from_0():
    links = " ".join(f"<a href='?q=a&page={number - 1}'>{number}</a>" for number in (2, 3, 4))
    assert next_of(f"<div>Page 1 of 9 <b>1</b> {links}</div>").request.url.endswith("page=1")


@pytest.mark.parametrize(("method", "is_pressed"), [("get", True), ("post", False)])
def test_a_pager_of_buttons_under_a_heading_that_names_a_change(method, is_pressed):
    form = f"<form method={method} action=/find><input type=hidden name=q value=a><button name=p value=2>Next</button>"
    assert bool(next_of(f"<h2>Checkout</h2>{form}</form>")) is is_pressed
