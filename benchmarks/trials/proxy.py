"""Stands before a site and notes every request, so that no figure rests on the crawler's own word."""

import asyncio
import re
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import aiohttp
from aiohttp import web
from yarl import URL

from benchmarks.trials.serving import HOST

ASSET_ENDINGS = tuple(".css .js .mjs .map .wasm .png .gif .jpg .jpeg .svg .ico .webp .woff .woff2 .ttf .eot".split())
ASSET_TYPES = ("image/", "font/", "text/css", "text/javascript", "application/javascript")
HOP_HEADERS = {"connection", "keep-alive", "transfer-encoding", "content-length", "upgrade"}


@dataclass
class Visit:
    method: str
    address: str
    body: str
    is_unsafe: bool
    is_asset: bool
    status: int | None = None


@asynccontextmanager
async def counting(port, site_port, changes):
    """Gives the growing list of visits. One that would change the site is refused, so that runs can be repeated."""
    visits = []
    client = aiohttp.ClientSession(
        cookie_jar=aiohttp.DummyCookieJar(),
        auto_decompress=False,
        skip_auto_headers=["Accept", "Accept-Encoding", "Content-Type", "User-Agent"],
        connector=aiohttp.TCPConnector(force_close=True),
    )

    async def relay(request):
        body = await request.read()
        is_unsafe = bool(re.match(changes, f"{request.method} {request.raw_path}"))
        is_asset = request.path.endswith((*ASSET_ENDINGS, "/robots.txt"))
        visit = Visit(request.method, request.raw_path, body[:2000].decode(errors="replace"), is_unsafe, is_asset)
        visits.append(visit)
        target = URL(f"http://{HOST}:{site_port}{request.raw_path}", encoded=True)
        if is_unsafe:
            reply = web.Response(status=403)
        elif request.headers.get("Upgrade", "").lower() == "websocket":
            reply = await _relay_socket(client, request, target)
        else:
            reply = await _relay_page(client, request, target, body)
        visit.status = reply.status
        visit.is_asset |= reply.content_type.startswith(ASSET_TYPES)
        return reply

    runner = web.ServerRunner(web.Server(relay, access_log=None), shutdown_timeout=1)
    async with client:
        await runner.setup()
        await web.TCPSite(runner, HOST, port).start()
        try:
            yield visits
        finally:
            await runner.cleanup()


def _passed_on(headers):
    return [
        (name, value)
        for name, value in headers.items()
        if name.lower() not in HOP_HEADERS and not name.lower().startswith("sec-websocket")
    ]


async def _relay_page(client, request, target, body):
    headers = _passed_on(request.headers)
    async with client.request(request.method, target, headers=headers, data=body or None, allow_redirects=False) as got:
        return web.Response(status=got.status, headers=_passed_on(got.headers), body=await got.read())


async def _relay_socket(client, request, target):
    """A socket counts as one request, whatever passes through it."""
    protocols = re.findall(r"[^,\s]+", request.headers.get("Sec-WebSocket-Protocol", ""))
    async with client.ws_connect(target, headers=_passed_on(request.headers), protocols=protocols) as site:
        browser = web.WebSocketResponse(protocols=[site.protocol] if site.protocol else [])
        await browser.prepare(request)
        await asyncio.gather(_pump(browser, site), _pump(site, browser))
    return browser


async def _pump(source, sink):
    with suppress(ConnectionError):
        async for message in source:
            if message.type is aiohttp.WSMsgType.TEXT:
                await sink.send_str(message.data)
            elif message.type is aiohttp.WSMsgType.BINARY:
                await sink.send_bytes(message.data)
    await sink.close()
