"""Candidate search terms from text, ranked by YAKE."""

import re
from functools import cache

from .chinese import simplified
from .languages import CHINESE_STOPWORDS
from .terms import is_cjk, language_of, words

MAX_SAMPLE = 6000  # characters; YAKE's time grows with the text, and its best candidates hardly change
_EXCERPTS = 12
_PADDING = "龘龘"  # YAKE drops words under three characters, which most Chinese words are
_SENTENCE_END = re.compile(r"[.!?;]\s|[\n。！？；]")


def keywords(text: str, limit: int = 30) -> list[str]:
    """Single words in lower case, best first, in the script in which the text has them."""
    sample = _sample(text)
    sentences = [found for sentence in _SENTENCE_END.split(sample) if (found := words(sentence))]
    if not sentences or limit <= 0:
        return []
    import yake  # takes about a second

    stopwords = _stopwords(language_of(sample)) | _stopwords("en") | _stopwords("zh") | CHINESE_STOPWORDS
    prepared = "\n\n".join(" ".join(_padded(word, stopwords) for word in found) + " ." for found in sentences)
    extractor = yake.KeywordExtractor(n=1, top=2 * limit, dedup_lim=1.0, stopwords=stopwords)
    ranked = (word.removesuffix(_PADDING).replace("İ", "i").lower() for word, _ in extractor.extract_keywords(prepared))
    return list(dict.fromkeys(ranked))[:limit]


def _sample(text: str) -> str:
    """Excerpts from all through a long text, cut between words."""
    if len(text) <= MAX_SAMPLE:
        return text
    starts = (len(text) * number // _EXCERPTS for number in range(_EXCERPTS))
    excerpts = (text[start : start + MAX_SAMPLE // _EXCERPTS] for start in starts)
    return "\n".join(" ".join(words(excerpt)[1:-1]) for excerpt in excerpts)


def _padded(word: str, stopwords: set[str]) -> str:
    """Left short, a CJK stop word is passed over by YAKE and still counts as its neighbours' context."""
    if not is_cjk(word) or word in stopwords:
        return word
    return plain if (plain := simplified(word)) in stopwords else word + _PADDING


@cache
def _stopwords(language: str) -> set[str]:
    import yake

    return {word.strip() for word in yake.KeywordExtractor(lan=language).stopword_set}
