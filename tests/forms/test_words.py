import re
from importlib import import_module

import pytest

from formdiver.forms.words import concepts, english, find_matches, tokenize
from formdiver.forms.words.markup import named
from formdiver.forms.words.matching import LATIN, NOT_LATIN


@pytest.mark.parametrize("language", LATIN + NOT_LATIN)
def test_every_phrase_can_be_found_and_has_a_known_concept(language):
    words = import_module(f"formdiver.forms.words.{language}").WORDS
    assert words.keys() <= english.WORDS.keys()
    for concept, listed in words.items():
        for phrase in listed.split(","):
            text = re.sub(r"[*^$]|\.\.", "", phrase).replace("#", "7").strip()
            assert concept in {match.concept for match in find_matches(tokenize(text).words)}, phrase


@pytest.mark.parametrize(
    ("text", "concept", "is_said"),
    [
        ("RECHERCHE avancee", "advanced", True),
        ("Volltextsuche", "search", True),
        (" 查 询 ", "search", True),
        ("Research", "search", False),
        ("Update", "edit", True),
        ("Update results", "edit", False),
        ("注册资本", "register", False),
        ("No luck yesterday. Results follow", "refused", False),
        ("Go", "show", True),
        ("Go shopping", "show", False),
    ],
)
def test_wording(text, concept, is_said):
    assert (concept in concepts(text)) is is_said


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1,234 1.234; 1\u202f234; 1'234", [1234] * 4),
        ("12,34,567", [1234567]),
        ("１２件", [12]),
        ("0.123 s, 3.5, $20, 15%, 2020-01-31, 31/12/2020, 10:30", []),
    ],
)
def test_numbers_in_local_formats(text, numbers):
    assert list(tokenize(text).numbers.values()) == numbers


@pytest.mark.parametrize(
    ("identifier", "concept", "is_named"),
    [
        ("txtDateFrom", "low", True),
        ("photo", "high", False),
        ("research", "search", False),
        ("per_page", "page_size", True),
    ],
)
def test_identifiers(identifier, concept, is_named):
    assert named(identifier, concept) is is_named
