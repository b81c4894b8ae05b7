"""Which stored records the `Linker` may yet change or withdraw, going by the record alone."""

from ...model import Record
from ..markup.links import canonical
from ..texts.kinds import is_excerpt
from ..wrapper import Wrapper
from .ids import Identifier


def may_be_amended(record: Record, source: str, wrapper: Wrapper) -> bool:
    """`source` is the address of the page on which it was first seen."""
    # Another list may show more of it.
    is_cut_short = any(map(is_excerpt, record.fields.values())) or wrapper.is_abridged(record.fields)
    is_unlisted = bool(record.url and canonical(record.url, wrapper.passing) == canonical(source, wrapper.passing))
    may_be_a_repeat = Identifier(wrapper)(record.fields) != record.id
    return is_cut_short or is_unlisted or may_be_a_repeat
