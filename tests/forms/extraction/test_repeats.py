from formdiver.forms.extraction.identity.ids import Identifier
from formdiver.forms.extraction.identity.linkage import link_all
from formdiver.forms.extraction.wrapper import Wrapper
from formdiver.forms.model import Outcome, Query, Record, Response, Step, Verdict

WRAPPER = Wrapper(key=["name"])


def scrolled(number, names, more):
    records = tuple(Record(Identifier(WRAPPER)({"name": name}), {"name": name}) for name in names)
    return Outcome(Step(Query(), number), Response(Verdict.RESULTS, 3), records, more=more, cumulative=True)


def test_a_copy_that_is_withdrawn_is_corrected_on_the_pages_that_show_it_again():
    pages, _ = link_all(WRAPPER, [scrolled(1, "cbc", more=True), scrolled(2, "cbca", more=False)])
    assert len({record.id for page in pages for record in page.records}) == 3
