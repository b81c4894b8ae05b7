import pytest

from formdiver.forms.analyzer import analyze_forms
from formdiver.forms.entering import entries_for, entry_for
from formdiver.forms.parser import Document
from formdiver.forms.recipe import Mismatch

TOWNS = [f"{start}{end}" for start in ("Ash", "Brook", "Carl", "Dun") for end in ("by", "ford", "ham", "ton")]


def menu(*labels):
    options = "".join(f'<option value="v{at}">{label}</option>' for at, label in enumerate(labels))
    return f'<select name="x"><option value="">Any</option>{options}</select>'


def input_of(label, control):
    page = f'<form action="/find"><label>{label} {control}</label><button>Search</button></form>'
    return analyze_forms(Document(page, "http://127.0.0.1/"))[0].input("x")


@pytest.mark.parametrize(
    ("label", "control", "value", "sent"),
    [
        ("Town", menu("Ashby", "Great  Dunham"), " GREAT dunham", "v1"),
        ("Town", menu("Ashby", "ASHBY"), "ASHBY", "v1"),
        ("Town", menu("Ashby (12)", "Dunham (1,204)"), "dunham", "v1"),
        ("Town", menu("Ashby", "Dunham"), "V1", "v1"),
        ("Town", menu("Ashby", "Dunham"), "any", ""),
        ("城市", menu("臺北", "廣州"), "广州", "v1"),
        ("年度", menu("民國110年", "民國111年", "民國112年"), "2022", "v1"),
        ("Sitting", menu("13/01/2021", "03/02/2021", "02/03/2021"), "2021-02-03", "v1"),
        ("Rooms", menu("1 room", "2 rooms"), "2", "v1"),
        ("Lost", '<input type="checkbox" name="x" value="y">', "Yes", "y"),
        ("Issued", '<input type="date" name="x">', "2021-2-3 00:00:00", "2021-02-03"),
        ("Issued", '<input name="x" placeholder="DD.MM.YYYY">', "2021-02-03", "03.02.2021"),
        ("Date issued", '<input name="x" placeholder="MM/DD/YYYY">', "03/02/2021", "03/02/2021"),
        ("發證日期", '<input name="x" placeholder="112/05/13">', "2021-02-03", "110/02/03"),
        ("Price", '<input name="x" placeholder="0,00">', "12.5", "12,5"),
        ("Licence number", '<input name="x">', "00120", "00120"),
        ("Title", '<input name="x">', "2021-02-03", "2021-02-03"),
    ],
)
def test_a_value_is_sent_as_its_input_wants(label, control, value, sent):
    assert entry_for(input_of(label, control), value) == sent


def test_a_date_has_several_spellings_only_where_the_form_leaves_it_open():
    assert entries_for(input_of("Date", '<input name="x">'), "2021-02-13")[:2] == ["2021-02-13", "13/02/2021"]
    assert entries_for(input_of("Date", '<input name="x" placeholder="dd/mm/yyyy">'), "2021-02-13") == ["13/02/2021"]


def test_the_nearest_options_are_offered_for_one_that_a_menu_lacks():
    with pytest.raises(Mismatch, match=r"'Town' has no option 'dunam'; the nearest of its 16 are 'Dunham', "):
        entry_for(input_of("Town", menu(*TOWNS)), "dunam")


def test_a_year_does_not_mean_the_years_before_it():
    with pytest.raises(Mismatch):
        entry_for(input_of("Year", menu("Before 1990", "1991", "1992")), "1990")
