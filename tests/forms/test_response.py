import pytest

from formdiver.forms.model.source_end import SourceEnd
from formdiver.forms.parser import Document
from formdiver.forms.response import Claims, analyze_response, boilerplate_of, form_page_claims, signature
from formdiver.forms.responses.endings import Endings
from formdiver.forms.statements.dates import date_formats_in
from formdiver.forms.statements.lines import read_lines

FRAME = "<h1>Trees</h1><form><input name=q><button>Search</button></form><p>Enter at least 3 characters.</p>"


def page(html):
    return Document(html, "http://trees.test/")


def reply(html, rows=10, typed=(), status=200, frame=FRAME):
    document = page(f"{frame}<div>{html}</div><ol>{'<li>No results: 99 matches, captcha' * rows}</ol>")
    return analyze_response(document, status, typed, list(document.root.iter("li")), rows, boilerplate_of(page(FRAME)))


@pytest.mark.parametrize(
    ("html", "total"),
    [
        ("Results <b>1</b> - <b>10</b> of <b>1,234</b> (0.05 seconds)", 1234),
        ("Items 1 to 10 (57 in all)", 57),
        ("Items 1~10 of 57", 57),
        ("10 per page, 57 total", 57),
        ("共 <b>57</b> 条，每页 10 条", 57),
        ("10条每页 共57条", 57),
        ("符合条件的企业有57家", 57),
        ("查詢結果(57)", 57),
        ("<p class='hidden sm:flex'>Showing 1 to 10 of 57 results", 57),
        ("<p class='d-none d-md-block'>Showing 1 to 10 of 57 results", 57),
        ("<p class='hidden sm:px-2'>Showing 1 to 10 of 57 results", None),
        ("11..20 out of 57", 57),
        ("Showing 1 to 10 of 57 entries (filtered from 900 total entries)", 57),
        ("Showing 10 of 57", 57),
        ("<a href=?p=20>20</a> <b>21</b> Next Last", None),
        ("<p>More than 50 records matched.<p>Page 1 of 5 (118 items)", 118),
        ("We found 12 glyphs", 12),
        ("57 record(s) matched. Page 1 of 6.", 57),
        ("Page 1 of 6, 57 results, 10 results per page", 57),
        ("12 of 380 records match", 12),
        ("57 results (900 in total)", 57),
        ("50,000 rows", 50000),
        ("Results: 57", 57),
        ("Search results (57)", 57),
        ("Total records: 57", 57),
        ("57 oaks", 57),
        ("Page 1 of 6 - 57 entries", 57),
        ("Free delivery on 25 items", None),
        ("<a href=?p=5>5</a> <a href=?p=6>6</a> 157 results", 157),
        ("第1-10条结果，共75条", 75),
        ("共 8 页 75 条记录 每页 10 条 当前第 1 页", 75),
        ("页次：1/8 每页10条 总数：75", 75),
        ("为您找到相关结果75个", 75),
        ("共 8 页 75 条记录，当前第 1 页", 75),
        ("75 results, showing page 1", 75),
        ("共有 75 筆資料，第 1 / 8 頁", 75),
        ("75件中 1～10件を表示", 75),
        ("検索結果：75件", 75),
        ("1.234 Treffer", 1234),
        ("Treffer 1 bis 10 von insgesamt 57", 57),
        ("Résultats 1 à 10 sur 1\u202f234", 1234),
        ("Se han encontrado 57 registros", 57),
        ("Exibindo 1 a 10 de 57 itens", 57),
        ("Найдено 1 234 документа", 1234),
        ("Показано с 1 по 10 из 57", 57),
        ("Page 1 of 6", None),
        ("Pages 1-5 of 60", None),
        ("共 60 页", None),
        ("Showing 10 results", None),
        ("20 results per page", None),
        ("Only the first 200 are shown", None),
        ("Search took 12 ms", None),
        ("2019 Annual report", None),
        ("<a href=?k=oak>Oak: 31 results</a>", None),
        ("<p>31 results<p>26 results", None),
        ("<p hidden>31 results", None),
        ("约 30 万条结果", None),
    ],
)
def test_totals(html, total):
    response = reply(html)
    assert (response.verdict, response.total, response.approximate) == ("results", total, False)


@pytest.mark.parametrize("html", ["1-10 of about 500", "More than 500 results", "500+ results", "找到约 500 条"])
def test_approximate_totals(html):
    assert (reply(html).total, reply(html).approximate) == (500, True)


@pytest.mark.parametrize(
    ("html", "total", "cap", "truncated"),
    [
        ("Only the first 200 are shown.", None, 200, True),
        ("Showing the first 200 of 950 matches", 950, 200, True),
        ("共950条，仅显示前200条", 950, 200, True),
        ("57 results. At most 200 results are listed.", 57, 200, False),
        ("Too many matches: the list was cut short", None, None, True),
        ("非会员仅可查看10条", None, 10, True),
        ("This is a partial list.", None, None, True),
        ("Save up to 50 on selected tools", None, None, False),
    ],
)
def test_caps(html, total, cap, truncated):
    response = reply(html)
    assert (response.total, response.cap, response.truncated) == (total, cap, truncated)


@pytest.mark.parametrize(
    ("html", "status", "verdict"),
    [
        ("", 200, "empty"),
        ("No trees found. Please refine your search.", 200, "empty"),
        ("没有找到相关记录，请输入其他关键词", 200, "empty"),
        ("No results", 404, "empty"),
        ("Not here", 404, "error"),
        ("Too many matches.", 200, "too-many"),
        ("Please narrow your search.", 200, "too-many"),
        ("查询结果过多", 200, "too-many"),
        ("Please enter a town.", 200, "refused"),
        ("Ungültiges Datum", 200, "refused"),
        ("<p class=error>Virheellinen syöte</p>", 200, "refused"),
        ("", 400, "refused"),
        ("Your session has expired.", 200, "expired"),
        ("CSRF verification failed.", 403, "expired"),
        ("系统繁忙，请稍后再试", 200, "error"),
        ("", 503, "error"),
        ("The system is down for maintenance", 200, "error"),
        ("You have exceeded the daily search limit", 200, "error"),
        ("查询超时", 200, "error"),
        ("今日查询次数已用完", 200, "error"),
        ("The search failed. Narrow your query.", 200, "too-many"),
        ("This window was idle for too long.", 200, "expired"),
        ("We could not find anything. An error occurred.", 200, "error"),
        ("More than 500 records match.", 200, "too-many"),
        ("These words were ignored: the. No matches were found.", 200, "refused"),
        ("验证码错误", 200, "blocked"),
        ("Checking your browser", 503, "blocked"),
        ("You must fill in one or more fields.", 200, "refused"),
        ("参数错误", 200, "refused"),
        ("You must be logged in to search.", 200, "blocked"),
        ("<form><input type=password name=p><button>Log in</button></form>", 200, "empty"),
        ("<form>Comment <textarea name=c></textarea> Captcha <input name=captcha></form>", 200, "empty"),
        ("57 results", 200, "results"),
    ],
)
def test_verdicts_without_rows(html, status, verdict):
    assert reply(html, rows=0, status=status).verdict == verdict


@pytest.mark.parametrize(
    "html",
    [
        "<p>Type the characters shown<form method=post><input name=a><button>Continue</button></form>",
        "<div class=g-recaptcha></div>",
        "<h1>请先登录</h1><form method=post><input name=u><input type=password name=p></form>",
        "<p>You must accept the terms of use.<form method=post><button>I agree</button></form>",
    ],
)
def test_walls(html):
    assert reply(html, rows=0, frame="").verdict == "blocked"


def test_a_refusal_gives_its_minimum():
    response = reply("关键词不能少于两个字", rows=0)
    assert (response.verdict, response.min_length, response.message) == ("refused", 2, "关键词不能少于两个字")


def test_rows_are_believed_unless_disowned():
    assert reply("No matches in titles").verdict == "results"
    assert reply("Nothing found. You may like these:").verdict == "empty"


@pytest.mark.parametrize(("title", "verdict"), [("Results", "empty"), ("<a href=/oak>Oak</a>", "results")])
def test_a_notice_that_counts_nothing_is_no_lone_record(title, verdict):
    document = page(f"<div><h1>{title}</h1><p>0 messages</p><p>That looks blank.</p></div>")
    assert analyze_response(document, listing=list(document.root.iter("div")), rows=1).verdict == verdict


def test_the_sites_frame_is_not_a_list_of_records():
    document = page(f"{FRAME}<p>Too many matches.")
    listing = list(document.root.iter("h1", "p"))
    assert analyze_response(document, 200, (), listing, 3, boilerplate_of(page(FRAME))).verdict == "too-many"


@pytest.mark.parametrize("typed", ["captcha", "too many results", "300 results", "invalid"])
def test_an_echoed_query_says_nothing(typed):
    response = reply(f"You searched for {typed}", rows=0, typed=[typed])
    assert (response.verdict, response.total) == ("empty", None)


def test_a_count_on_the_form_page_is_only_the_empty_querys_total():
    document = page("<p>380 records<ol><li>Oak")
    arguments = (list(document.root.iter("li")), 1, boilerplate_of(document))
    assert [analyze_response(document, 200, typed, *arguments).total for typed in ([], ["oak"])] == [380, None]


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("Searching 2,000 documents", Claims(size=2000)),
        ("Look up any of the 380 trees.", Claims(size=380)),
        ("本库收录古树 1200 株", Claims(size=1200)),
        ("Each search returns up to 100.", Claims(cap=100)),
        ("Type 3 or more letters", Claims(min_length=3)),
        ("Search over 2,000 documents", Claims()),
        ("The register covers 1990 to 2020", Claims()),
        ("Shows up to 20 results per page", Claims()),
        ("Passwords have at least 8 characters", Claims()),
    ],
)
def test_claims(text, claims):
    assert form_page_claims(page(f"<p>{text}")) == claims


def test_signatures():
    def sign(html, typed="", ids=()):
        return signature(ids, page(FRAME + html), [typed], boilerplate_of(page(FRAME)))

    assert sign("a", ids=["1", "2"]) == sign("b", ids=["2", "1"]) != sign("a", ids=["1"])
    assert sign("No oak (3 ms)", "oak") == sign("No elm (41 ms)", "elm") != sign("Too short")


@pytest.mark.parametrize(
    ("text", "formats"),
    [
        ("Write dates as DD/MM/YYYY.", ["%d/%m/%Y"]),
        ("TT.MM.JJJJ", ["%d.%m.%Y"]),
        ("jj/mm/aaaa", ["%d/%m/%Y"]),
        ("ДД.ММ.ГГГГ", ["%d.%m.%Y"]),
        ("格式yyyyMMdd", ["%Y%m%d"]),
        ("dd-mmm-yy", ["%d-%b-%y"]),
        ("如2020年1月31日", ["%Y年%m月%d日"]),
        ("e.g. 03/04/2020", ["%d/%m/%Y", "%m/%d/%Y"]),
        ("version 1.4.22, 20200131", []),
    ],
)
def test_date_formats(text, formats):
    assert date_formats_in(text) == formats


def test_a_tilde_makes_a_total_rough():
    response = reply("Results 1-10 of ~400")
    assert (response.total, response.approximate) == (400, True)


@pytest.mark.parametrize(("title", "verdict"), [("larch - Trees", "EMPTY"), ("Not here", "ERROR")])
def test_a_404_that_repeats_the_query_is_an_empty_list(title, verdict):
    frame = f"<title>{title}</title><form><input name=q value=larch></form>"
    assert reply("", rows=0, typed=["larch"], status=404, frame=frame).verdict.name == verdict


def test_a_page_drawn_by_scripts_may_be_left_unclosed_as_the_forms_page_is():
    def drawn(end):
        document = page(f"{FRAME}<ol><li>Oak</ol>")
        document.is_rendered, document.end = True, end
        return document, read_lines(document.root, list(document.root.iter("li")))

    (loaded, lines), (searched, _) = drawn(SourceEnd(is_closed=False)), drawn(SourceEnd())
    endings = Endings(loaded)
    endings.note(searched, lines, "search", is_whole=True)
    assert not endings.is_odd(loaded, lines, list(loaded.root.iter("li")), "load")
