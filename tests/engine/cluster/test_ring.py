from collections import Counter

import pytest

from formdiver.engine.cluster.ring import Ring

HOSTS = [f"register{number}.example.org" for number in range(5000)]


def owners(members):
    ring = Ring(members)
    return [ring.owner(host) for host in HOSTS]


@pytest.mark.parametrize("names", ["01234", ["ada", "bo", "cy", "di", "ed"]], ids=["workers", "peers"])
def test_a_fifth_member_takes_about_a_fifth_of_the_hosts_and_no_other_host_moves(names):
    moved = [new for old, new in zip(owners(names[:4]), owners(names), strict=True) if old != new]
    assert set(moved) == {names[4]}
    assert len(moved) / len(HOSTS) == pytest.approx(0.2, abs=0.03)


def test_shares_are_even_and_do_not_depend_on_the_order_of_the_names():
    assert owners("abcd") == owners("dcba")
    assert all(count / len(HOSTS) == pytest.approx(0.25, abs=0.04) for count in Counter(owners("abcd")).values())


def test_a_host_whose_owner_is_full_goes_on_along_the_ring():
    ring = Ring("abc")
    for host in HOSTS[:200]:
        owner = ring.owner(host)
        assert ring.first(host, lambda name: True) == owner
        assert ring.first(host, lambda name, full=owner: name != full) == Ring(set("abc") - {owner}).owner(host)
    assert ring.first(HOSTS[0], lambda name: False) is Ring(()).owner(HOSTS[0]) is None
