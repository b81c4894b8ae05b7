"""The ways in which sites say that they have a value, or lack it."""

import pytest

from fixtures.lapsed_licences import NOTHING, page, record, sheet, table, verifier
from fixtures.licences import LABELS
from fixtures.server import Reply, serve
from formdiver.engine import lookup

RECORDS = list(map(record, range(100)))
NUMBERS = ["000012", *(one["number"] for one in RECORDS[:4]), "000013"]
MATCHES = ["none", *["found"] * 4, "none"]
MISSING = Reply("<title>Not Found</title><h1>Not Found</h1>", 404)


def look_up(site, values=NUMBERS):
    with serve(site) as server:
        return list(lookup(server.url, values, db="l.db", delay=0, browser="never").records())


def column(rows, name="_match"):
    return [row.get(name) for row in rows]


def dashes(number):
    return dict.fromkeys(LABELS, "–") | {"number": number, "town": "Not found"}


def visits(row):
    days = range(1, 1 + int(row["number"]) % 4)
    rows = "".join(f"<tr><td>2020-05-1{day}</td><td>Passed</td><td>{row['town']} desk {day}</td></tr>" for day in days)
    return f"<h2>Visits</h2><table><tr><th>Day</th><th>Outcome</th><th>By</th></tr>{rows}</table>" * bool(rows)


@pytest.mark.parametrize(
    "absent",
    [
        lambda number: MISSING,
        lambda number: sheet(dashes(number)),
        lambda number: f'<p class="error">{number} is not on our register.</p>',
    ],
    ids=["404", "dashes", "sentence"],
)
def test_an_absent_number_is_none(absent):
    assert column(look_up(verifier(absent=absent))) == MATCHES


def test_a_site_that_gives_404_for_everything_has_failed():
    assert set(column(look_up(verifier(lambda row: MISSING, lambda number: MISSING)))) == {"failed"}


def test_a_record_with_a_blank_is_found():
    assert column(look_up(verifier(lambda row: sheet(row | {"town": "–"})))) == MATCHES


@pytest.mark.parametrize(
    "present",
    [
        lambda row: f"<p>{'<br>'.join(f'{label}: {row[name]}' for name, label in LABELS.items())}</p>",
        lambda row: sheet({name: f'<input readonly value="{text}">' for name, text in row.items()}),
        lambda row: sheet(row) + visits(row),
    ],
    ids=["lines", "boxes", "visits"],
)
def test_the_page_of_a_number_is_one_row(present):
    rows = look_up(verifier(present))
    assert column(rows) == MATCHES
    assert [[row[label] for label in LABELS.values()] for row in rows[1:-1]] == [
        [one[name] for name in LABELS] for one in RECORDS[:4]
    ]


def test_a_table_within_the_page_of_a_number_is_kept():
    rows = look_up(verifier(lambda row: sheet(row) + visits(row)))
    assert rows[4]["Visits"] == "2020-05-11 | Passed | Bexley desk 1; 2020-05-12 | Passed | Bexley desk 2"


def test_namesakes_after_many_lone_hits_are_a_row_each():
    records = [*RECORDS[:40], RECORDS[50] | {"holder": RECORDS[39]["holder"]}]

    def site(hit):
        found = "".join(sheet(one) for one in records if one["holder"] == hit.values().get("q"))
        return page("", found or NOTHING * (hit.path != "/"))

    assert column(look_up(site, column(RECORDS[:40], "holder")), "Licence") == column(records, "number")


def searching(matches, otherwise=NOTHING):
    def site(hit):
        words = hit.values().get("q", "").lower()
        found = [one for one in RECORDS if matches(words, one["holder"].lower())]
        return page("", "" if hit.path == "/" else table(found) if found else otherwise)

    return site


def test_a_list_that_stands_in_for_nothing_is_none():
    site = searching(lambda words, holder: words in holder, f"<h2>New this month</h2>{table(RECORDS[-5:])}")
    assert column(look_up(site, ["Nobody Motors", "Oak Cafe", "Elm Forge"])) == ["none", "found", "none"]


def test_matches_of_only_some_of_the_words_are_noted():
    site = searching(lambda words, holder: not words or not set(words.split()).isdisjoint(holder.split()))
    notes = {row["input_value"]: row.get("_note") for row in look_up(site, ["Oak Forge", "Oak Cafe", "Oak"])}
    assert notes == {
        "Oak Forge": "the site lists this for 'Oak Forge', which it does not show",
        "Oak Cafe": "only 1 of these show all of 'Oak Cafe'",
        "Oak": None,
    }


def test_links_to_other_searches_are_no_records():
    def site(hit):
        found = [one for one in RECORDS if hit.values().get("q", "") in one["holder"]]
        items = (
            f'<li><a href="/licence/{one["number"]}">{one["holder"]}</a> <i>{one["town"]}</i></li>' for one in found
        )
        near = (
            f'<li><a href="/find?q={one["holder"]}">{one["holder"]}</a></li>' for one in RECORDS[len(hit.target) :][:4]
        )
        content = f"<ul>{''.join(items)}</ul>" if found else f"<p>Did you mean:</p><ul>{''.join(near)}</ul>"
        return page("", content * (hit.path != "/"))

    assert column(look_up(site, ["Oak Cafe", "Oak Cafes", "Elm Forge"])) == ["found", "none", "none"]


@pytest.mark.parametrize(
    ("kept", "typed"),
    [
        ("OAK {}", "Oak {}"),
        ("Oak {}", "oak {}"),
        ("Oak's {}", "Oak’s {}"),
        ("{}, Ann", "Ann {}"),
        ("橡树（杭州）{}", "橡树(杭州){}"),
        ("AB{}", "AB-{}"),
    ],
)
def test_a_site_that_wants_its_own_spelling_gives_no_false_none(kept, typed):
    ends = ["7041", "7052", "7063"] if "-" in typed else ["Cafe", "Dairy", "Salon"]
    holders = [kept.format(end.upper() if kept.isupper() else end) for end in ends[1:]]
    records = [one | {"holder": holder} for one, holder in zip(RECORDS, holders, strict=False)]

    def site(hit):
        found = [one for one in records if one["holder"] == hit.values().get("q")]
        return page("", table(found) if found else NOTHING * (hit.path != "/"))

    rows = look_up(site, [typed.format(end.lower() if typed.islower() else end) for end in ends])
    assert (column(rows), column(rows, "Holder")) == (["none", "found", "found"], [None, *holders])


def test_no_other_spelling_is_tried_once_the_users_own_has_found_a_record():
    with serve(searching(lambda words, holder: words in holder)) as server:
        lookup(server.url, ["Oak Cafe", "Elm Forge"], db="l.db", delay=0, browser="never")
    assert {hit.values().get("q") for hit in server.hits}.isdisjoint(["ELM FORGE", "Forge, Elm"])


def test_dashes_for_a_number_that_was_found_before_are_no_none():
    seen = []

    def failing(row):
        seen.append(row)
        return sheet(dashes(row["number"]) if RECORDS[3] in seen else row)

    rows = look_up(verifier(failing, lambda number: sheet(dashes(number))), NUMBERS[1:5])
    assert column(rows) == ["found", "found", "found", "failed"]


def test_the_records_under_a_place_are_a_row_each():
    def site(hit):
        town = hit.values().get("q", "")
        facts = f"<dl><dt>Place</dt><dd>{town} Cross</dd><dt>Ward</dt><dd>{town} East</dd><dt>Code</dt><dd>{town}</dd>"
        found = [one | {"town": "Parish"} for one in RECORDS[:24] if one["town"] == town]
        office = f"<dt>Office</dt><dd>{town} Hall</dd></dl>"
        return page("", facts + office + table(found) if found else NOTHING * (hit.path != "/"))

    assert column(look_up(site, ["Ayton"]), "Licence") == [
        one["number"] for one in RECORDS[:24] if one["town"] == "Ayton"
    ]


def holding(*holders):
    records = [one | {"holder": holder} for one, holder in zip(RECORDS, holders, strict=False)]

    def site(hit):
        found = [one for one in records if (hit.values().get("q") or "?") in one["holder"]]
        return page("", table(found) if found else NOTHING * (hit.path != "/"))

    return site


def test_another_spelling_that_finds_only_a_longer_value_finds_nothing():
    assert column(look_up(holding("CAB1234", "AB-120"), ["AB-123", "AB-120"])) == ["none", "found"]


def test_a_row_has_the_matches_of_each_spelling():
    rows = look_up(holding("ZEBRA WORKS", "Oak Cafe", "OAK HOLDINGS"), ["Zebra Works", "Oak"])
    assert column(rows, "Holder") == ["ZEBRA WORKS", "Oak Cafe", "OAK HOLDINGS"]
    assert rows[0]["_note"] == "asked as 'ZEBRA WORKS'"


def cards(found):
    facts = '<div class="hit"><h3><a href="/licence/{number}">{holder}</a></h3><p>{town}</p><time>{issued}</time></div>'
    return "".join(facts.format(**one) for one in found)


def with_heading(words, found):
    """It stands among the hits, and repeats the query."""
    heading = (
        f'<h2><a href="/">Licences</a> <small>for query "{words}"</small></h2><ul><li>{len(found)} holders</li></ul>'
    )
    return f'<div class="results"><div class="top">{heading}</div>{cards(found) or NOTHING}</div>'


def with_options(words, found):
    """Every answer has them, and the form's page has not."""
    groups = ("Every time", "Last week", "Names only", "Whole text", "Newest first")
    cells = "".join(
        f'<td><b>Option</b><br><a href="/help/{len(one)}">{one}</a><br>{one} of these</td>' for one in groups
    )
    return f'<table class="options"><tr>{cells}</tr></table><div class="results">{cards(found)}</div>'


@pytest.mark.parametrize("answer", [with_heading, with_options])
@pytest.mark.parametrize("absent", [["Quux Forge"], [f"Quux Forge {letter}" for letter in "ABCDE"]])
def test_many_pages_with_one_record_or_none_do_not_mislead_the_reading(answer, absent):
    def site(hit):
        words = hit.values().get("q", "")
        found = [
            one for one in RECORDS if words and set(words.lower().split()) <= {"the", *one["holder"].lower().split()}
        ]
        return page("", answer(words, found[:30]) * (hit.path != "/"))

    holders = column(RECORDS[::9], "holder")
    rows = look_up(site, [*absent, *holders, "Zany Mill", "Zany Works"])
    assert [row["input_value"] for row in rows if row["_match"] != "none"] == holders
    assert all(row["input_value"] == row["title"] for row in rows if row["_match"] != "none")


def test_codes_in_a_box_for_names_have_failed():
    rows = look_up(searching(lambda words, holder: words in holder), column(RECORDS[50:52], "number"))
    assert column(rows) == ["failed"] * 2 and "finds nothing even for '000011'" in rows[0]["_note"]
