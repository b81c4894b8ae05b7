"""Whether an input picks records or only arranges them, and which of its settings restricts nothing."""

from collections.abc import Sequence

from ..html.controls import Option
from ..model import Role
from ..words import concepts, says, tokenize
from ..words.markup import words_of
from ..words.states import is_shelved
from .fields import Field, reloads
from .labels import trimmed

_USUAL_PAGE_SIZES = frozenset({10, 12, 15, 20, 24, 25, 30, 50, 100})
_FEW_FIELDS = 6
NEUTRAL_VALUES = frozenset({"", "0", "-1", "*", "%", "all", "any", "none", "null", "_all", "__all__"})
_COMPARISONS = frozenset({"=", "!=", "<>", "<", ">", "<=", ">=", "≠", "≤", "≥"})


def roles_of(fields: Sequence[Field]) -> dict[Field, Role]:
    roles = {field: _role(field) for field in fields}
    for at, (column, operator, value) in enumerate(zip(fields, fields[1:], fields[2:], strict=False)):
        if column.type == "select" and _is_operator(operator) and value.is_box and _names_columns(column):
            roles[column] = roles[operator] = Role.FIXED
            # In a catalogue the first such row is the search itself.
            has_column = any(column.controls[0].selected) or says(column.sample[0].label, "any", "broad")
            if not has_column or any(field.is_box for field in fields[:at]):
                roles[value] = Role.FIXED
    return roles


def _is_scope(field: Field) -> bool:
    """A menu of the parts of a record in which the words are sought."""
    if field.type == "checkbox":
        return are_scopes(field.label, [option.label for option in field.sample])
    if field.type not in ("select", "radio"):
        return False
    offered = (any(says(option.label, concept) for option in field.sample) for concept in ("name", "identifier"))
    if all(offered) and (field.means("scope") or len(field.sample) <= _FEW_FIELDS):
        return True
    parts = sum(says(option.label, "field", "broad") for option in field.sample)
    return (parts >= 2 and parts >= 0.3 * len(field.sample)) or (parts >= 1 and field.means("scope"))


def are_scopes(heading: str, labels: Sequence[str]) -> bool:
    """Of checkboxes. Under another heading, "Abstract" and "Full text" ask for records that have one."""
    parts = sum(says(label, "field", "part") for label in labels)
    return says(heading, "scope") and parts >= max(2, len(labels) / 2)


def _is_depth(field: Field) -> bool:
    """A choice of how much is shown of the same records."""
    labels = [option.label for option in field.sample] if field.type in ("select", "radio") else []
    has_both = all(any(says(label, depth) for label in labels) for depth in ("brief", "detailed"))
    return has_both and all(says(label, "brief", "detailed", "view") for label in labels)


def _is_view(field: Field) -> bool:
    """A choice of layouts. A menu of collections, such as clubs and charities, is called so too."""
    texts = (text for option in field.sample for text in (option.label, option.value))
    return field.is_named("view") and any(says(text, "view", "brief", "detailed", "export") for text in texts)


def broadest_option(field: Field) -> Option | None:
    """Of a "search in" menu, or of a choice: exact or partial matches, a summary or the details, a page or a file."""
    values = {value for control in field.controls for value in control.selected}
    chosen = [option.label for option in field.sample if option.value in values]
    if _is_scope(field):  # a number is found only by those who know it
        wanted = ["any", "broad", *["name"] * any(says(label, "identifier") for label in chosen)]
    elif _is_operator(field):
        wanted = ["partial"]
    elif _is_depth(field):
        wanted = ["detailed"]
    else:
        wanted = ["on_screen"] * any(says(label, "export") for label in chosen)
    return next((option for concept in wanted for option in field.sample if says(option.label, concept)), None)


def any_option(field: Field) -> Option | None:
    """The choice that restricts nothing. One that says "all" is surer than a prompt, which a site may refuse."""
    options = field.sample
    for at, option in enumerate(options):
        if says(option.label, "any") and _is_general(option, at, options):
            return option
    for at, option in enumerate(options):
        is_blank = not option.label.strip(" -–—_.=*…") and (field.type == "select" or not option.value)
        is_prompt = says(option.label, "choose") or (option.label[:2] == "--" and option.label[-2:] == "--")
        is_caption = bool(field.label) and trimmed(option.label) == field.label and field.type == "select"
        if not option.value or (at == 0 and (is_blank or is_prompt or is_caption)):
            return option
    return next((option for option in options if option.value.lower() in ("all", "any", "*")), None)


def _is_general(option: Option, at: int, options: Sequence[Option]) -> bool:
    """Among parishes, "All Saints" is a value like the others."""
    if option.value.lower() in NEUTRAL_VALUES or len(tokenize(option.label).words) <= 3:
        return True
    if any(not other.value and says(other.label, "any") for other in options):
        return False
    return at == 0 or (at == 1 and options[0].value in NEUTRAL_VALUES and not option.label.istitle())


def _role(field: Field) -> Role:
    if _is_page_size(field):
        return Role.PAGE_SIZE
    if _is_sort(field):
        return Role.SORT
    return Role.FIXED if _is_fixed(field) else Role.FILTER


def _is_fixed(field: Field) -> bool:
    if field.means("trap", "challenge") or (field.type == "checkbox" and says(field.label, "favour")):
        return True
    if field.is_box:
        is_offset = field.means("offset") and field.controls[0].value.isdecimal()
        is_setting = "fixed" in field.concepts and "number" not in field.concepts
        return is_offset or is_setting or field.is_named("fixed", "view")
    if _divides_records(field):
        return False
    if _is_mode(field) or _is_scope(field) or _is_depth(field) or _is_view(field) or _adds_criterion(field):
        return True
    if field.type != "checkbox" and any(says(option.label, "any") for option in field.sample):
        return False
    return field.means("fixed", "offset") or "jump" in field.concepts or (field.means("setting") and reloads(field))


def _divides_records(field: Field) -> bool:
    """Whatever it is called, a choice between people and firms or between current and archived is no mere setting."""
    labels = [option.label for option in field.sample] if field.type != "checkbox" else []
    holders = {kind for kind in ("individual", "business") if any(says(label, kind) for label in labels)}
    is_divided = len(holders) > 1 or any(map(is_shelved, labels))
    return is_divided and not any(says(label, "broad", "mode") for label in labels)


def _adds_criterion(field: Field) -> bool:
    """A query builder's menu of the columns on which a further condition may be put."""
    is_offered = field.is_named("criterion") or ("mode" in field.concepts and _names_columns(field))
    return field.type == "select" and is_offered


def _is_page_size(field: Field) -> bool:
    if field.is_box:
        holds_count = field.controls[0].value.isdecimal()
        return field.is_named("page_size") or ("page_size" in field.concepts and holds_count)
    sizes = [size for option in field.sample for size in tokenize(option.label or option.value).numbers.values()]
    if len(sizes) < max(1, len(field.sample) - 2) or len(sizes) > len(field.sample):
        return False
    if field.means("page_size") or any(says(option.label, "page_size") for option in field.sample):
        return True
    are_usual = len(_USUAL_PAGE_SIZES.intersection(sizes)) >= 2 and "number" not in field.concepts
    return are_usual and field.is_named("count")


def _is_sort(field: Field) -> bool:
    if field.is_box:
        return False
    ordered = sum(says(option.label, "sorted", "sort") for option in field.sample)
    if ordered >= max(2, len(field.sample) / 2) or (field.type == "checkbox" and says(field.label, "sorted")):
        return True
    # "Order", "Group" and "Direction" also name ranks of animals, teams and bus routes.
    if len(field.label.split()) == 1 and field.label.lower() in ("order", "group", "direction", "orden", "ordre"):
        return ordered > 0 or "sort" in field.name.lower() or _names_columns(field)
    is_plain_name = field.name.lower() in ("order", "group", "direction", "dir", "o")
    return "sort" in field.concepts or (field.is_named("sort") and (ordered > 0 or not (is_plain_name and field.label)))


def _is_mode(field: Field) -> bool:
    if field.type == "checkbox":
        return len(field.sample) == 1 and ("mode" in field.concepts or field.is_named("scope"))
    return _is_operator(field)


def _is_operator(field: Field) -> bool:
    """A translated form keeps its values in English."""
    labels = [option.label for option in field.sample]
    modes = sum(label in _COMPARISONS or says(label, "mode") for label in labels)
    are_many = modes >= 2 and modes >= len(labels) / 4
    values = [words_of(option.value) for option in field.sample]
    is_filter = len(NEUTRAL_VALUES.intersection(values)) == 1  # "all" beside "any" is a way of matching
    return are_many or _are_modes(labels) or (not is_filter and _are_modes(values))


def _are_modes(texts: list[str]) -> bool:
    """Words such as "Partial" and "Sensitive" also describe records, so they count only beside a surer one."""
    if len(texts) < 2 or not all(says(text, "mode", "maybe_mode") for text in texts):
        return False
    said = set().union(*map(concepts, texts))
    return "mode" in said or {"exact", "partial"} <= said


def _names_columns(field: Field) -> bool:
    columns = sum(says(option.label, "field", "date", "number") for option in field.sample)
    return field.is_named("fixed", "scope") or columns >= max(1, len(field.sample) / 4)
