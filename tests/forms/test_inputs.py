import pytest

from formdiver.forms.analyzer import analyze_forms
from formdiver.forms.model import Query, Range
from formdiver.forms.parser import Document
from formdiver.forms.processor import settings_for


def form_of(inner):
    return analyze_forms(Document(f"<form>{inner}<button>Search</button></form>", "http://trees.test/"))[0]


def menu(name, *labels, extra=""):
    return f"<select name={name} {extra}>{''.join(f'<option>{label}' for label in labels)}</select>"


def choices(kind, *labels, checked=None):
    return "".join(f"<input type={kind} name=x value='{one}' {'checked' * (one == checked)}> {one} " for one in labels)


@pytest.mark.parametrize(
    ("html", "label"),
    [
        ("<label for=i>Species *:</label> Other <input id=i name=x>", "Species"),
        ("<b id=l>Species</b><input name=y><input name=x aria-labelledby=l>", "Species"),
        (f"<label>Species {menu('x', 'Oak')}</label>", "Species"),
        ("Other <input name=x data-fd-label=Species>", "Species"),
        ("<table><tr><td>Town<td><input name=y><td>树种：<td><input name=x></table>", "树种"),
        ("<table><tr><th>Species<th>Town<tr><td><input name=x><td><input name=y></table>", "Species"),
        ("<fieldset><legend>Species</legend><input name=x></fieldset>", "Species"),
        ("Town <input name=y><input name=x placeholder=Species>", "Species"),
        (f"Species: {choices('radio', 'Oak', 'Elm')}", "Species"),
        ("Year from <input name=y> to <input name=x>", "Year to"),
    ],
)
def test_labels(html, label):
    assert form_of(html).input("x").label == label


@pytest.mark.parametrize(
    ("html", "widest", "options"),
    [
        ("<input name=x value='Type here'>", ("",), []),
        ("<select name=x><option value=0>全部<option value=1>橡树</select>", ("0",), ["1"]),
        ("<select name=x><option value=-1>Choose...<option>Oak</select>", ("-1",), ["Oak"]),
        ("<select name=x><option value=''>Choose<option value=9>Any<option>Oak</select>", ("9",), ["Oak"]),
        (menu("x", "Abbey", "All Saints"), None, ["Abbey", "All Saints"]),
        (choices("radio", "Oak", "Both", checked="Oak"), ("Both",), ["Oak"]),
        (choices("checkbox", "Oak", "Elm"), (), ["Oak", "Elm"]),
        (choices("checkbox", "Oak", "Elm", checked="Oak"), ("Oak", "Elm"), ["Oak", "Elm"]),
        ("<input type=checkbox name=x> Include felled trees", ("on",), ["on", ""]),
        ("<input type=checkbox name=x checked> Only living trees", (), ["on", ""]),
        ("<select name=x disabled></select>", (), []),
    ],
)
def test_widest_setting(html, widest, options):
    item = form_of(html).input("x")
    assert (item.widest, [option.value for option in item.options]) == (widest, options)


@pytest.mark.parametrize(
    ("html", "role"),
    [
        ("排序 " + menu("x", "价格", "时间"), "sort"),
        (menu("x", "Newest", "Oldest"), "sort"),
        ("Order " + menu("x", "Fagales", "Rosales"), "filter"),
        ("Show " + menu("x", 10, 20, 50), "page-size"),
        ("Height " + menu("x", 10, 20, 50), "filter"),
        ("Treffer pro Seite <input name=x value=20>", "page-size"),
        ("Start at <input name=x value=0>", "fixed"),
        ("Names start with <input name=x>", "filter"),
        (choices("radio", "All words", "Any word"), "fixed"),
        (menu("x", "this sentence", "all of these words", "one of these words"), "fixed"),
        (menu("x", "sensitive", "insensitive"), "fixed"),
        (menu("x", "Exact", "Starts with", "Sounds like"), "fixed"),
        (menu("x", "精准", "模糊"), "fixed"),
        ("<select name=x><option value=partial>osa sanasta<option value=exact>koko sana</select>", "fixed"),
        ("<select name=x><option value=all>Everywhere<option value=OR>Oregon</select>", "filter"),
        ("Payment " + menu("x", "Partial", "Full"), "filter"),
        ("Site " + menu("x", "Sensitive", "Not sensitive"), "filter"),
        ("Has: " + choices("checkbox", "Abstract", "Full text"), "filter"),
        ("Columns: " + choices("checkbox", "Girth", "Age"), "fixed"),
        (menu("c", "", "Name", "Year") + menu("o", "=", "contains") + "<input name=x>", "fixed"),
        (menu("c", "Title", "Author") + menu("o", "equals", "contains") + "<input name=x>", "filter"),
        ("<div style='display:none'>Website <input name=x></div><input name=q>", "fixed"),
        ("<div class=advanced hidden>Town <input name=x></div>", "filter"),
        (menu("x", "Oak", "Elm", extra="style=display:none"), "filter"),
    ],
)
def test_roles(html, role):
    assert form_of(html).input("x").role == role


@pytest.mark.parametrize(("options", "role"), [(("List", "Grid"), "fixed"), (("Oaks", "Elms", "Pines"), "filter")])
def test_a_menu_called_view_may_choose_the_records(options, role):
    assert form_of("<input name=q>" + menu("view", *options)).input("view").role == role


@pytest.mark.parametrize("names", ["xxx", "abc"])
def test_boxes_that_say_where_to_search_are_all_ticked(names):
    pairs = list(zip(names, ("Title", "Author", "Body"), strict=True))
    boxes = "".join(f"<label><input type=checkbox name={name} value={part}>{part}</label>" for name, part in pairs)
    form = form_of(f"<input name=q><fieldset><legend>Search in</legend>{boxes}</fieldset>")
    assert not form.groups
    assert [item.name for item in form.inputs if item.role == "filter"] == ["q"]
    assert [(name, part) for name, parts in settings_for(form, Query()).items() for part in parts if part] == pairs


def test_a_search_in_menu_is_held_at_its_broadest():
    form = form_of("<input name=q>" + menu("x", "Title", "Author", "All fields"))
    assert form.input("x").role == "fixed"
    assert settings_for(form, Query()) == {"q": ("",), "x": ("All fields",)}


@pytest.mark.parametrize(
    ("html", "attribute", "value"),
    [
        ("Town* <input name=x>", "required", True),
        ("Town <input name=x> <b>*</b>", "required", True),
        ("城市(必填) <input name=x>", "required", True),
        ("Text* <input name=x><p>* Looks in the titles and in the descriptions too", "required", False),
        ("Planted <input name=x placeholder=TT.MM.JJJJ>", "holds", "date"),
        ("Year <input name=x>", "holds", "number"),
        ("Published by <input name=x>", "holds", "text"),
        ("Name <input name=x> (at least 3 characters)", "min_length", 3),
        (menu("x", "Oak", extra="onchange=this.form.submit()"), "reloads", True),
    ],
)
def test_hints(html, attribute, value):
    assert getattr(form_of(html).input("x"), attribute) == value


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Min price <input name=a> Max price <input name=b>", Range("a", "b", "price", "number")),
        ("Girth between <input type=number name=a> and <input type=number name=b>", Range("a", "b", "Girth", "number")),
        ("日期 <input name=a> 至 <input name=b>", Range("a", "b", "日期", "date")),
        (
            "<input name=girth_min><input name=q><input name=girth_max>",
            Range("girth_min", "girth_max", "girth", "number"),
        ),
        (
            "<fieldset><legend>Sown</legend>" + "<input type=date name=a><input type=date name=b>",
            Range("a", "b", "Sown", "date"),
        ),
        (f"Jahr von {menu('a', '', 1990, 2000)} bis {menu('b', '', 1990, 2000)}", Range("a", "b", "Jahr", "year")),
        ("Planted since <input type=date name=a>", Range("a", None, "Planted", "date")),
        ("Sown <input name=a placeholder=YYYY> to <input name=b placeholder=YYYY>", Range("a", "b", "Sown", "year")),
        ("发布日期 <input name=a placeholder='开始日期 - 结束日期'>", Range("a", "a", "发布日期", "date")),
        (
            "发布日期 <input name=a placeholder=开始日期> <input name=b placeholder=结束日期>",
            Range("a", "b", "发布日期", "date"),
        ),
        (
            "Filed <input name=a placeholder='Start date'><input name=b placeholder='End date'>",
            Range("a", "b", "Filed", "date"),
        ),
        ("Filed between <input name=a>", Range("a", "a", "Filed", "date")),
        ("Sitting <input type=date name=a>", Range("a", "a", "Sitting", "date")),
        ("年度 <input name=a>", Range("a", "a", "年度", "year")),
        ("<input name=a placeholder=发表日期><input name=b placeholder=->", Range("a", "b", "发表日期", "date")),
        ("Costs from <input name=a> to <input name=b>", Range("a", "b", "Costs", "number")),
        ("Girth <input name=lo> - <input name=hi>", Range("lo", "hi", "Girth", "number")),
        ("Permit <input name=series> - <input name=serial>", None),
        ("Registered name <input name=a>", None),
        ("Look for <input name=dt-search>", None),
        ("From city <input name=from> To city <input name=to>", None),
        ("From <input name=from> To <input name=to>", None),
        (f"Date {menu('a', '', 2019, 2020)} - {menu('b', '', 1, 2)}", None),
    ],
)
def test_ranges(html, expected):
    assert form_of(html).ranges == ((expected,) if expected else ())


def test_neighbours_pair_first_where_all_names_share_a_prefix():
    form = form_of("日期 <input name=f_from> - <input name=f_to> 金额 <input name=f_lo> - <input name=f_hi>")
    assert [found.names for found in form.ranges] == [("f_from", "f_to"), ("f_lo", "f_hi")]


def boxes(*names):
    return "".join(f"<input name={name}>" for name in names)


@pytest.mark.parametrize(
    ("html", "ends"),
    [
        (
            "日期 <input name=a>年<input name=b>月<input name=c>日 至 <input name=d>年<input name=e>月<input name=f>日",
            ["abc", "def"],
        ),
        (
            " - ".join(
                menu(day, *range(1, 32)) + menu(month, *range(1, 13)) + menu(year, 110, 111)
                for year, month, day in ("abc", "def")
            ),
            ["abc", "def"],
        ),
        (boxes("fromYear", "toYear", "fromMonth", "toMonth"), [("fromYear", "fromMonth"), ("toYear", "toMonth")]),
        (f"{menu('a', '平成', '令和')}<input name=b>年 ～ {menu('c', '平成', '令和')}<input name=d>年", ["ab", "cd"]),
        (f"Decided {boxes('dd', 'mm', 'yyyy')}", [("yyyy", "mm", "dd")]),
    ],
)
def test_a_date_in_parts_is_one_end_of_a_range(html, ends):
    (found,) = form_of(html).ranges
    units = [[end[unit] for unit in ("era", "year", "month", "day") if unit in end] for end in map(dict, found.parts)]
    assert units == list(map(list, ends))


def test_two_dates_with_names_of_their_own_are_no_period():
    form = form_of(f"Born {boxes('b_year', 'b_month', 'b_day')} Died {boxes('x_year', 'x_month', 'x_day')}")
    assert [(found.label, found.low, found.high) for found in form.ranges] == [
        ("Born", "b_year", "b_year"),
        ("Died", "x_year", "x_year"),
    ]


@pytest.mark.parametrize(
    ("html", "widest"),
    [
        ("日期 <input name=a value=113/05/01> 至 <input name=b value=113/05/31>", ["001/01/01", "188/12/12"]),
        ("Date <input name=a value='01/05/2567 - 31/05/2567'>", ["01/01/2443 - 12/12/2642"]),
        (
            "<input name=a value=2024>年<input name=b value=5>月至<input name=c value=2024>年<input name=d value=6>月",
            ["1900", "01", "2099", "12"],
        ),
    ],
)
def test_a_preset_period_is_widened_in_its_own_calendar(html, widest):
    (preset,) = form_of(html).presets
    assert [value for _, value in preset.widenings[0]] == widest


def test_a_query_builders_own_menus_filter_nothing():
    columns = ("", "Title", "Author", "Created", "Colour")
    form = form_of(
        f"<p>And {menu('a', *columns)}<p>{menu('add_filter', *columns)}<p>Group results by {menu('g', *columns)}"
    )
    assert [item.role.name for item in form.inputs] == ["FIXED", "FIXED", "SORT"]


def test_a_condition_on_any_column_is_a_filter():
    columns = "<select name=col><option value=''>(anywhere)<option>name<option>year</select>"
    form = form_of(f"{columns}{menu('op', '', '&lt;=', '&gt;=')}<input name=x>")
    assert [item.role.name for item in form.inputs] == ["FIXED", "FIXED", "FILTER"]
