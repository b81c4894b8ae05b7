"""Words in text that is written without spaces. The libraries load on first use, so other sites never pay for them."""

from collections.abc import Callable
from functools import cache
from itertools import accumulate

HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "\u3041-\u3096\u30a1-\u30fa\u30fc"
CJK = HAN + KANA  # Korean is written with spaces, and is treated as the alphabets are


def simplified(text: str) -> str:
    return _converter("t2s")(text)


def traditional(text: str) -> str:
    return _converter("s2tw")(text)


def segment(run: str) -> list[str]:
    """The words of a run of Han characters, as they are written in it."""
    import rjieba

    # The dictionary is Simplified, so Traditional text is cut where its Simplified twin is.
    twin = simplified(run)
    if twin == run or len(twin) != len(run):
        return list(rjieba.cut(run))
    words = rjieba.cut(twin)
    return [run[end - len(word) : end] for word, end in zip(words, accumulate(map(len, words)), strict=True)]


@cache
def _converter(direction: str) -> Callable[[str], str]:
    import opencc

    convert = opencc.OpenCC(direction).convert
    return lambda text: convert(text.encode(errors="replace").decode())  # JSON can carry half a surrogate pair
