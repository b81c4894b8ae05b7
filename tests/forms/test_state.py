from formdiver.forms.model import Request
from formdiver.forms.state import rebased, with_query_restored

FIND = "http://trees.test/find?kind=1&kind=2"


def test_a_pager_given_back_its_query_keeps_every_ticked_box():
    restored = with_query_restored(Request(f"{FIND}&page=2"), Request(f"{FIND}&q=oak"))
    assert restored.url == "http://trees.test/find?q=oak&kind=1&kind=2&page=2"


def test_a_pager_moved_to_a_new_session_keeps_every_ticked_box():
    assert rebased(Request(f"{FIND}&page=7&t=old"), Request(f"{FIND}&page=2&t=new")).url == f"{FIND}&page=7&t=new"
