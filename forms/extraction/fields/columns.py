"""Decides which sources make a column and what it is called, and which are boilerplate."""

import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from ...words import vocabulary
from ..markup.linked_data import PREFIX
from ..markup.links import ending
from ..markup.runs import is_further_line, stem
from ..markup.sources import HEADINGS, IMAGE, LINK, Sources, outline, repeated_form, site_name
from ..texts.kinds import has_words, is_action, is_address, is_code, is_date, is_label, is_number, is_price, share
from ..wrapper import Column, Pattern
from .naming import Menus, is_title, markup_name, menu_name, role_name, unused
from .twins import Table, Twins

MAX_REPEATS = 3  # like elements beyond this many, in varying number, are one list of values
WRAPPED = 45  # characters: lines this long, in varying number, are one text


def add_columns(pattern: Pattern, rows: Sequence[Sources], wording: set[str], menus: Menus) -> None:
    """Accounts for every source of the rows that the pattern has not met. Columns that it has keep their names."""
    table = _tabulate(rows)
    known = set(pattern.known) | {source for column in pattern.columns for source in column.sources}
    varied = {source for source, text in pattern.left_out().items() if set(table.get(source, {}).values()) - {text}}
    known -= varied
    new = [source for source in table if source not in known and repeated_form(source) not in known]
    pattern.known += [source for source in new if source not in pattern.known]
    builder = _Builder(pattern, table, len(rows), wording, menus)
    builder.add_texts([source for source in new if not source.endswith((LINK, IMAGE))])
    builder.add_addresses([source for source in new if source.endswith((LINK, IMAGE))])
    for source in varied.intersection(pattern.left_out()):
        del pattern.constants[source]
    if not known:
        order = {source: index for index, source in reversed(list(enumerate(table)))}
        order |= {repeated_form(source): index for source, index in order.items()}
        pattern.columns.sort(key=lambda column: order[column.sources[0]])


def _place(source: str) -> str:
    return source.rpartition(":")[0] if is_further_line(source) else source


def _tabulate(rows: Sequence[Sources]) -> Table:
    """In page order: a source that the first rows lack goes after the one that it follows."""
    order: list[str] = []
    table: Table = defaultdict(dict)
    for index, row in enumerate(rows):
        previous = None
        for source, text in row.items():
            if source not in table:
                order.insert(order.index(previous) + 1 if previous else 0, source)
            table[source][index] = text
            previous = source
    return {source: table[source] for source in order}


class _Builder:
    def __init__(self, pattern: Pattern, table: Table, count: int, wording: set[str], menus: Menus) -> None:
        self.pattern, self.table, self.count, self.wording = pattern, table, count, wording
        self.menus, self.twins = menus, Twins(pattern, table, count)
        self.taken = {column.name for column in pattern.columns}
        self.first_time = not pattern.columns

    def add_texts(self, sources: list[str]) -> None:
        wanted = [source for source in sources if not self._is_boilerplate(source)]
        lists = self._lists(wanted)
        title = self._title([source for source in wanted if source not in lists])
        # The site's own names and the title are served first, so that nothing else can take them.
        wanted.sort(key=lambda one: (not site_name(one), one != title, one.startswith(PREFIX), -len(self.table[one])))
        for source in wanted:
            if source in lists:
                if not self.pattern.column_of(source):
                    self._add(self._name(source), repeated_form(source))
            elif source.startswith(PREFIX) and self._is_copy(source):
                continue
            elif column := self.twins.column_for(source):
                column.sources.append(source)
            else:
                self._add("title" if source == title else self._name(source), source)

    def add_addresses(self, sources: list[str]) -> None:
        texts = {
            source: self.pattern.column_of(source.removesuffix(LINK)) for source in sources if source.endswith(LINK)
        }
        for source in sorted(sources, key=lambda item: (not texts.get(item), not is_title(item))):
            if text := texts.get(source):
                self._add_link(source, text)
            else:
                self._add_bare_address(source)

    def _add_link(self, source: str, text: Column) -> None:
        name = "link_url" if text.name.endswith("_url") else f"{text.name}_url"
        if column := next((item for item in self.pattern.columns if item.name == name), None):
            column.sources.append(source)
        elif not text.sources[0].endswith("[*]") and (site_name(text.sources[0]) or not self._is_copy(source)):
            self._add(name, source)

    def _add_bare_address(self, source: str) -> None:
        """An image, or a link that has no text or only says "View"."""
        values = self.table[source]
        name = site_name(source.partition(" @")[0])
        if source in self.pattern.constants:
            self._add(f"{name or ('image' if source.endswith(IMAGE) else 'link')}_url", source)
        elif len(values) > 2 and len(set(values.values())) == 1:
            self._note_constant(source)
        elif self._is_copy(source):
            return
        elif column := self.twins.column_for(source):
            column.sources.append(source)
        elif source.endswith(IMAGE):
            self._add(f"{name or 'image'}_url", source)
        elif not self._has_own_link() or self._is_file(source):
            self._add(f"{name or 'link'}_url", source)

    def _add(self, name: str, source: str) -> None:
        base, suffix = (name[:-4], "_url") if name.endswith("_url") else (name, "")
        stems = {item.removesuffix(suffix) for item in self.taken if item.endswith(suffix)}
        name = unused(base, stems) + suffix
        self.taken.add(name)
        self.pattern.columns.append(Column(name, [source]))

    def _is_boilerplate(self, source: str) -> bool:
        texts = list(self.table[source].values())
        if source in self.pattern.constants and not all(map(is_action, texts)):
            return False  # it has begun to vary
        if source + LINK not in self.table and all(map(self._may_be_state, set(texts))):
            return False
        if all(map(is_action, texts)) and (len(set(texts)) == 1 or not site_name(source)):
            constant = self.count > 1 or not is_title(source)
        elif all(is_action(word) or not has_words(word) for text in set(texts) for word in text.split()):
            return (
                len(set(texts)) == 1 and (not site_name(source) or has_words(texts[0])) and self._note_constant(source)
            )
        elif site_name(source) or source in (*HEADINGS, *self.pattern.captions) or len(set(texts)) > 1:
            constant = False
        else:
            constant = len(texts) >= max(3, 0.8 * self.count) and not any(map(str.isdigit, texts[0]))
            is_wording = texts[0] in self.wording or source.startswith(PREFIX)
            constant = constant and is_wording and not self._has_alternative(source)
        return constant and (len(set(texts)) > 1 or self._note_constant(source))

    def _may_be_state(self, text: str) -> bool:
        """As "Open" is, where it is no control's caption."""
        return text.isascii() and text.isalpha() and is_action(text) and text not in self.wording

    def _has_alternative(self, source: str) -> bool:
        """Whether the rows without this text say something else in its place, as "Sold out" for "In stock"."""
        rows, text = self.table[source].keys(), next(iter(self.table[source].values()))
        others = (values for other, values in self.table.items() if outline(other) == outline(source))
        return any(
            rows.isdisjoint(values) and len(rows) + len(values) == self.count and text not in values.values()
            for values in others
        )

    def _note_constant(self, source: str) -> bool:
        self.pattern.constants[source] = next(iter(self.table[source].values()))
        return True

    def _lists(self, sources: list[str]) -> set[str]:
        """Sources that are the members of a list of varying length, such as tags or authors."""
        families: dict[str, list[str]] = defaultdict(list)
        for source in sources:
            if not site_name(source):
                families[stem(source)].append(source)
        found: set[str] = set()
        for path, members in families.items():
            counts = {sum(row in self.table[member] for member in members) for row in range(self.count)} - {0}
            listed = re.search(r"(?:^| )(?:a|li|\w+\.[\w-]+)$", path) and not re.search(r"\btd\b[^>]*(?:> a)?$", path)
            if any(map(is_further_line, members)):
                lengths = [len(text) for member in members for text in self.table[member].values()]
                wraps = len(counts) > 1 and fmean(lengths) > WRAPPED and path not in self.pattern.layout.separators
                found.update(members if wraps and len(set(map(_place, members))) == 1 else ())
            elif listed and len(counts) > 2 and max(counts) >= MAX_REPEATS and self._thins_out(members):
                found.update(members)
        return found

    def _thins_out(self, members: list[str]) -> bool:
        """Few records reach the end of a list, while the last of several fields may well be in all."""
        return len(self.table[members[-1]]) < 0.8 * len({row for member in members for row in self.table[member]})

    def _title(self, sources: list[str]) -> str | None:
        if not self.first_time or self.pattern.locator.headed or self.pattern.captions:
            return None

        def merit(source: str) -> float:
            texts = self.table[source].values()
            plain = share(texts, lambda text: not any(test(text) for test in (is_number, is_date, is_price)))
            marked = 1 + 2 * is_title(source) + 2 * (source + LINK in self.table)
            plain *= (1 - 0.7 * share(texts, is_code)) * (1 - 0.9 * share(texts, is_address))
            plain *= 0.4 if marked == 1 and role_name(source, texts) == "summary" else 1
            length = min(fmean(len(text.encode(errors="replace")) for text in texts), 20)
            return marked * plain * length * len(set(texts)) / self.count * 0.93 ** sources.index(source)

        best = max((one for one in sources if not site_name(one) and one not in HEADINGS), key=merit, default="")
        if not best or not merit(best) or markup_name(best).endswith("name"):
            return None
        texts = self.table[best].values()
        plain = role_name(best, texts) == "text" and not menu_name(texts, self.menus)
        return best if is_title(best) or best + LINK in self.table or plain else None

    def _name(self, source: str) -> str:
        if name := site_name(source) or self.pattern.captions.get(source, ""):
            return name
        texts = list(self.table[source].values())
        if len(set(texts)) == 1 and markup_name(source) == texts[0].lower():
            return "category"  # the class name is the value, not its name
        if len(set(texts)) == 1 and self._has_alternative(source):
            return "status"
        name = menu_name(texts, self.menus) or self._caption(source) or role_name(source, texts)
        header = site_name(source.partition(" > ")[0].rpartition("]")[0] + "]")
        return f"{header} {name}" if header else name

    def _caption(self, source: str) -> str:
        """The constant words just before a value, as in "Posted by"."""
        order = list(self.table)
        before = order[order.index(source) - 1] if order.index(source) else ""
        text = self.pattern.constants.get(before, "")
        if markup_name(source) or not is_label(text) or is_action(text) or before + LINK in self.table:
            return ""
        return "" if len(text) < 4 and text.isascii() and text.lower() != "by" else text

    def _is_copy(self, source: str) -> bool:
        values = self.table[source]
        others = [self.table.get(item, {}) for column in self.pattern.columns for item in column.sources]
        return all(any(other.get(row) == url for other in others) for row, url in values.items())

    def _has_own_link(self) -> bool:
        for column in self.pattern.columns:
            urls = [url for item in column.sources if item.endswith(LINK) for url in self.table.get(item, {}).values()]
            if len(urls) >= 0.9 * self.count and len(set(urls)) > 0.4 * len(urls):
                return True
        return False

    def _is_file(self, source: str) -> bool:
        return share(self.table[source].values(), lambda url: ending(url) in vocabulary.DOCUMENT_ENDINGS) > 0.5
