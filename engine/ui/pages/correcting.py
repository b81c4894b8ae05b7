"""The picture of a result page beside its rows. A correction is tried on the kept pages, and asks the site nothing."""

from aiohttp import web

from ....forms.recipe import Mismatch, Recipe
from ....forms.recipe.pointing import Objection, ShownList
from ....forms.recipe.writing import toml_of
from ...report.records import shown_columns
from ..call import Call, attachment
from ..look import KeptLook

TOOLS = ("column", "list", "pager", "form")
SHOWN_ROWS = 50


def show(call: Call, said: str = "", is_refusal: bool = False) -> web.Response:
    if call.shelf.db.exists() or call.desk.crew.shift_of(call.shelf):
        return call.back()
    order = call.shelf.order
    with call.look() as look:
        specimen = look.specimen
        trial = specimen.tried(order.recipe)
        usual = "form" if not trial else "column" if trial.shown.records else "list"
        tool = call.text("tool") if trial and call.text("tool") in TOOLS else usual
        picture = "form" if tool == "form" else "results"
        layout = look.layout(picture)
        forms = (specimen.form, *specimen.other_forms)
        return call.page(
            "correcting.html",
            order=order,
            tool=tool,
            said=said,
            is_refusal=is_refusal,
            title=look.site["form"].get("title"),
            picture=picture,
            drawing=look.findings.drawings.get(picture),
            outlines=trial and layout and tool != "form" and layout.outlines(trial),
            spots=(layout.controls() if tool == "pager" else layout.values()) if layout and tool != "form" else [],
            forms=[(form, layout and tool == "form" and layout.around([form.html.element])) for form in forms],
            trial=trial,
            columns=shown_columns(trial.shown.columns) if trial else [],
            rows=trial.shown.records[:SHOWN_ROWS] if trial else [],
        )


def correct(call: Call) -> web.Response:
    if call.shelf.db.exists() or call.desk.crew.shift_of(call.shelf):
        return call.back()
    try:
        with call.look() as look, call.shelf.changing() as order:
            before = order.recipe
            if (action := call.text("action")) in ("undo", "reset"):
                order.corrections = order.corrections[:-1] if action == "undo" else []
            elif (recipe := _corrected(call, look, before)) != before:
                order.corrections.append(recipe.to_data())
            order.failure = ""
    except Objection as unfit:
        return show(call, _objection(call, unfit.kind), is_refusal=True)
    except Mismatch as fault:
        return show(call, call.language.sentence(str(fault)), is_refusal=True)
    if (order.recipe.form, order.recipe.form_page) != (before.form, before.form_page):
        call.desk.crew.begin(call.shelf, "look")  # another form has other results
        return call.back()
    return show(call, _confirmation(call, action))


def _corrected(call: Call, look: KeptLook, recipe: Recipe) -> Recipe:
    if call.text("action") == "form":
        if (index := call.number("spot", -1)) not in (form.html.index for form in look.specimen.other_forms):
            return recipe
        address = look.site["form"]["address"]
        return Recipe(form=index, form_page="" if address == look.site["url"] else address)
    if not (trial := look.specimen.tried(recipe)):
        raise web.HTTPNotFound
    corrected = _with_change(call, look, trial.shown)
    if call.text("action") != "pager" and not _gives_records(look, corrected):
        raise Objection("no list")
    return corrected


def _gives_records(look: KeptLook, recipe: Recipe) -> bool:
    return bool((trial := look.specimen.tried(recipe)) and trial.shown.records)


def _with_change(call: Call, look: KeptLook, shown: ShownList) -> Recipe:
    action, column = call.text("action"), call.given.get("column", "")
    if action in ("rename", "drop") and column in shown.columns:
        return shown.renamed(column, call.text("to")) if action == "rename" else shown.without(column)
    layout = look.layout("results")
    if action not in TOOLS or not layout or (element := layout.element(call.number("spot", -1))) is None:
        return shown.recipe
    if action == "column":
        return shown.with_column(element, call.say("Column"))
    if action == "pager":
        return shown.with_pager(element)
    learned = shown.with_list(element)
    return learned if _gives_records(look, learned) else shown.with_list(element, f"{call.say('Column')} 1")


def _confirmation(call: Call, action: str) -> str:
    say = call.say
    return {
        "column": say("Added as a column. You can give it another name."),
        "list": say("This list is now the one that is collected."),
        "pager": say("This button will be used to reach the next page."),
        "rename": say("The column is renamed."),
        "drop": say("The column is left out."),
        "undo": say("The last correction is undone."),
        "reset": say("All corrections are undone."),
    }.get(action, "")


def _objection(call: Call, kind: str) -> str:
    say = call.say
    return {
        "outside": say("That is outside the outlined records. If they are the wrong ones, pick another list."),
        "known": say("That value is a column already."),
        "name": say("A column needs a name, and one that does not start with “_”."),
        "taken": say("Another column has that name."),
        "last": say("The table needs at least one column."),
        "no list": say("No list was found there. Try a value in one of the records, such as its title."),
        "number": say("That leads to one page only. Pick the button that always leads to the next."),
        "no pager": say("That button could not be told from the others on a later page."),
        "unsafe": say("That button might change something on the site, so it is never pressed."),
    }[kind]


def picture(call: Call) -> web.StreamResponse:
    headers = {"Content-Type": "image/png", "Cache-Control": "no-cache"}
    return web.FileResponse(call.shelf.look / f"{call.names['picture']}.png", headers=headers)


def recipe(call: Call) -> web.Response:
    with call.look() as look:
        trial = look.specimen.tried(corrected := call.shelf.order.recipe)
    samples = trial.shown.records[0] if trial and trial.shown.records else {}
    return attachment(toml_of(corrected, samples, (), ()).encode(), f"{call.shelf.db.stem}.toml")
