"""The facts that pass between the modules: Form, Query, Step, Page and Outcome."""

from .coverage import UNBEGUN, Basis, Coverage, Gap
from .form import Form, Input, Preset, Range, Role
from .learned import Learned, Plan
from .messages import Headers, Hints, Page, Request
from .outcome import FAULTS, Facet, FacetValue, Listed, Offer, Outcome, Record, Response, Tab, Verdict
from .query import (
    ALL_BUT,
    BUTTON,
    ENCODING,
    EVERY_BOX,
    LINK,
    SIDELINE,
    UNCHECKED,
    Query,
    Step,
    Values,
    describe,
    facet_name,
    is_facet,
    trial_name,
    with_values,
)

__all__ = [
    "ALL_BUT", "BUTTON", "ENCODING", "EVERY_BOX", "FAULTS", "LINK", "SIDELINE", "UNBEGUN", "UNCHECKED", "Basis",
    "Coverage", "Facet", "FacetValue", "Form", "Gap", "Headers", "Hints", "Input", "Learned", "Listed", "Offer",
    "Outcome", "Page", "Plan", "Preset", "Query", "Range", "Record", "Request", "Response", "Role", "Step", "Tab",
    "Values", "Verdict", "describe", "facet_name", "is_facet", "trial_name", "with_values",
]  # fmt: skip
