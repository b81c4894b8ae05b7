"""The graph's values against linear algebra, which shares no step with the iterations."""

from random import Random

import numpy as np
import pytest

from formdiver.engine.frontier.graph import Graph
from formdiver.engine.frontier.strategies.base import built_in
from formdiver.forms.linking.visits import Link, Visit
from formdiver.lvs.relevance import Topic

SIZE = 9
URLS = [f"http://a.test/{number}" for number in range(SIZE)]


@pytest.fixture(params=range(8))
def matrix(request):
    """The last page has no links."""
    draw = Random(request.param).random
    return np.array([[i != j and i < SIZE - 1 and draw() < 0.4 for j in range(SIZE)] for i in range(SIZE)], float)


def graph_of(matrix):
    graph = Graph()
    for url in URLS:
        graph.add(url, ())
    for url, row in zip(URLS, matrix, strict=True):
        graph.add(url, [URLS[j] for j in row.nonzero()[0]])
    return graph


def test_pagerank_solves_its_equations(matrix):
    moves = np.array([row / row.sum() if row.any() else np.full(SIZE, 1 / SIZE) for row in matrix])
    solved = np.linalg.solve(np.eye(SIZE) - 0.85 * moves.T, np.full(SIZE, 0.15 / SIZE))
    assert graph_of(matrix).pagerank() == pytest.approx(solved, abs=1e-8)


def test_hits_gives_the_first_singular_vectors(matrix):
    left, _, right = np.linalg.svd(matrix)
    hubs, authorities = graph_of(matrix).hits()
    assert hubs == pytest.approx(left[:, 0] / left[:, 0].sum(), abs=1e-8)
    assert authorities == pytest.approx(right[0] / right[0].sum(), abs=1e-8)


def test_opic_cash_is_the_sum_over_paths_through_the_pages_in_their_order(matrix):
    opic, cash, fetched = built_in("opic", Topic([{"x": 1}])), {}, 5
    for i in range(fetched):
        cash |= opic.rank(Visit(URLS[i], i, links=[Link(URLS[j]) for j in matrix[i].nonzero()[0]]))
    onward = np.triu(matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1))
    onward[fetched:] = 0
    arrived = np.linalg.inv(np.eye(SIZE) - onward)[0]
    assert [cash.get(url, 0) for url in URLS[fetched:]] == pytest.approx(arrived[fetched:])


def test_by_host_many_links_from_one_host_count_less_than_few_from_several():
    graph = Graph()
    for number in range(5):
        graph.add(f"http://farm.test/{number}", ["http://x.test/"])
    for host in "ab":
        graph.add(f"http://{host}.test/", ["http://y.test/"])
    for by_host, best in ((False, "http://x.test/"), (True, "http://y.test/")):
        assert max(graph.named(graph.hits(by_host=by_host)[1]), key=lambda pair: pair[1])[0] == best
