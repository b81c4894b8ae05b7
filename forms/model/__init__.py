"""The facts that pass between the modules: Form, Query, Step, Page and Outcome."""

from .coverage import UNBEGUN, Basis, Coverage, Gap
from .form import Form, Input, Preset, Range, Role
from .learned import Learned, Plan
from .messages import Headers, Hints, Page, Request
from .outcome import FAULTS, Offer, Outcome, Record, Response, Tab, Verdict
from .query import ENCODING, UNCHECKED, Query, Step, Values, describe, with_values

__all__ = [
    "ENCODING", "FAULTS", "UNBEGUN", "UNCHECKED", "Basis", "Coverage", "Form", "Gap", "Headers", "Hints", "Input",
    "Learned", "Offer", "Outcome", "Page", "Plan", "Preset", "Query", "Range", "Record", "Request", "Response",
    "Role", "Step", "Tab", "Values", "Verdict", "describe", "with_values",
]  # fmt: skip
