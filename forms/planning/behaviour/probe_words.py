"""Words and parts of words, taken from known records' texts in lower case, whose answers tell how a box matches."""

from collections import Counter

from ....lvs.terms import is_cjk, runs, terms

LONGEST_ENDING = 5  # that a stemmer takes off a word


def word_of_a_phrase(cells: list[str]) -> str | None:
    words = {word for cell in cells for word in cell.split()[1:] if word.isalpha()} - set(cells)
    return max(sorted(words), key=len, default=None)


def word_end(cells: list[str], min_length: int) -> str | None:
    word = _long_word(_words(cells)[0])
    if is_cjk(word) and len(word) <= min_length > 1:  # the end of one word with the start of the next has to do
        return next((run[1 : min_length + 1] for run in runs(" ".join(cells)) if len(run) > min_length), None)
    return word[_cut(word, min_length) :] if len(word) > 1 else None


def word_head(cells: list[str], min_length: int, size: int) -> str | None:
    """Of that size, if one is no stem: a site that matches whole words finds "collections" for "collect"."""
    choices, words = _words(cells)
    stems = {word[:size] for word in words if len(word) < size + LONGEST_ENDING}
    if head := next((word[:size] for word in choices if word[:size] not in stems and not is_cjk(word)), None):
        return head
    word = _long_word(choices)
    return word[: -_cut(word, min_length)] if len(word) > 1 else None


def rare_words(texts: list[str], min_length: int) -> list[str]:
    """One of each record that has its own, the longest last. Part of a compound may be no word to the site."""
    counts = Counter(word for text in texts for word in terms(text))
    records = [[word for word in terms(text) if is_cjk(word) or word in text.split()] for text in texts]
    rare = (
        max(sorted(word for word in words if counts[word] == 1 and word.isalpha()), key=len, default="")
        for words in records
    )
    return sorted((word for word in rare if len(word) >= max(min_length, 2)), key=len)


def commonest_letter(cells: list[str]) -> str | None:
    counts = Counter(letter for cell in cells for letter in cell if letter.isalpha())
    return max(sorted(counts), key=counts.__getitem__, default=None)


def _words(cells: list[str]) -> tuple[list[str], list[str]]:
    """Those that begin a cell, if any do; and all."""
    words = sorted({word for cell in cells for word in terms(cell) if word.isalpha()})
    return [word for word in words if any(cell.startswith(word) for cell in cells)] or words, words


def _long_word(words: list[str]) -> str:
    return max(words, key=lambda word: min(len(word), 4 if is_cjk(word) else 9), default="")


def _cut(word: str, min_length: int) -> int:
    return 1 if is_cjk(word) else max((len(word) - max(min_length, 3) + 1) // 2, 1)
