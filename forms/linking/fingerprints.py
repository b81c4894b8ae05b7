"""Near-duplicate pages, by Charikar's simhash over runs of three words."""

from collections import defaultdict
from hashlib import blake2b

import numpy as np

from ...lvs.terms import runs

_SHINGLE, _LEAST_SHINGLES = 3, 8
_BANDS, _BAND_BITS = 4, 16  # prints that differ in fewer bits than there are bands agree on a whole band


def fingerprint(text: str) -> int | None:
    """A signed 64-bit number, or None for a text too short to be told from others."""
    words = [word for run in runs(text.lower()) for word in (run if run[0] > "\u303f" else [run])]
    shingles = {" ".join(words[at : at + _SHINGLE]) for at in range(len(words) - _SHINGLE + 1)}
    if len(shingles) < _LEAST_SHINGLES:
        return None
    hashes = b"".join(blake2b(shingle.encode(errors="replace"), digest_size=8).digest() for shingle in shingles)
    votes = np.unpackbits(np.frombuffer(hashes, np.uint8).reshape(-1, 8), axis=1).sum(axis=0)
    return int.from_bytes(np.packbits(votes * 2 > len(shingles)).tobytes(), signed=True)


class Fingerprints:
    def __init__(self) -> None:
        self._by_band: defaultdict[tuple[int, int], list[int]] = defaultdict(list)

    def add(self, mark: int) -> bool:
        """False if one much like it is there already."""
        mark %= 1 << 64
        bands = [self._by_band[band, (mark >> band * _BAND_BITS) % (1 << _BAND_BITS)] for band in range(_BANDS)]
        if any((mark ^ other).bit_count() < _BANDS for band in bands for other in band):
            return False
        for band in bands:
            band.append(mark)
        return True
