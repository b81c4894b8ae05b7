"""The server: its routes, and its life from the first address to Ctrl-C."""

import asyncio
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from secrets import token_urlsafe

from aiohttp import web
from aiohttp.typedefs import Handler
from multidict import MultiDict

from ...forms.recipe import Mismatch
from ...lvs.reading.listed import MAX_LIST_BYTES
from ..base.errors import FormdiverError
from ..report.rendering import TEMPLATES
from ..results.explaining.language import LANGUAGES, Language
from .call import Call, Desk, Refused, View
from .crew import Crew
from .folder import Folder
from .guard import add_headers, guard
from .pages import choosing, correcting, harvest, home, using
from .rendering import HERE

LANGUAGE_COOKIE = "formdiver-language"
_STATIC = {
    "report.css": (TEMPLATES, "text/css"),
    "ui.css": (HERE / "static", "text/css"),
    "ui.js": (HERE / "static", "text/javascript"),
    "icon.svg": (HERE / "static", "image/svg+xml"),
}
_ONE = "harvests/{name}/"
_ROUTES: list[tuple[str, str, View]] = [
    ("GET", "", home.show),
    ("POST", "", home.start),
    ("POST", "example", home.try_example),
    ("GET", _ONE, harvest.show),
    ("POST", _ONE, choosing.choose),
    ("GET", _ONE + "correct", correcting.show),
    ("POST", _ONE + "correct", correcting.correct),
    ("GET", _ONE + "{picture:form|results}.png", correcting.picture),
    ("GET", _ONE + "recipe", correcting.recipe),
    ("GET", _ONE + "live", harvest.live),
    ("POST", _ONE + "pause", harvest.pause),
    ("POST", _ONE + "resume", harvest.resume),
    ("POST", _ONE + "refresh", harvest.refresh),
    ("POST", _ONE + "copy", harvest.copy),
    ("GET", _ONE + "delete", harvest.ask_to_delete),
    ("POST", _ONE + "delete", harvest.delete),
    ("GET", _ONE + "rows", using.rows),
    ("GET", _ONE + "report", using.report),
    ("GET", _ONE + "download.{format:xlsx|csv}", using.download),
]


async def serve(root: Path, port: int, announce: Callable[[str], None]) -> None:
    """Until it is cancelled. `announce` is given the address once that answers."""
    folder, token = Folder(root), token_urlsafe(24)
    try:
        listening = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise FormdiverError(f"cannot listen on port {port}: {cause}; give another --port, or none") from None
    port, desk = listening.getsockname()[1], Desk(folder, Crew(), f"/{token}/")
    runner = web.AppRunner(_application(desk, port, token), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listening).start()
        for shelf in folder.shelves():
            if (order := shelf.order).is_under_way:
                desk.crew.begin(shelf, order.activity)
        announce(f"http://127.0.0.1:{port}{desk.home}")
        while True:  # on Windows a wait without end cannot be interrupted
            await asyncio.sleep(1 if sys.platform == "win32" else 3600)
    finally:
        await runner.cleanup()
        desk.crew.close()


def _application(desk: Desk, port: int, token: str) -> web.Application:
    application = web.Application(middlewares=[guard(port, token)], client_max_size=MAX_LIST_BYTES)
    application.on_response_prepare.append(add_headers)
    for method, path, view in _ROUTES:
        application.router.add_route(method, desk.home + path, _handler(desk, view))
    application.router.add_get(desk.home + "static/{file}", _static)
    application.router.add_get(desk.home + "{rest:.*}", _handler(desk, _missing))
    return application


def _handler(desk: Desk, view: View) -> Handler:
    async def handle(request: web.Request) -> web.StreamResponse:
        fields = await request.post() if request.method == "POST" else request.query
        given = MultiDict((name, value) for name, value in fields.items() if isinstance(value, str))
        files = {name: value for name, value in fields.items() if isinstance(value, web.FileField)}
        call = Call(desk, _language_of(request), dict(request.match_info), given, files)
        response = await asyncio.to_thread(_answer, view, call)
        if "lang" in request.query:
            response.set_cookie(LANGUAGE_COOKIE, call.language.code, max_age=365 * 86400, samesite="Strict")
        return response

    return handle


def _answer(view: View, call: Call) -> web.StreamResponse:
    try:
        return view(call)
    except web.HTTPNotFound:
        return _missing(call)
    except (Refused, FormdiverError, Mismatch, OSError) as error:
        return call.page("failed.html", status=409, problem=call.language.retell(str(error)))


def _missing(call: Call) -> web.StreamResponse:
    return call.page("failed.html", status=404, problem=call.say("There is no such page. It may have been deleted"))


async def _static(request: web.Request) -> web.StreamResponse:
    """Each with its type, since Windows may know another for the ending."""
    if (name := request.match_info["file"]) not in _STATIC:
        raise web.HTTPNotFound
    folder, kind = _STATIC[name]
    return web.FileResponse(folder / name, headers={"Content-Type": kind, "Cache-Control": "no-cache"})


def _language_of(request: web.Request) -> Language:
    chosen = request.query.get("lang") or request.cookies.get(LANGUAGE_COOKIE)
    return LANGUAGES.get((chosen or request.headers.get("Accept-Language", ""))[:2].lower(), LANGUAGES["en"])
