"""The register's records. All are invented, and the same on every run."""

from collections.abc import Mapping
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

COUNT = 1184

# Uneven shares, so that some slices fit under the cap and others need a second or third split.
DISTRICTS = {"Amber Vale": 38, "Coldmoor": 21, "East Fells": 17, "Harrow Downs": 12, "Saltmarsh": 7, "Westerly": 5}
WATERS = {"Fresh": 56, "Mineral": 23, "Thermal": 14, "Saline": 7}
ACCESS = {"Public": 52, "Private": 33, "Sealed": 15}

_HEADS = "Alder Ash Birch Bramble Crow Elder Fern Fox Hare Hazel Heron Holly Lark Moss Otter Reed Rowan Thorn".split()
_TAILS = "bank brook combe dale field ford gill holt hurst lea mere ridge shaw stead wick wood".split()
_KINDS = ("Spring", "Well", "Fount", "Seep", "Spout")
_ROCKS = "limestone sandstone chalk granite slate gravel basalt shale peat clay".split()
_PLACES = ("a quarry", "an orchard", "a footbridge", "a ruined mill", "the towpath", "a sheepfold", "a railway cutting")
_USES = ("feeds a trough", "fills a cistern", "waters cress beds", "dries up in summer", "never freezes", "runs rusty")


class Spring(NamedTuple):
    number: str
    name: str
    district: str
    water: str
    access: str
    flow: float  # litres a second
    notes: str


@cache
def register() -> tuple[Spring, ...]:
    random = Random(7)

    def drawn(shares: Mapping[str, int]) -> str:
        return random.choices(list(shares), list(shares.values()))[0]

    names = random.sample([f"{head}{tail} {kind}" for head, tail, kind in product(_HEADS, _TAILS, _KINDS)], COUNT)
    return tuple(
        Spring(
            f"{number:05}",
            name,
            drawn(DISTRICTS),
            drawn(WATERS),
            drawn(ACCESS),
            round(0.1 + random.lognormvariate(0.5, 1), 1),
            f"Rises from {random.choice(_ROCKS)} near {random.choice(_PLACES)} and {random.choice(_USES)}.",
        )
        for number, name in zip(sorted(random.sample(range(1, 9000), COUNT)), names, strict=True)
    )
