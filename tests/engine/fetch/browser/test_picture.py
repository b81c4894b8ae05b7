import asyncio
import zlib

from fixtures.dressed_register import BAND, dressed
from fixtures.server import serve
from fixtures.small_register import firms
from formdiver.engine import crawl
from formdiver.engine.capture.styles import styles_in
from formdiver.engine.fetch.browser.launch import Chromium
from formdiver.engine.fetch.browser.picture import draw
from formdiver.engine.results.specimen import Specimen
from formdiver.forms.extraction.wrapper import Wrapper


def first_pixel(png):
    """No filter of the format changes it."""
    return tuple(zlib.decompressobj().decompress(png.partition(b"IDAT")[2], 4)[1:])


async def drawn(document, styles):
    chromium = Chromium()
    try:
        return await draw(chromium, document, styles)
    finally:
        await chromium.close()


def test_a_page_is_drawn_in_its_captured_styles_with_no_script_and_no_request(tmp_path):
    capture = tmp_path / "look.warc.gz"
    with serve(dressed(firms(30))) as server:
        crawl(server.url, db=tmp_path / "look.db", record=capture, delay=0, max_requests=3)
        document, asked = Specimen(capture, Wrapper()).result_page, len(server.hits)
        document.root.find("body").append(document.root.makeelement("link", rel="stylesheet", href="/uncaptured.css"))
        picture = asyncio.run(drawn(document, styles_in(capture)))
        assert len(server.hits) == asked
    assert first_pixel(picture.png) == BAND
    (band,) = (at for at, element in enumerate(document.root.iter("*")) if element.get("class") == "band")
    assert picture.boxes[band] == (0, 0, picture.size[0], 30)
