"""A harvest's own address, which shows the step that it has reached, and the buttons that start and stop its work."""

import re
import shutil
from contextlib import suppress
from typing import Any

from aiohttp import web

from ....forms.planning.tactics.opening import NONSENSE_WORD
from ...base.errors import FormdiverError
from ...jobs.resuming import needs_its_command
from ...report.curve import curve_of
from ...report.page import title_of
from ...report.records import shown_columns
from ...results.explaining.assessment import assess
from ...results.explaining.gaps import SearchWords
from ...results.summary import summarise
from ...store import Store
from ...store.glimpses import growth, latest_rows
from ...store.locks import WRITER
from ..call import Call, Refused
from ..look import FINDINGS
from ..obstacles import hindrance_in, take_step
from ..ordering import LOOK_REQUESTS
from . import choosing, using
from .home import checked_address

LATEST_ROWS = 8
HAS_MOVED_ON = 205  # tells the page to load itself again


def show(call: Call) -> web.StreamResponse:
    shelf = call.shelf
    if facts := _under_way(call):
        with suppress(web.HTTPNotFound), call.look() as look:  # the store knows no title at first
            facts["title"] = look.site["form"]["title"]
        return call.page("looking.html" if facts["activity"] == "look" else "running.html", **facts)
    if shelf.db.exists():
        return using.show(call)
    if (shelf.look / FINDINGS).exists():
        return choosing.show(call)
    order = shelf.order
    return call.page("stopped.html", order=order, hindrance=order.failure and hindrance_in(order.failure))


def live(call: Call) -> web.Response:
    if not (facts := _under_way(call)):
        return web.Response(status=HAS_MOVED_ON)
    return call.page("live.html", **facts)


def _under_way(call: Call) -> dict[str, Any] | None:
    """A crawl that another program runs has no shift."""
    shift = call.desk.crew.shift_of(call.shelf)
    if not (shift or _is_written_to(call)):
        return None
    activity, headway = shift.activity if shift else "collect", shift and shift.headway
    facts = {"order": call.shelf.order, "shift": shift, "activity": activity, "headway": headway, "most": LOOK_REQUESTS}
    with suppress(FormdiverError), Store(call.shelf.db) as store:  # it may be yet to be made
        facts |= _found_so_far(call, store, headway.progress.doing if headway else "")
    return facts


def _is_written_to(call: Call) -> bool:
    with suppress(FormdiverError), Store(call.shelf.db) as store:
        return store.locks.is_held(WRITER, even_shared=True)
    return False


def _found_so_far(call: Call, store: Store, doing: str) -> dict[str, Any]:
    summary, searches, language = summarise(store), store.searches(), call.language
    if not searches:
        return {}
    stated = searches[0].plan.get("stated_total") if len(searches) == 1 and not summary["scope"] else None
    if NONSENSE_WORD in doing:
        doing = call.say("a made-up word, to see how the site says that nothing was found")
    elif step := re.fullmatch(r"(.*), page (\d+)", doing):
        doing = call.say(
            "{search} (page {n})", search=SearchWords(searches[0].form, language).query(step[1]), n=step[2]
        )
    is_list = "lookups" in summary  # whose store also holds what was found in testing the site
    rows = [] if is_list else latest_rows(store, LATEST_ROWS)
    return {
        "title": title_of(searches, summary, language),
        "summary": summary,
        "figures": assess(summary, language).figures,
        "doing": doing,
        "stated": stated,
        "curve": curve_of(*growth(store), stated),
        "columns": shown_columns(name for row in rows for name in row),
        "rows": rows,
    }


def pause(call: Call) -> web.Response:
    call.desk.crew.pause(call.shelf)
    return call.back()


def resume(call: Call) -> web.Response:
    """With the step past an obstacle that the user has chosen, and with further keywords or another address."""
    if _needs_its_command(call):
        return call.back()
    latest = _latest_settings(call)
    with call.shelf.changing() as order:
        take_step(order, call.text("step"), latest.get("delay", 0))
        if latest and not order.failure:  # the command line may have run it since
            order.activity = "refresh" if "refresh" in latest else "collect"
        if "url" in call.given and not call.shelf.db.exists() and (url := checked_address(call)) != order.url:
            order.url = url
            order.accept_terms = order.ignore_robots = order.is_example = False  # they were said of another site
        if seeds := choosing.lines(call.text("seeds")):
            order.seeds, order.activity = list(dict.fromkeys([*order.seeds, *seeds])), "collect"
    call.desk.crew.begin(call.shelf, order.activity)
    return call.back()


def _needs_its_command(call: Call) -> bool:
    if not call.shelf.db.exists():
        return False
    with Store(call.shelf.db) as store:
        return needs_its_command(store)


def _latest_settings(call: Call) -> dict[str, Any]:
    with suppress(FormdiverError), Store(call.shelf.db) as store:
        return next((run.settings for run in reversed(store.runs())), {})
    return {}


def refresh(call: Call) -> web.Response:
    if not _needs_its_command(call):
        call.desk.crew.begin(call.shelf, "refresh")
    return call.back()


def copy(call: Call) -> web.Response:
    """A store cannot change its columns or its list, so other choices make another harvest."""
    order = call.shelf.order.model_copy(update={"is_under_way": False, "failure": "", "activity": "look"})
    if not order.url:
        raise web.HTTPNotFound
    twin = call.desk.folder.add(order)
    ignored = shutil.ignore_patterns("order.json", "*.sqlite", "tmp*")
    shutil.copytree(call.shelf.notes, twin.notes, ignore=ignored, dirs_exist_ok=True)
    return call.back(shelf=twin)


def ask_to_delete(call: Call) -> web.Response:
    return call.page("delete.html", records=_records_at_stake(call), has_files=call.shelf.attachments.exists())


def _records_at_stake(call: Call) -> int:
    """Raises FormdiverError for a file that is no store, and so is not ours to delete."""
    if not call.shelf.db.exists():
        return 0
    with Store(call.shelf.db) as store:
        return int(summarise(store)["records"])


def delete(call: Call) -> web.Response:
    if call.text("confirmed") != "yes":
        return call.back("delete")
    if shift := call.desk.crew.pause(call.shelf):
        shift.wait()
    _records_at_stake(call)
    if _is_written_to(call):
        raise Refused(call.say("Another program is collecting this harvest. Stop it there first"))
    with call.turn("table"):
        call.shelf.delete()
    return web.Response(status=303, headers={"Location": call.desk.home})
