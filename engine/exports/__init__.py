"""Records out of a store and into the formats that other programs open."""

from .frame import to_pandas
from .target import FORMATS, check_target
from .typed import TypedTable, as_text, with_types
from .writing import export

__all__ = ["FORMATS", "TypedTable", "as_text", "check_target", "export", "to_pandas", "with_types"]
