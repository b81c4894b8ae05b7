"""What wording means, in each language that we know.

A language is a module whose WORDS maps a concept to its phrases, separated by commas. Case, accents and punctuation
are ignored. In a phrase, `#` is a whole number, `..` is up to four words, `stem*` and `*ending` are parts of a word,
and `^` and `$` are the start and the end of a sentence. english.py has every concept.
"""

from .matching import CHANGES, PhraseMatch, concepts, find_matches, says
from .tokens import BOUNDARY, NUMBER, tokenize

__all__ = ["BOUNDARY", "CHANGES", "NUMBER", "PhraseMatch", "concepts", "find_matches", "says", "tokenize"]
