import subprocess
import sys

import pytest

from formdiver.lvs.keywords import MAX_SAMPLE, keywords
from formdiver.lvs.terms import common_terms, is_cjk, terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Water, water_level: H2O (2020)!", "water level h2o 2020"),
        ("Straße — «Zürich» ©2020 ❤️ İzmir", "straße zürich 2020 izmir"),
        ("हिन्दी 서울 Река", "हिन्दी 서울 река"),
        ("河流，水质GB3838。", "河流 水质 河 流 水 质 gb3838"),
        ("臺灣圖書館", "臺灣 圖書館 臺 灣 圖 書 館"),
        ("東京・タワー", "東京 タワー 東 京 タ ワ ー"),
        ("…，。-", ""),
    ],
)
def test_terms(text, expected):
    assert terms(text) == set(expected.split())


def test_is_cjk():
    assert [is_cjk(text) for text in ("a水", "の", "é，", "water", "")] == [True, True, False, False, False]


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ("Search the register of companies", "the"),
        ("Login DE", "the"),
        ("", "the"),
        ("请输入关键词 Search", "国"),
        ("請輸入關鍵字", "國"),
        ("请输入关键词\ud83d", "国"),
        ("キーワードを入力してください", "の"),
        ("Suchen Sie in der Datenbank nach Titeln und Autoren", "und"),
        ("Rechercher dans le catalogue des livres et revues", "les"),
        ("Buscar en el catálogo de los libros", "los"),
        ("Pesquisar no catálogo da biblioteca por um autor", "não"),
        ("Поиск книг", "на"),
    ],
)
def test_common_terms_are_in_the_samples_language(sample, expected):
    assert expected in common_terms(sample)
    assert len(set(common_terms(sample))) == 30


def test_english_keywords():
    found = keywords("The River floods the valley. Each spring the River rises. Farmers fear the river and its mud.", 4)
    assert found[0] == "river"
    assert len(found) == 4
    assert "the" not in found


@pytest.mark.parametrize(
    ("text", "kept", "dropped"),
    [
        ("河流的水质很好。我们监测河流和水库。鱼在河流里。", {"河流", "水质", "水库", "鱼"}, {"的", "我们"}),
        ("河流的水質很好。我們監測河流和水庫。", {"河流", "水質", "水庫"}, {"水质", "我們", "我们"}),
        ("用Python和the Django框架开发网站。", {"python", "django", "框架"}, {"the", "和"}),
        ("Die Stadt liegt an der Donau und ist für den Hafen bekannt.", {"stadt", "donau"}, {"und", "der"}),
    ],
)
def test_keywords_are_words_of_the_text(text, kept, dropped):
    found = set(keywords(text))
    assert kept <= found <= terms(text) - dropped


def test_a_long_text_is_sampled_throughout():
    text = "Glaciers carve valleys. " * MAX_SAMPLE + "Volcanoes build islands. " * MAX_SAMPLE
    assert set(keywords(text)) == terms(text)


@pytest.mark.parametrize("text", ["", " ... ", "12 34", "the of and"])
def test_no_keywords(text):
    assert keywords(text) == []


def test_alphabetic_text_loads_no_heavy_library():
    script = """
import sys
from formdiver.lvs import files, keywords, labels, manager, terms
terms.terms("Zürich"), terms.common_terms("Zürich"), labels.label_match("Région", "city")
print(*{"yake", "rjieba", "opencc", "openpyxl"}.intersection(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
