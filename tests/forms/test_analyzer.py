from urllib.parse import parse_qs

import pytest

from formdiver.forms.analysis.nearby import search_links
from formdiver.forms.analyzer import analyze_forms, choose_form
from formdiver.forms.model import Query
from formdiver.forms.parser import Document
from formdiver.forms.processor import fill

MENU = "<select name=kind><option value=''>All<option>Oak<option>Elm</select>"
STATE = "<input type=hidden name=__VIEWSTATE value=x><input type=hidden name=__EVENTTARGET>"
LOGIN = "<div>User <input name=user> Password <input type=password name=pw><button name=in>Log in</button></div>"
NEWSLETTER = "<div>Email <input name=mail><input type=submit name=join value=Subscribe></div>"
SEARCH = f"<div><p>Name <input name=name><p>Kind {MENU}<p><input type=submit name=go value=Search></div>"


def page(html):
    return Document(html, "http://trees.test/here")


def get(inner, action=""):
    return f"<form action='{action}'>{inner}</form>"


def post(inner, action=""):
    return f"<form method=post action='{action}'><input type=hidden name=csrf value=1>{inner}</form>"


@pytest.mark.parametrize(
    "html",
    [
        get("<input name=q>"),
        "<form id=filters><button type=button>Add filter</button><button>Search</button></form>",
        get("Name <input name=n><input type=submit>"),
        get(f"{MENU}<button>Update</button>"),
        post("Name <input name=n><button>Search</button>", "/register/"),
        post(f"{MENU}<button>Show</button>"),
        post(f"Name contains <input name=n>{MENU}<input type=submit value=Submit>"),
        post("Registration <input name=r><button>Find</button>"),
        post("Name <input name=n> Email <input name=email> Room <input name=r><button>Search</button>"),
        post("Terms <textarea name=t></textarea><button>Search</button>"),
        post("<input name=t><button>Search</button><button name=s>Save search</button>"),
        post("企业名称 <input name=mc> 注册号 <input name=zch><input type=submit value='查 询'>"),
        post("書名 <input name=a><input type=submit value=搜尋>"),
        post("<input name=a><input type=image src=/i/btn_search.gif>"),
        *(
            post(f"<input name=a><button>{word}</button>")
            for word in "検索 Suchen Rechercher Buscar Pesquisar Найти".split()
        ),
        "<div><input type=search placeholder='Find a tree'></div>",
    ],
)
def test_searches_are_accepted(html):
    (form,) = analyze_forms(page(html))
    assert (form.kind, form.searchable) == ("search", True)


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        (post(LOGIN), "login"),
        (post("<input name=q><input type=password name=p><button>Search</button>"), "login"),
        (post("<input name=u><input type=password name=a><input type=password name=b>"), "registration"),
        (post(NEWSLETTER), "subscription"),
        (get("<input type=email name=e><button>Go</button>"), "subscription"),
        (post("<h2>Find your account</h2>Email <input name=e><button>Search</button>"), "subscription"),
        (post("<input name=q><button>Save search</button>", "/search"), "edit"),
        (post(f"{MENU}<button>Add to cart</button>"), "order"),
        (post("Coupon <input name=c><button>Apply</button>"), "order"),
        (post("Subject <input name=s><textarea name=t></textarea><button>Go</button>"), "contact"),
        (post("<input name=a><input type=submit value=发表评论>"), "contact"),
        (post("<input type=file name=f><button>Search</button>"), "edit"),
        (post("<select name=action><option value=''>--<option>Delete selected</select><button>Go</button>"), "edit"),
        (get("<input type=hidden name=action value=delete><input name=q><button>Go</button>"), "edit"),
        (post(f"<input type=hidden name=_method value=PUT>{MENU}<button>Apply</button>"), "edit"),
        (post(f"{MENU}<button>Go</button>", "/trees/7/delete"), "edit"),
        (post(f"{MENU}<button>Update</button>"), "edit"),
        (post(f"<h2>Preferences</h2>{MENU}<button>Apply</button>"), "edit"),
        (post("<input type=radio name=a value=1>Oak <input type=radio name=a value=2>Elm<button>OK</button>"), "other"),
        (get(f"{MENU}<button>Export CSV</button>"), "other"),
        (get("<select name=lang><option>English<option>Deutsch</select><button>Go</button>"), "other"),
        (post("Name <input name=n><input type=submit>"), "other"),
        ("Name <input name=n>", "other"),
    ],
)
def test_other_forms_are_never_searchable(html, kind):
    (form,) = analyze_forms(page(html))
    assert (form.kind, form.searchable) == (kind, False)


def test_a_page_wide_form_offers_only_its_search():
    (form,) = analyze_forms(page(post(STATE + LOGIN + SEARCH + NEWSLETTER)))
    assert [item.name for item in form.inputs] == ["name", "kind"]
    assert parse_qs(fill(form, Query()).body.decode()).keys() == {"csrf", "__VIEWSTATE", "go"}


@pytest.mark.parametrize(("label", "is_offered"), [("含已注销企业", True), ("顯示註銷記錄", True), ("注销账户", False)])
def test_struck_off_records_are_told_from_logging_out(label, is_offered):
    box = f"<p><label><input type=checkbox name=c1 value=1>{label}</label>"
    (form,) = analyze_forms(page(post(STATE + SEARCH.replace("<p><input type=submit", f"{box}<p><input type=submit"))))
    assert ("c1" in [item.name for item in form.inputs]) == is_offered


def test_a_page_wide_form_is_not_a_search_for_the_box_in_its_margin():
    box = "<div><input name=q><input type=submit name=go value=Search></div>"
    assert not analyze_forms(page(post(f"{STATE}{box}<h1>Log in</h1>{LOGIN}")))[0].searchable


def test_a_postback_link_serves_as_the_button():
    link = "<a href=\"javascript:__doPostBack('find','')\">Search</a>"
    (form,) = analyze_forms(page(post(f"{STATE}Name <input name=n>{link}")))
    assert parse_qs(fill(form, Query()).body.decode())["__EVENTTARGET"] == ["find"]


def test_the_button_is_the_one_that_searches():
    buttons = "".join(f"<button name=do value={word}>{word}</button>" for word in ("Clear", "Next", "Export", "Find"))
    assert analyze_forms(page(get(f"<input name=q>{buttons}")))[0].button.value == "Find"


@pytest.mark.parametrize(
    "html",
    [
        f"<header>{get('<input name=q><button>Search</button>')}</header>{get(f'{MENU}<button>Show</button>')}",
        get("<input name=q>") + get(SEARCH),
        get(SEARCH, "http://engine.example/search") + get("<input name=q>"),
    ],
)
def test_the_pages_own_form_is_chosen(html):
    assert choose_form(analyze_forms(page(html))).html.index == 1


def test_nothing_is_chosen_without_a_search():
    assert choose_form(analyze_forms(page(post(LOGIN)))) is None


def test_nearby_links():
    document = page(
        "<a href=/about>About</a><a href=/s>Search</a><a href=/a>高级检索</a><a href=/h>Help</a>"
        "<a href=/t>Search tips</a>"
        "<a href=/search/logout>Search</a><a href=/x>Save search</a><a href=//other.example/>Search</a><iframe src=/f>"
    )
    assert [url.rpartition("/")[2] for url in search_links(document)] == ["a", "s", "f"]


@pytest.mark.parametrize(
    ("path", "action", "heading", "pressed"),
    [
        ("/query", "/query", "Trees (57 matches)", "again"),
        ("/query", "/query", "Trees", None),
        ("/query", "/query/7", "Trees (57 matches)", None),
        ("/trees", "/trees", "Trees (57 matches)", None),
        ("/admin/search", "/admin/search", "Index (57 documents)", None),
    ],
)
def test_a_posted_update_is_pressed_only_over_its_own_results(path, action, heading, pressed):
    buttons = "<input type=submit name=drop_filter value='–'><input type=submit name=again value=Update>"
    (form,) = analyze_forms(Document(f"<h1>{heading}</h1>{post(MENU + buttons, action)}", f"http://trees.test{path}"))
    assert (form.button.name if form.searchable else None) == pressed


def test_a_box_in_the_banner_yields_to_the_pages_own_menu():
    box, menu = get("<input name=q><button>Search</button>"), get(f"{MENU}<button>Search</button>")
    assert choose_form(analyze_forms(page(f"<div id=banner>{box}</div>{menu}"))).html.index == 1


@pytest.mark.parametrize(
    ("own", "sibling", "other"),
    [
        ("www.one.gov.cn", "data.one.gov.cn", "two.gov.cn"),
        ("a.co.uk", "www.a.co.uk", "b.co.uk"),
        ("10.0.1.1", "10.0.1.1:81", "10.9.1.1"),
    ],
)
def test_a_public_suffix_is_not_one_site(own, sibling, other):
    links = "".join(f"<a href=http://{host}/s>Search</a>" for host in (other, sibling))
    forms = get(SEARCH, f"http://{other}/") + get("<input name=q><button>Search</button>", f"http://{sibling}/")
    document = Document(links + forms, f"http://{own}/")
    assert search_links(document) == [f"http://{sibling}/s"]
    assert choose_form(analyze_forms(document)).html.index == 1


def test_the_boxes_of_closed_menus_yield_to_a_form():
    menus = "".join(
        f"<div><b>{name}</b><div class='search' hidden><input type=search name={name} placeholder='Search {name}'>"
        f"<a href='?{name}=1'>One</a></div></div>"
        for name in ("labels", "owners", "towns", "teams", "years")
    )
    forms = analyze_forms(Document(f"<main><form><input type=search name=q></form>{menus}</main>", "http://a.test/"))
    assert [form.searchable for form in forms] == [True, True]
    assert choose_form(forms) is forms[0]


def test_the_sites_own_search_is_no_part_of_a_search_that_shares_its_form():
    header = "<header><input name=s placeholder='Search this site'><input type=submit name=site value=Go></header>"
    boxes = "<label>Title <input name=title></label><label>Judge <input name=judge></label>"
    main = f"<main>{boxes}<p><input type=submit name=cases value=Go></p></main>"
    html = f"<form method=post action=/search><input type=hidden name=__VIEWSTATE>{header}{main}</form>"
    form = choose_form(analyze_forms(Document(html, "http://cases.test/search")))
    assert (form.button.name, [item.name for item in form.inputs]) == ("cases", ["title", "judge"])


@pytest.mark.parametrize(("in_row", "is_search"), [("", True), ("<input name=qty value=1>", False)])
def test_the_buttons_of_a_lists_rows_are_no_part_of_the_search_above_it(in_row, is_search):
    search = "<div><label>Keywords <input name=q></label><input type=submit name=go value=Submit></div>"
    rows = f"<tr><td>Atlas<td>{in_row}<td><button name=add>Add to basket</button>" * 4
    html = f"<form method=post action=/books>{STATE}<h1>Books</h1>{search}<table>{rows}</table></form>"
    form = choose_form(analyze_forms(Document(html, "http://books.test/books")))
    sent = parse_qs(fill(form, Query()).body.decode(), keep_blank_values=True) if form else {}
    assert "add" not in sent and ("go" in sent or not is_search)
    assert not form or [item.name for item in form.inputs] == ["q"]


def test_a_button_in_the_pages_head_is_not_pressed_for_a_loose_box():
    head, box = "<header><button>Launch</button></header>", '<input type="search" aria-label="Search the trees">'
    assert analyze_forms(Document(head + box, "http://trees.test/"))[0].button is None
    beside = analyze_forms(Document(f"{head}{box}<button>Dig</button>", "http://trees.test/"))[0].button
    assert beside.element.text == "Dig"


@pytest.mark.parametrize(
    ("main", "names"),
    [
        ("<input type=search name=q>", ["q"]),
        ("<label>Title <input name=title></label><button>Search</button>", ["title"]),
        ("<input type=search name=brand><label><input type=checkbox name=oak> Oak</label>", ["site", "brand", "oak"]),
    ],
)
def test_the_sites_loose_box_joins_only_controls_that_may_refine_it(main, names):
    form = choose_form(analyze_forms(page(f"<nav><input name=site placeholder=Search></nav><div>{main}</div>")))
    assert [item.name for item in form.inputs] == names


@pytest.mark.parametrize(
    ("own", "pressed"), [("<button type=button>Search</button><button>GO</button>", "Search"), ("", None)]
)
def test_a_records_own_button_is_not_pressed_for_a_loose_box(own, pressed):
    records = "".join(f"<div class=item><button>{name}</button></div>" for name in ("Oak Cafe", "Elm Bar", "Ash Inn"))
    form = choose_form(analyze_forms(page(f"<input type=search name=q>{own}{records}")))
    assert (form.button and form.button.element.text) == pressed


@pytest.mark.parametrize(("picture", "is_search"), [("btn_go.gif", True), ("b17.gif", False), ("go_save.gif", False)])
def test_a_picture_with_no_words_says_what_its_file_is_called(picture, is_search):
    menu = "Town: <select name=t><option>Ash<option>Elm<option>Oak</select>"
    html = f"<form method=post action=permits.aspx>{menu}<input type=image name=b src=img/{picture}></form>"
    assert analyze_forms(page(html))[0].searchable == is_search


def test_a_button_that_opens_the_filters_is_not_the_search():
    html = "<input type=search name=q><button aria-haspopup=dialog>Filter</button><button>Search</button>"
    assert choose_form(analyze_forms(page(html))).button.element.text == "Search"
