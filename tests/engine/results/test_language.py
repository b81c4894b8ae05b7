import ast
import re
import tomllib
from pathlib import Path
from string import Formatter

import pytest
from jinja2 import Environment, nodes

from formdiver.engine.results import explaining
from formdiver.engine.results.explaining.language import LANGUAGES, language_named, language_of

ENGINE = Path(explaining.__file__).parents[2]
ENGLISH, CHINESE = LANGUAGES["en"], LANGUAGES["zh"]


def catalogue(name):
    return tomllib.loads((ENGINE / "results/explaining" / f"{name}.toml").read_text(encoding="utf-8"))


def fields(phrase):
    return {name for _, name, _, _ in Formatter().parse(phrase) if name}


def calls(*folders):
    for path in (path for folder in folders for path in (ENGINE / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call):
                yield getattr(node.func, "attr", getattr(node.func, "id", "")), node.args


def phrases():
    for name, arguments in calls("results/explaining", "report"):
        if name == "say" and isinstance(arguments[0], ast.Constant):
            yield arguments[0].value
    for path in (ENGINE / "report/templates").glob("*.html"):
        for call in Environment().parse(path.read_text(encoding="utf-8")).find_all(nodes.Call):
            if getattr(call.node, "name", "") == "say":
                yield call.args[0].value


def test_every_phrase_has_its_chinese_with_the_same_fields():
    chinese = catalogue("chinese")
    assert set(phrases()) == chinese.keys()
    assert [phrase for phrase, told in chinese.items() if fields(phrase) != fields(told)] == []


def test_every_entry_retells_its_own_message():
    for kind, entries in catalogue("messages").items():
        for message, told in entries.items():
            example = re.sub(r"\{.*?\}", "7", message)
            for code, language in LANGUAGES.items():
                assert language.retell(example, kind) == re.sub(r"\{.*?\}", "7", told.get(code, message))
            assert "zh" in told


def test_every_cause_that_is_written_out_in_the_code_is_known():
    """Add a new one to engine/results/explaining/messages.toml."""
    places = {"Obligation": 1, "Gap": 1, "unknown": 0, "Blocked": 0, "BudgetSpent": 0, "Rationed": 0, "FetchFailed": 0}
    given = (arguments[places[name]] for name, arguments in calls(".", "../forms") if name in places and arguments)
    parts = (getattr(one, "values", [one]) for one in given if isinstance(one, ast.Constant | ast.JoinedStr))
    causes = {"".join(part.value if isinstance(part, ast.Constant) else "7" for part in each) for each in parts}
    worded = {cause for cause in causes if len(re.findall("[a-z]+", cause)) > 2}
    assert len(worded) > 20
    assert {cause for cause in worded if CHINESE.retell(cause) == cause} == set()


@pytest.mark.parametrize(
    ("message", "english", "chinese"),
    [
        (
            "page 3 could not be read: HTTP 503",
            "page 3 could not be read: error code 503",
            "第 3 页无法读取：错误代码 503",
        ),
        (
            "cannot read http://a.test/: http://a.test is unreachable: its name was not found",
            "http://a.test/ could not be read: http://a.test is unreachable: its name was not found",
            "无法读取 http://a.test/：连接不上 http://a.test：域名无法解析",
        ),
        (
            "page 2: a page lists “{x}: y”, which could not be read as a record",
            "page 2: a page lists “{x}: y”, which could not be read as a record",
            "第 2 页：页面上列有“{x}: y”，但未能识别为一条记录",
        ),
        (
            "page 9 could not be read: page not found",
            "page 9 could not be read: “page not found”",
            "第 9 页无法读取：“page not found”",
        ),
        ("a later version's: cause", "a later version's: cause", "a later version's: cause"),
    ],
)
def test_a_message_is_retold_part_by_part_and_the_sites_words_are_kept(message, english, chinese):
    assert (ENGLISH.retell(message), CHINESE.retell(message)) == (english, chinese)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("企业信用信息查询 名称 Search", "zh"),
        ("公司登記查詢 統一編號", "zh"),
        ("ZJ-2021-0042 https://a.test/company/detail?id=42 杭州食品厂 2021-03-04", "zh"),
        ("Register of firms in 杭州 and other towns", "en"),
        ("国立国会図書館サーチ 資料を検索する", "en"),
        ("", "en"),
    ],
)
def test_the_language_of_a_site(text, code):
    assert language_of(text).code == code


def test_a_region_may_be_named():
    assert [language_named(code).code for code in ("zh-CN", "ZH_tw", "en_GB")] == ["zh", "zh", "en"]


def test_periods():
    same_day, days = ("2026-03-04T08:05:09Z", "2026-03-04T09:00:00Z"), ("2026-03-04T23:59:00Z", "2026-03-05T00:01:00Z")
    assert ENGLISH.period(*same_day) == "4 March 2026, 08:05–09:00 UTC"
    assert (ENGLISH.period(*days), CHINESE.period(*days)) == (
        "4 March 2026 to 5 March 2026",
        "2026年3月4日至2026年3月5日",
    )
