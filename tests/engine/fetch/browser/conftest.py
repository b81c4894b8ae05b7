import asyncio
from contextlib import ExitStack

import pytest

from fixtures import script_sites
from fixtures.server import serve
from formdiver.engine.fetch.access import Access
from formdiver.engine.fetch.adaptive.fetcher import AdaptiveFetcher
from formdiver.engine.fetch.browser.pool import Browsers
from formdiver.engine.fetch.budget import Budget
from formdiver.engine.fetch.client import Client
from formdiver.engine.fetch.politeness import Politeness
from formdiver.forms.analyzer import analyze_forms, choose_form
from formdiver.forms.extraction.extractor import Extractor
from formdiver.forms.model import Query, Step, with_values
from formdiver.forms.parser import parse
from formdiver.forms.reading import Reader


@pytest.fixture(scope="module")
def run():
    with asyncio.Runner() as runner:
        yield runner.run


@pytest.fixture(scope="module")
def browsers(run):
    browsers = Browsers(keeps_warm=True)
    yield browsers
    run(browsers.close())


class Visitor:
    """Does by hand what the controller does: opens a form, then asks for pages and reads them."""

    def __init__(self, run, server, client, mode, browsers):
        self.run, self.server, self.client = run, server, client
        self.reader, self.notices = Reader(Extractor()), []
        self.fetcher = AdaptiveFetcher(client, self.reader, browsers, mode=mode, notify=self.notices.append)
        self.routes = self.fetcher.routes

    def open(self, path):
        self.page = self.run(self.fetcher.open(self.server.url + path))
        self.document = parse(self.page)
        self.form = choose_form(analyze_forms(self.document))
        if self.form:
            self.reader.meet(self.form, self.document)
        return self

    def read(self, step):
        return self.reader.learn(step, self.run(self.fetcher.fetch(self.form, step)))

    def page_of(self, page=1, via=None, **values):
        return self.read(Step(Query(with_values((), values)), page, via=via))

    def records(self, **values):
        outcomes = [self.page_of(**values)]
        while (last := outcomes[-1]).more:
            assert len(outcomes) < 40
            outcomes.append(self.page_of(last.step.page + 1, last.next_request, **values))
        return {record.fields["Name"]: record for outcome in outcomes for record in outcome.records}

    def names(self, **values):
        return sorted(self.records(**values))

    def assert_exact(self, **values):
        records = self.records(**values)
        assert sorted(records) == script_sites.names(**values)
        for boat in script_sites.matching(**values):
            assert records[boat["name"]].fields == {
                "Name": boat["name"],
                "Name_url": f"{self.server.url}boat/{boat['id']}",
                "Kind": script_sites.KINDS[boat["kind"]],
                "Port": f"{boat['port']} ({boat['coast']})",
                "Price": f"£{boat['price']:,}",
            }

    def hits(self, path):
        return [hit for hit in self.server.hits if hit.path == path]


@pytest.fixture
def visit(run, browsers):
    with ExitStack() as stack:

        def start(
            path, site=script_sites.site, mode="always", robots="", access=None, budget=None, recorder=None, server=None
        ):
            server = server or stack.enter_context(serve(site, robots))
            client = Client([server.url], Politeness(delay=0), access or Access(), budget or Budget(), recorder)
            run(client.__aenter__())
            stack.callback(lambda: run(client.__aexit__()))
            visitor = Visitor(run, server, client, mode, browsers)
            stack.callback(lambda: run(visitor.fetcher.close()))
            return visitor.open(path)

        yield start
