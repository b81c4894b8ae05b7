"""Tells a row of a gallery, whose cells are records, from a record whose cells are its fields."""

from collections.abc import Collection, Sequence

from lxml.html import HtmlElement

from ...html.addresses import address_stem
from .statistics import Measure, PageStatistics

_TILE_TAGS = ("td", "div", "li", "span")


def holds_tiles(row: HtmlElement, statistics: PageStatistics, recurring: Collection[str] = ()) -> bool:
    """Whether it has nothing but cells that could change places. A label is one of the `recurring` texts."""
    cells = [cell for cell in row if statistics.measures.get(cell, Measure()).size]
    if len(cells) < 2 or len({(cell.tag, cell.get("class")) for cell in cells}) > 1 or cells[0].tag not in _TILE_TAGS:
        return False
    tiles = [statistics.measures[cell] for cell in cells]
    if sum(tile.size for tile in tiles) < statistics.measures[row].size:
        return False
    if row.tag == "tr" and row.xpath("boolean(../tr[position() < 3]/th[2] | ../../thead/tr/*[2])"):
        return False
    if any(tile.shape != tiles[0].shape or tile.texts[0] in recurring for tile in tiles):
        return False
    return _link_alike(tiles, statistics) if any(tile.links for tile in tiles) else _read_alike(tiles)


def _link_alike(tiles: Sequence[Measure], statistics: PageStatistics) -> bool:
    """Each opens with a link to a page of one kind, and of its own: an author's would come up again."""
    if not all(tile.links and not tile.links[0][0] for tile in tiles):
        return False
    addresses = [[link.get("href", "") for _, link in tile.links] for tile in tiles]
    are_own = all(own.count(own[0]) == statistics.link_counts[own[0]] for own in addresses)
    makes = {(address_stem(own[0]), tile.texts[0][:1].isdigit()) for own, tile in zip(addresses, tiles, strict=True)}
    return are_own and len(makes) == 1


def _read_alike(tiles: Sequence[Measure]) -> bool:
    """Each has the same lines, and not all of those are mere words."""
    makes = {tuple(map(_make_of, tile.texts)) for tile in tiles}
    return len(makes) == 1 and len(set(makes.pop())) > 1


def _make_of(line: str) -> tuple[str, bool]:
    label, colon, _ = line.replace("：", ":").partition(":")
    return label if colon and label.isalpha() else "", any(map(str.isdigit, line[-4:]))
