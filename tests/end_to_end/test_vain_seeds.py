"""The user's first words may match nothing, so that the first pages to learn from hold no record."""

import pytest

from fixtures.roundabout import BY_NAME, RECORDS, Roundabout, table
from fixtures.server import serve

NUMBERS = sorted(record["number"] for record in RECORDS)
VAIN = ["quuxly zorblat", "vexmoor", "blorft"]


def _with_common_words(asked, found):
    return RECORDS[:30] if asked["q"] == "the" else found


class CountsEachWord(Roundabout):
    def answer(self, asked, found):
        if not (words := asked["q"]):
            return "<p>Please enter a word.</p>"
        counts = " ".join(f"[ {word}: {len(found)} ]" for word in words.split())
        echo = f'<div class="hit"><h3>You asked for {words}</h3><p>Words: {counts}</p><p>Index: main</p></div>'
        return f'<div class="results">{echo}</div>{table(found)}'


class WithRecentlyViewed(Roundabout):
    def answer(self, asked, found):
        item = '<li><a href="/pebble/{number}">{number}: {name} of the {shore} shore</a></li>'
        menu = f'<div class="recent"><ul>{"".join(item.format(**one) for one in RECORDS[:10])}</ul></div>'
        found = _with_common_words(asked, found)
        return menu + (table(found) if found and asked["q"] else "")


def test_a_count_of_each_word_is_no_record(harvest):
    with serve(CountsEachWord()) as server:
        assert not list(harvest(server, seeds=VAIN, max_requests=8).records())


def test_a_list_that_every_answer_has_gives_way_once_a_later_word_finds_records(harvest):
    with serve(WithRecentlyViewed()) as server:
        result = harvest(server, seeds=[*VAIN, "vug", "zzyx", "ba", "ve"], max_requests=150)
    numbers = [row.get("Number") for row in result.records()]
    assert set(numbers) <= set(NUMBERS) and len(set(numbers)) > 0.9 * len(NUMBERS)


class ByMonths(Roundabout):
    """It searches the months that are chosen, and comes with none."""

    months = tuple(f"2020-{month:02}" for month in range(1, 13))
    controls = (
        f'<label>Months <select multiple name="in">{"".join(f"<option>{one}" for one in months)}</select></label>'
    )
    controls += BY_NAME

    def __call__(self, hit):
        self.chosen = [one for one in self.months if f"in={one}" in hit.target]
        return super().__call__(hit)

    def answer(self, asked, found):
        return table([one for one in found if asked["q"] and self.months[RECORDS.index(one) % 12] in self.chosen])


def test_a_list_of_choices_that_is_first_met_by_one_option_is_then_searched_whole(harvest):
    with serve(ByMonths()) as server:
        result = harvest(server, seeds=[*VAIN, "a", "e"], max_requests=90)
    assert len(list(result.records())) > 0.9 * len(NUMBERS)


class WithSummary(Roundabout):
    def answer(self, asked, found):
        summary = (
            '<div class="hit"><h3><a href="/about">Pebble index</a></h3><p>Kept since 1902</p><i>North pier</i></div>'
        )
        return table(_with_common_words(asked, found)) if asked["q"] else f'<div class="results">{summary}</div>'


@pytest.mark.parametrize("site", [WithSummary, WithRecentlyViewed])
def test_with_no_seed_what_the_empty_query_shows_is_not_proved_to_be_all(harvest, site):
    with serve(site()) as server:
        result = harvest(server, max_requests=40)
    assert len([row for row in result.records() if "Number" in row]) > 10
