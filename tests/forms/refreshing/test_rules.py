from math import log

import pytest

from benchmarks.revisits import WORLDS, freshness
from formdiver.forms.extraction.wrapper import Wrapper
from formdiver.forms.model import Outcome, Query, Record, Response, Step, Verdict
from formdiver.forms.refreshing.changes import Echoes, changed_columns
from formdiver.forms.refreshing.policies import DEFAULT, Subject, change_rate, choose, intervals
from formdiver.forms.refreshing.removals import Result, TurnEvidence, Whereabouts, judge_absent

WHOLE, PARTIAL, FAILED = Result.WHOLE, Result.PARTIAL, Result.FAILED


@pytest.mark.parametrize(
    ("old", "new", "is_change"),
    [
        ("83 months ago", "7 years ago", False),
        ("3天前", "2周前", False),
        ("3 天之前", "2 个月以前", False),
        ("2 days ago", "closed", True),
        ("http://a.example:80/r?id=1&PHPSESSID=x", "https://a.example:81/r?id=1&PHPSESSID=y", False),
        ("http://a.example/r?id=1", "http://a.example/r?id=2", True),
        ("...of one part...", "...of another part...", False),
        ("A title that is cut...", "Another title that is cut...", True),
        ("News\n2 days ago", "News\n3 days ago", False),
        ("0012", "12", True),
        ("12", "", True),
    ],
)
def test_what_counts_as_a_change(old, new, is_change):
    before, after = {"value": old, "rank": "1"}, {"value": new, "rank": "2"}
    assert changed_columns(before, after, Wrapper(changing=["rank"])) == ["value"] * is_change


def test_a_column_echoes_the_query_once_it_has_changed_twice():
    echoes = Echoes(())
    for terms, fee in (("a", "1"), ("b", "2"), ("a", "2")):
        records = tuple(Record(key, {"terms": terms, "fee": fee}) for key in "xyz")
        echoes.observe(Outcome(Step(Query()), Response(Verdict.RESULTS), records), Wrapper())
    assert echoes.columns == ["terms"]


@pytest.mark.parametrize(
    ("own", "other", "fate"),
    [
        ({1: WHOLE}, {1: WHOLE}, "removed"),
        ({1: WHOLE}, {1: PARTIAL}, "removed"),
        ({1: WHOLE}, {2: WHOLE}, "removed"),
        ({2: WHOLE}, {1: WHOLE}, "not seen"),
        ({1: WHOLE}, {1: FAILED}, "not seen"),
        ({1: PARTIAL}, {1: WHOLE}, "not seen"),
        ({}, {1: WHOLE}, "not looked for"),
    ],
)
def test_a_removal_needs_its_own_slice_whole_and_the_others_read_since(own, other, fate):
    absent, evidence = {"r": Whereabouts(0, frozenset({"own"}))}, TurnEvidence(50, 50, False, False, False)
    removed, not_seen = judge_absent(absent, {"own": own, "other": other}, ["own", "other"], evidence)
    assert (bool(removed), bool(not_seen)) == (fate == "removed", fate == "not seen")


@pytest.mark.parametrize(
    ("survivors", "has_total", "is_believed"), [(20, True, True), (20, False, False), (0, True, False)]
)
def test_the_loss_of_most_records_needs_a_total_and_familiar_records(survivors, has_total, is_believed):
    absent = {str(number): Whereabouts(0, frozenset({"all"})) for number in range(80)}
    removed, not_seen = judge_absent(
        absent, {"all": {1: WHOLE}}, ["all"], TurnEvidence(20, survivors, True, True, has_total)
    )
    assert (len(removed), len(not_seen)) == ((80, 0) if is_believed else (0, 80))


def test_the_rate_makes_up_for_changes_that_one_visit_hides():
    assert change_rate(10, 6, 70) == pytest.approx(-log(4.5 / 10.5) / 7)


@pytest.mark.parametrize(
    ("policy", "sooner"),
    [("uniform", []), ("history", ["busy"]), ("class", ["busy", "its like"]), ("importance", ["large"])],
)
def test_each_policy_favours_its_own(policy, sooner):
    subjects = [
        Subject("busy", 1, "a", 1, 0, visits=10, changes=9, watched=10),
        Subject("its like", 1, "a", 1, 0, visits=10, watched=10),
        Subject("large", 1, "b", 50, 0, visits=10, watched=10),
    ]
    spans = intervals(subjects, policy, 7)
    assert [one.name for one, span in zip(subjects, spans, strict=True) if span < 7] == sooner
    assert sum(1 / span for span in spans) == pytest.approx(3 / 7)


def test_the_most_overdue_come_first_and_a_failure_waits_its_turn():
    subjects = [Subject("fresh", 1, "", 1, 9.5), Subject("old", 2, "", 1, 5), Subject("older", 2, "", 1, 2)]
    subjects.append(Subject("failing", 1, "", 1, 0, failed_at=9))
    for budget, names in ((1, ["older"]), (4, ["older", "old"]), (9, ["older", "old", "failing"])):
        assert [one.name for one in choose(subjects, "uniform", 1, 10, budget)] == names


def test_the_default_beats_uniform_where_rates_differ():
    chosen, even = (freshness(policy, 100, WORLDS["Rates ignore classes"], 0, 80)[0] for policy in (DEFAULT, "uniform"))
    assert chosen > even


def test_a_column_that_lists_the_words_matched_follows_the_query():
    asked = "ash birch cedar elm fir hazel larch oak pine yew".split()
    rows = [
        {
            "Name": f"Plank of {asked[at]} no. {at}",
            "Matched": f"{', '.join(asked[at : at + 3])} and yew",
            "Stock": "ash elm fir",
        }
        for at in range(6)
    ]
    step, records = Step(Query((("q", " OR ".join(asked)),))), tuple(Record(row["Name"], row) for row in rows)
    (echoes := Echoes(())).observe(Outcome(step, Response(Verdict.RESULTS), records), Wrapper())
    assert echoes.columns == ["Matched"]
