"""Which column each value of a record's own page goes to. No value of the record's is left without one."""

from collections.abc import Collection
from dataclasses import dataclass, field
from statistics import fmean

from ...words import vocabulary
from ..fields.naming import is_title, markup_name, role_name, unused
from ..identity.ids import Fields
from ..markup.linked_data import PREFIX
from ..markup.links import without
from ..markup.runs import BODY, in_heading
from ..markup.sources import IMAGE, LINK, Sources, site_name
from ..texts.kinds import has_words, is_action, is_address, is_label, share
from .passages import ITEMS, ROW

OTHER = "(other)"  # the source of the text that has no column of its own
_FACT_WORDS = vocabulary.FIELD_WORDS | vocabulary.STANDING_WORDS


@dataclass
class DetailColumns:
    names: dict[str, str] = field(default_factory=dict)  # by source; "" for a control or a part of the site
    constants: dict[str, str] = field(default_factory=dict)  # by source: the unlabelled text that every page has had
    # By column: constants that have turned out to be values. The records read so far had them, and must be given them.
    overlooked: Fields = field(default_factory=dict)

    def columns(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.names.values())))

    @property
    def sources(self) -> Collection[str]:
        return self.names.keys()

    def fits(self, sources: Sources) -> bool:
        return any(map(self.names.get, sources))

    def learn(self, rows: list[Sources], listed: list[Fields], home: str) -> None:
        """`home` is the text of the form's page. What every sample repeats of it is the site's."""
        order = list(dict.fromkeys(source for row in rows for source in row))
        values = {source: {at: row[source] for at, row in enumerate(rows) if source in row} for source in order}
        names, taken = dict.fromkeys(order, ""), {name for fields in listed for name in fields}
        unsettled = set()
        for source in sorted(order, key=_precedence):
            found = values[source]
            texts = list(found.values())
            is_constant = len(texts) == len(rows) and len(set(texts)) == 1
            if is_constant and _bare(site_name(source) + texts[0]) in _bare(home):
                continue
            if same := _listed_as(found, listed, site_name(source)):
                names[source] = same if site_name(source) else ""
                unsettled |= set() if site_name(source) else {source}
            elif not _is_field(source, values):
                continue
            elif is_constant and len(rows) > 1 and not _is_fact(source, texts[0]):
                self.constants |= {} if " @" in source or source + LINK in values else {source: texts[0]}
            elif _is_labelled(source) or found not in [values[other] for other in order if names[other]]:
                names[source] = _name(source, texts, names, taken)
                taken.add(names[source])
            else:
                unsettled.add(source)  # it repeats another column, so far
        self.names = {source: name for source, name in names.items() if source not in unsettled}

    def fields(self, sources: Sources, listed: Fields, common: Collection[str]) -> Fields:
        """Those that the list did not give. `common` are lines of the site's."""
        self._check_constants(sources, listed)
        fields: Fields = {}
        for source in sorted(sources, key=lambda source: (source not in self.names, _precedence(source))):
            text = sources[source]
            if source not in self.names:
                if text not in common:
                    self._take_new(source, sources, listed, fields)
            elif name := self.names[source]:
                fields.setdefault(name, without(text) if source.endswith((LINK, IMAGE)) else text)
        for name in [name for name in fields if name in listed]:
            if _bare(text := fields.pop(name)) != _bare(listed[name]) and not name.endswith("_url"):
                fields[self._column(f"({name})", f"detail_{name}", listed)] = text
        return {name: fields[name] for name in self.columns() if name in fields}

    def _check_constants(self, sources: Sources, listed: Fields) -> None:
        for source, text in list(self.constants.items()):
            if sources.get(source) != text:
                del self.constants[source], self.names[source]
                if source in sources or not in_heading(source):
                    self.names[source] = _name(source, [text], self.names, {*listed, *self.columns()})
                    self.overlooked[self.names[source]] = text

    def _take_new(self, source: str, sources: Sources, listed: Fields, fields: Fields) -> None:
        """A label, a body and a field that the markup names get a column. Any other text shares one."""
        text, label = sources[source], site_name(source)
        bodies = [name for known, name in self.names.items() if known.endswith(BODY) and name]
        holders = [fields.get(name, "") for name in bodies] if label else [*fields.values(), *listed.values()]
        if not _is_field(source, {key: {0: value} for key, value in sources.items()}) or source.endswith(IMAGE):
            return
        if source.endswith(LINK):
            if base := self.names.get(source.removesuffix(LINK)):
                fields[self._column(source, f"{base}_url", listed)] = without(text)
        elif not has_words(text) or any(_bare(text) in _bare(holder) for holder in holders):
            return
        elif source.endswith(BODY) and (free := next((name for name in bodies if name not in fields), "")):
            fields[free] = text
        elif label and listed.get(label) == text:
            self.names[source] = label
        elif label or source.endswith((BODY, ITEMS)) or markup_name(source, 1):
            self.names[source] = _name(source, [text], self.names, {*listed, *self.columns()})
            fields[self.names[source]] = text
        elif source + LINK not in sources:
            name = self._column(OTHER, "other", listed)
            fields[name] = ROW.join(filter(None, (fields.get(name), text)))

    def _column(self, source: str, name: str, listed: Fields) -> str:
        return self.names.setdefault(source, unused(name, [*listed, *self.columns()]))


def has_label(source: str) -> bool:
    """Of a text or of its link."""
    return _is_labelled(source.partition(" @")[0])


def _is_labelled(source: str) -> bool:
    return source.endswith(":")


def _bare(text: str) -> str:
    return "".join(text.casefold().replace(":", "").replace("：", "").split())


def _precedence(source: str) -> tuple[bool, ...]:
    """Of two sources with the same values, the first keeps its column."""
    return " @" in source, source.endswith(ITEMS), not source.endswith((":", BODY)), source.startswith(PREFIX)


def _is_fact(source: str, text: str) -> bool:
    """Whether a text is the record's even though every page has it."""
    is_marked = not _FACT_WORDS.isdisjoint(markup_name(source, 1).split("_")) and is_label(text) and " @" not in source
    return _is_labelled(source) or is_marked


def _listed_as(found: dict[int, str], listed: list[Fields], label: str) -> str:
    """The column of the list that is the same field, if any."""
    for name in dict.fromkeys(name for fields in listed for name in fields):
        same = [listed[index].get(name, "").casefold() == text.casefold() for index, text in found.items()]
        if label.casefold() == name.casefold() and fmean(same) >= 0.6:
            return name
        if fmean(same) >= 0.9 and (not label or len(set(found.values())) > 2):
            return name
    return ""


def _is_field(source: str, values: dict[str, dict[int, str]]) -> bool:
    texts = list(values[source].values())
    if source.endswith(LINK):
        return _is_labelled(source.removesuffix(LINK))
    if _is_labelled(source) or source.endswith(BODY):
        return True
    if share(texts, is_action) > 0.5:
        return False
    if source + LINK in values and share(texts, _offers_action) > 0.5:
        return False
    return source.endswith(IMAGE) or source + LINK not in values or share(texts, is_address) < 0.5


def _offers_action(text: str) -> bool:
    """A link such as "note 12 (view)" or "Edit #12" is a control with a number in it."""
    words = text.split()
    return len(words) <= 3 and any(map(is_action, words)) and any(map(str.isdigit, text))


def _is_byline(source: str, texts: list[str], sources: Collection[str]) -> bool:
    """A few words without a figure or a full stop, set off at the head of the running text."""
    opens = source.rpartition(" > p > ")[0] + BODY in sources
    return opens and share(texts, lambda text: is_label(text) and not any(map(str.isdigit, text))) >= 0.8


def _name(source: str, texts: list[str], names: dict[str, str], taken: set[str]) -> str:
    if source.endswith((LINK, IMAGE)):
        base = names.get(source.partition(" @")[0]) or ("image" if source.endswith(IMAGE) else "")
        return base and unused(base, [name.removesuffix("_url") for name in taken if name.endswith("_url")]) + "_url"
    if source.endswith(ITEMS):
        return unused("items", taken)
    if not (name := site_name(source)):
        role = "title" if is_title(source) and not source.endswith(BODY) else role_name(source, texts)
        name = (markup_name(source, 4) or "text") if role == "summary" and not markup_name(source) else role
        name = "byline" if name in ("text", "category") and _is_byline(source, texts, names) else name
        name = "note" if name == "text" and name in taken else name
    return unused(
        f"detail_{name}" if name.casefold() in map(str.casefold, taken) and site_name(source) else name, taken
    )
