"""Records out of a store and into the formats that other programs open."""

from .frame import to_pandas
from .target import FORMATS, check_target
from .writing import export

__all__ = ["FORMATS", "check_target", "export", "to_pandas"]
