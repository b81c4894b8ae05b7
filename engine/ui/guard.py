"""Lets in only the user's own browser, and tells it to run and load nothing but what is ours."""

from secrets import compare_digest

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

POLICY = "Content-Security-Policy"
_OWN = "; ".join(f"{kind} 'self'" for kind in ("script-src", "style-src", "img-src", "connect-src", "form-action"))
_HEADERS = {
    POLICY: f"default-src 'none'; {_OWN}; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "no-store",
}
REFUSAL = (
    "This address is incomplete, or is from an earlier start. Open the one that formdiver showed when it last started."
    "\n\n此地址不完整或已失效。请打开 formdiver 最近一次启动时显示的地址。\n"
)


def guard(port: int, token: str) -> Middleware:
    """The token is in the path, since a cookie would also be sent to every other server on this computer."""
    hosts = {f"{name}{f':{port}' * (port != 80)}" for name in ("127.0.0.1", "localhost")}

    @web.middleware
    async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
        host, given = request.headers.get("Host", "").lower(), request.raw_path[1:].partition("/")[0]
        is_ours = host in hosts and request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        if not (is_ours and given.isascii() and compare_digest(given, token)):
            raise web.HTTPForbidden(text=REFUSAL)
        return await handler(request)

    return admit


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
