"""What was asked and what came back."""

from .ledger import ROWS_KEPT, KnownRecord, Ledger, Slice, text_columns
from .listing import CATCH_UPS, Ending, Listing
from .moves import URGENT, Move, Odds, Tactic

__all__ = [
    "CATCH_UPS",
    "ROWS_KEPT",
    "URGENT",
    "Ending",
    "KnownRecord",
    "Ledger",
    "Listing",
    "Move",
    "Odds",
    "Slice",
    "Tactic",
    "text_columns",
]
