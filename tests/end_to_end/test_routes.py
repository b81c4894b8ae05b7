"""Plain HTTP is trusted only once it has brought records."""

import json

from fixtures.grants import grants
from fixtures.server import serve

NAMES = [row["Recipient"] for row in grants(12)]
SIDEBAR = "".join(f'<li><a href="/page/{number}">Chapter {name}</a></li>' for number, name in enumerate(NAMES * 3))
PAGE = f"""<h1>Handbook</h1><form action="/"><input name="q" aria-label="Search"><button>Search</button></form>
<div id="hits"></div><div><ul>{SIDEBAR}</ul></div>
<script>
const word = new URLSearchParams(location.search).get("q");
const found = {json.dumps(NAMES)}.map((name, number) => `<li><a href="/grant/${{number}}">${{name}}</a>
    <p>A grant for the ${{word}} of hall ${{number}}, paid in full.</p></li>`);
if (word === "roof") hits.innerHTML = `<p>12 results found</p><ul>${{found.join("")}}</ul>`;
</script>"""


def test_a_list_on_every_page_does_not_show_where_results_come_from(harvest):
    with serve(lambda hit: PAGE) as server:
        result = harvest(server, browser="auto", seeds=["roof"], max_requests=6)
    assert set(NAMES) <= {value for record in result.records() for value in record.values()}
