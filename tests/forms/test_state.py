import pytest

from formdiver.forms.model import Query, Request
from formdiver.forms.state import carries, rebased, with_query_restored

FIND = "http://trees.test/find?kind=1&kind=2"


def test_a_pager_given_back_its_query_keeps_every_ticked_box():
    restored = with_query_restored(Request(f"{FIND}&page=2"), Request(f"{FIND}&q=oak"))
    assert restored.url == "http://trees.test/find?q=oak&kind=1&kind=2&page=2"


def test_a_pager_moved_to_a_new_session_keeps_every_ticked_box():
    assert rebased(Request(f"{FIND}&page=7&t=old"), Request(f"{FIND}&page=2&t=new")).url == f"{FIND}&page=7&t=new"


@pytest.mark.parametrize(
    ("link", "value", "is_carried"),
    [
        ("/find?kind=2&page=3", "2", True),
        ("/find/2/page/3", "2", True),
        ("/find?about=rowan&page=2", "Rowan", True),
        ("/find?about=%E6%A9%A1&page=2", "橡", True),
        ("/find?page=2", "2", False),
        ("/find/page/2", "2", False),
        ("/find?page=2", "a", False),
        ("/find?page=2", "trees", False),
    ],
)
def test_a_value_that_stands_in_a_pagers_link_by_chance_is_not_carried(link, value, is_carried):
    assert carries(Request(f"http://trees.test{link}"), Query((("kind", value),)), "utf-8") is is_carried
