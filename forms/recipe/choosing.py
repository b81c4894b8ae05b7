"""The form to crawl, as the recipe names and corrects it."""

from ..analyzer import choose_form
from ..consent import with_terms_ticked
from ..model import Form
from .recipe import Recipe
from .settings import Mismatch


def chosen_form(forms: list[Form], recipe: Recipe) -> Form | None:
    """The user may vouch for a form whose purpose is unclear, but not for one that is known to change a site."""
    best = choose_form(forms)
    if recipe.form is None:
        return best and with_terms_ticked(recipe.corrected(best))
    named = next((form for form in forms if form.html.index == recipe.form), None)
    if named and (named.searchable or named.kind == "other"):
        return with_terms_ticked(recipe.corrected(named))
    if named and (best or len(forms) == 1):
        raise Mismatch(f"form {recipe.form} is a {named.kind} form, and those are never submitted")
    if best:
        raise Mismatch(f"the page has no form {recipe.form}; `formdiver inspect` lists them, counting from 0")
    return None
