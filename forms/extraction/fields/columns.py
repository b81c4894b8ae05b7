"""Decides which sources make a column and what it is called, and which are boilerplate."""

from collections.abc import Sequence

from ...words import vocabulary
from ...words.fields import ACTION_HEADERS, READING_ACTIONS
from ..markup.linked_data import PREFIX
from ..markup.links import are_pages_of_site, ending
from ..markup.runs import stem
from ..markup.sources import IMAGE, LINK, OPENER, Sources, repeated_form, site_name
from ..texts.kinds import has_words, is_action, offers_record, share
from ..wrapper import Column, Pattern
from .column_names import ColumnNames
from .naming import Clues, is_title, markup_name, unused
from .pieces import divided, learn_lines
from .survey import Survey
from .twins import Table, Twins


def add_columns(pattern: Pattern, rows: Sequence[Sources], clues: Clues) -> None:
    """Accounts for every source of the rows that the pattern has not met. Columns that it has keep their names."""
    known = set(pattern.known) | {source for column in pattern.columns for source in column.sources}
    whole = Survey(pattern, rows)
    learn_lines(whole, [one for one in _unmet(whole.table, known) if not one.endswith((LINK, IMAGE))], clues.wording)
    survey = Survey(pattern, [divided(pattern, row) for row in rows])
    builder, table = _Builder(survey, ColumnNames(survey, rows, clues), clues.wording), survey.table
    varied = {source for source, text in pattern.left_out().items() if set(table.get(source, {}).values()) - {text}}
    varied |= {source for source in pattern.connectives if source in table and not pattern.column_of(source)}
    known -= varied
    new = _unmet(table, known)
    pattern.known += [source for source in _unmet(whole.table | table, known) if source not in pattern.known]
    builder.add_texts([source for source in new if not source.endswith((LINK, IMAGE))])
    builder.add_addresses([source for source in new if source.endswith((LINK, IMAGE))])
    for source in varied.intersection(pattern.left_out()):
        del pattern.constants[source]
    if not known:
        order = {source: index for index, source in reversed(list(enumerate(table)))}
        order |= {repeated_form(source): index for source, index in order.items() if repeated_form(source) not in order}
        pattern.columns.sort(key=lambda column: order[column.sources[0]])


def _unmet(table: Table, known: set[str]) -> list[str]:
    return [source for source in table if source not in known and repeated_form(source) not in known]


class _Builder:
    def __init__(self, survey: Survey, names: ColumnNames, wording: set[str]) -> None:
        self.survey, self._names, self.wording = survey, names, wording
        self.pattern, self.table, self.count = survey.pattern, survey.table, survey.count
        self.twins = Twins(self.pattern, self.table, self.count)
        self.taken = {column.name for column in self.pattern.columns}
        self.first_time = not self.pattern.columns

    def add_texts(self, sources: list[str]) -> None:
        wanted = [source for source in sources if not self._is_boilerplate(source)]
        carried = {one: before for one, before in self.survey.continuations().items() if one in wanted}
        labelled = {stem(one) for one, before in carried.items() if site_name(before)}
        lists = {source for source in self.survey.lists(wanted) if stem(source) not in labelled}
        carried = {one: before for one, before in carried.items() if one not in lists}
        title = self._likeliest_title([source for source in wanted if source not in lists and source not in carried])
        # The site's own names and the title are served first, so that nothing else can take them.
        wanted.sort(key=lambda one: (not site_name(one), one != title, one.startswith(PREFIX), -len(self.table[one])))
        for source in (source for source in wanted if source not in carried):
            if source not in lists:
                self._add_text(
                    source,
                    "title" if source == title and self._is_title(source) else "",
                    runs_on=source in carried.values(),
                )
            elif not self.pattern.column_of(source):
                self._add(self._names.of(source), repeated_form(source))
        for source in (source for source in self.table if source in carried):
            if column := self.pattern.column_of(carried[source]):
                column.sources.append(source)
            else:
                self._add(self._names.of(source), source)

    def _add_text(self, source: str, name: str, *, runs_on: bool) -> None:
        if source.startswith(PREFIX) and self._is_copy(source):
            return
        if column := self.twins.column_for(source) or self.twins.column_repeated_by(source):
            column.sources.append(source)
        else:
            name = name or self._names.of(source)
            self._add("summary" if name == "text" and runs_on else name, source)

    def add_addresses(self, sources: list[str]) -> None:
        texts = {
            source: self.pattern.column_of(source.removesuffix(LINK)) for source in sources if source.endswith(LINK)
        }
        titled = {source for source, text in texts.items() if text and text.name == "title"}
        for source in sorted(sources, key=lambda item: (not texts.get(item), item not in titled, not is_title(item))):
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
        elif not self._has_own_link(source) or self._is_file(source) or self._shows_more(source):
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
        elif self.survey.is_named(source) or len(set(texts)) > 1:
            constant = False
        else:
            is_usual = len(texts) >= 0.8 * self.count or texts[0].lower() in vocabulary.PAGER_WORDS
            is_wording = texts[0] in self.wording or source.startswith(PREFIX)
            constant = is_usual and is_wording and not any(map(str.isdigit, texts[0]))
            constant = len(texts) >= 3 and (constant or self._names.goes_with_a_value(source))
            constant = constant and not self.survey.has_alternative(source)
        return constant and (len(set(texts)) > 1 or self._note_constant(source))

    def _may_be_state(self, text: str) -> bool:
        """As "Open" is, where it is no control's caption."""
        return text.isascii() and text.isalpha() and is_action(text) and text not in self.wording

    def _note_constant(self, source: str) -> bool:
        self.pattern.constants[source] = next(iter(self.table[source].values()))
        return True

    def _likeliest_title(self, sources: list[str]) -> str:
        is_named = not self.first_time or self.pattern.locator.headed or self.pattern.captions
        return "" if is_named else self.survey.likeliest_title(sources)

    def _is_title(self, likeliest: str) -> bool:
        if markup_name(likeliest).endswith("name"):
            return False
        return self.survey.is_marked_title(likeliest) or self._names.of(likeliest) in ("text", "organization")

    def _is_copy(self, source: str) -> bool:
        values = self.table[source]
        others = [self.table.get(item, {}) for column in self.pattern.columns for item in column.sources]
        return all(any(other.get(row) == url for other in others) for row, url in values.items())

    def _has_own_link(self, rival: str) -> bool:
        """Beside a title that is no link, an author's is not the record's. Nor is a file or a website beside "View"."""
        captions = self.table.get(rival.removesuffix(LINK), {}).values()
        is_offered = rival.endswith(OPENER + LINK) or (bool(captions) and all(map(offers_record, captions)))
        for column in self.pattern.columns:
            urls = [url for item in column.sources if item.endswith(LINK) for url in self.table.get(item, {}).values()]
            pages = {url for url in urls if not url.startswith(("mailto:", "tel:"))}
            is_the_records = column.name in ("title_url", "link_url") or "title" not in self.taken
            is_the_records &= not is_offered or are_pages_of_site(urls)
            if len(urls) >= 0.9 * self.count and len(pages) > 0.4 * len(urls) and is_the_records:
                return True
        return False

    def _shows_more(self, source: str) -> bool:
        """Whether the link is one to read, under a header that says what."""
        captions = {text.lower() for text in self.table.get(source.removesuffix(LINK), {}).values()}
        header = site_name(source.removesuffix(LINK)).lower()
        return bool(header and captions) and header not in ACTION_HEADERS and captions <= READING_ACTIONS

    def _is_file(self, source: str) -> bool:
        return share(self.table[source].values(), lambda url: ending(url) in vocabulary.DOCUMENT_ENDINGS) > 0.5
