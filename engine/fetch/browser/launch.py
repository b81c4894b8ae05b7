"""Finds Chromium and starts it with no network of its own: each request is handed to a listener instead."""

from __future__ import annotations

import asyncio
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...base.errors import FetchFailed, FormdiverError
from ...base.terminal import quoted

if TYPE_CHECKING:
    from playwright.async_api import Browser, CDPSession, Playwright

CLOSE_SECONDS = 5.0
_COMMANDS = "chromium-headless-shell chromium chromium-browser google-chrome google-chrome-stable chrome".split()
_PLAYWRIGHT_PROGRAMS = ("chrome-headless-shell", "headless_shell", "chrome", "Chromium", "Google Chrome for Testing")
_USUAL_PLACES = (
    *(
        f"{folder}/{name}.app/Contents/MacOS/{name}"
        for name in ("Google Chrome", "Chromium", "Microsoft Edge")
        for folder in ("/Applications", "$HOME/Applications")
    ),
    *(
        rf"%{folder}%\{program}"
        for program in (r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe")
        for folder in ("ProgramFiles", "ProgramFiles(x86)", "LocalAppData")
    ),
)
# This list replaces Playwright's. The WebUI entries spare two renderers for an address bar that nobody sees.
_UNUSED_FEATURES = (
    "WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup InitialWebUI WebUIReloadButton PreloadTopChromeWebUI "
    "SpareRendererForSitePerProcess AimEnabled OptimizationHints MediaRouter Translate HttpsUpgrades LensOverlay "
    "HttpsFirstBalancedModeAutoEnable PaintHolding AutofillServerCommunication NetworkTimeServiceQuerying "
    "PreconnectToSearch AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose "
    "AvoidCorsURLLoaderRestartOnRedirect ThirdPartyStoragePartitioning"
).split()
QUIET_FLAGS = (
    *"--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run".split(),
    f"--disable-features={','.join(_UNUSED_FEATURES)}",
)
_SEALED_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",  # also stops what cannot be handed over, such as WebSockets
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--blink-settings=imagesEnabled=false",
    "--disable-remote-fonts",
    "--disable-gpu",
    "--disable-software-rasterizer",
)


class BrowserMissing(FormdiverError):
    def __init__(self, why: str = "no browser was found") -> None:
        command = f"{quoted(sys.executable)} -m playwright install chromium"
        super().__init__(f"{why}; set FORMDIVER_BROWSER to the path of a Chrome, or install one with: {command}")
        self.why = why


class BrowserFailed(FetchFailed):
    """It is the browser, not the site, that could not do it."""


def find_browser(headed: bool = False) -> str:
    if named := os.environ.get("FORMDIVER_BROWSER"):
        if found := shutil.which(named):
            return found
        raise BrowserMissing(f"FORMDIVER_BROWSER names {named}, which is not a program")
    for candidate in (*_playwright_builds(), *_COMMANDS, *map(os.path.expandvars, _USUAL_PLACES)):
        if (found := shutil.which(candidate)) and not (headed and "headless" in Path(found).name):
            return _unwrapped(found)
    raise BrowserMissing


def _user_caches() -> Path:
    caches = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA", "~")}
    return Path(caches.get(sys.platform) or os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()


def _playwright_builds() -> Iterator[str]:
    """Newest first. Asking Playwright itself would cost half a second even where there is none."""
    home = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or _user_caches() / "ms-playwright").expanduser()
    builds = sorted(home.glob("chromium*"), key=lambda build: int(re.sub(r"\D", "", build.name) or 0), reverse=True)
    for program in _PLAYWRIGHT_PROGRAMS:
        for build in builds:
            for pattern in (f"*/{program}", f"*/{program}.exe", f"*/*.app/Contents/MacOS/{program}"):
                yield from map(str, build.glob(pattern))


def _unwrapped(path: str) -> str:
    """Debian's command is a script that adds extensions and GPU flags, at the price of a dozen processes."""
    name = Path(path).name
    program = Path(path).parent.parent / "lib" / "chromium" / name
    return str(program) if program.is_file() else path


async def launch(playwright: Playwright, program: str, headed: bool, flags: tuple[str, ...]) -> Browser:
    from playwright.async_api import Error

    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
    try:
        return await playwright.chromium.launch(
            executable_path=program, headless=not headed, args=flags, chromium_sandbox=not is_root, handle_sigint=False
        )
    except Error as error:
        causes = {"sandbox": "this system does not allow its sandbox", "XServer": "there is no display"}
        found = (cause for sign, cause in causes.items() if re.search(rf"(?<!no-){sign}", error.message))
        cause = next(found, error.message.partition("\n")[0])
        raise BrowserMissing(f"{program} does not start: {cause}") from None


class Chromium:
    """Starts when first needed, and again after a crash. It serves one listener at a time."""

    def __init__(self, headed: bool = False) -> None:
        self._headed = headed
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self.devtools: CDPSession
        self.listener: Callable[[dict[str, Any]], None] | None = None

    @property
    def is_blank(self) -> bool:
        """Running, with no page open."""
        return bool(self._browser and self._browser.is_connected() and not self._browser.contexts)

    async def running(self) -> Browser:
        if self._browser and self._browser.is_connected():
            return self._browser
        program = find_browser(self._headed)
        from playwright.async_api import async_playwright

        # Playwright's driver is megabytes of script, which Node would compile anew at each start.
        with suppress(RuntimeError):  # the user has no home folder
            os.environ.setdefault("NODE_COMPILE_CACHE", str(_user_caches() / "formdiver"))
        self._playwright = self._playwright or await async_playwright().start()
        self._browser = await launch(self._playwright, program, self._headed, QUIET_FLAGS + _SEALED_FLAGS)
        # Only at this level does interception see every redirect hop, frame, window and worker.
        self.devtools = await self._browser.new_browser_cdp_session()
        self.devtools.on("Fetch.requestPaused", lambda event: self.listener and self.listener(event))
        await self.devtools.send("Fetch.enable")
        return self._browser

    async def close(self) -> None:
        browser, playwright, self._browser, self._playwright = self._browser, self._playwright, None, None
        for closing in ([browser.close] if browser else []) + ([playwright.stop] if playwright else []):
            with suppress(Exception):  # Playwright reports a dead driver with a bare Exception
                await asyncio.wait_for(closing(), CLOSE_SECONDS)


if __name__ == "__main__":
    try:
        print(find_browser())
    except BrowserMissing as missing:
        sys.exit(str(missing))
