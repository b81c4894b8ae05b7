import pytest

from fixtures.marks import Truth, score

RECORDS = [{"number": f"N{n}", "holder": f"Holder {n}", "town": "Ely" if n % 2 else None} for n in range(10)]
TRUTH = Truth(RECORDS, key="number", script_requests=10)
ROWS = [{"a": record["number"], "b": record["holder"].upper(), "c": record["town"], "_id": 1} for record in RECORDS]


@pytest.mark.parametrize(
    ("rows", "facts", "short"),
    [
        (ROWS, {}, []),
        (ROWS[1:], {"claimed": 0.9}, ["recall"]),
        (ROWS[1:], {}, ["recall", "claim"]),
        (ROWS, {"claimed": None}, ["claim"]),
        ([*ROWS, ROWS[0]], {}, ["precision"]),
        ([*ROWS, {"a": "Next page"}], {}, ["precision"]),
        ([{"a": row["a"], "b": f"{row['b']} {row['c']}"} for row in ROWS], {}, ["fields"]),
        ([{"a": row["a"], f"b{n % 2}": row["b"], "c": row["c"]} for n, row in enumerate(ROWS)], {}, ["fields"]),
        (ROWS, {"requests": 116}, ["requests"]),
        (ROWS, {"unsafe": 1}, ["unsafe"]),
    ],
)
def test_each_mark_can_be_missed(rows, facts, short):
    assert score(TRUTH, rows, **{"claimed": 1, "requests": 115, **facts}).short == short


def test_a_tag_that_reads_like_another_title_names_no_record():
    truth = Truth([{"title": title} for title in ("Ash", "Elm", "Oak")], "title", 1)
    rows = [{"name": "Ash"}, {"name": "Elm"}, {"tag": "Ash", "name": "Oak"}]
    assert score(truth, rows, claimed=1, requests=1).short == []
