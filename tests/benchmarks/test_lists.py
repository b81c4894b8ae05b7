import io
import json
import tarfile

from benchmarks.fitting.lists import BY_HAND, choices_in, f1_of, fitted
from fixtures.result_pages import PLANTS, SITE, each
from formdiver.forms.weights import weights_of

RECORD = '<li><a href="/plant/{id}.pdf">{name}</a> <span>{origin}</span></li>'
RIVAL = '<p><a href="/note/{id}">{name}</a> <span>{origin}</span></p>'


def write_pages(folder, count):
    """On each, a longer list of the same make stands beside the records, which alone link to documents."""
    lines = []
    with tarfile.open(folder / "pages.tar.xz", "w:xz") as archive:
        for n in range(count):
            plants = PLANTS[n : n + 6]
            body = f"<ul>{each(RECORD, plants)}</ul><div>{each(RIVAL, PLANTS[50:57])}</div>".encode()
            entry = tarfile.TarInfo(f"{n}.html")
            entry.size = len(body)
            archive.addfile(entry, io.BytesIO(body))
            records = [[plant["name"], plant["origin"]] for plant in plants]
            lines.append(json.dumps({"file": entry.name, "site": str(n), "url": SITE, "records": records}))
    (folder / "labels.jsonl").write_text("\n".join(lines))


def test_fitting_learns_what_sets_the_labelled_lists_apart(tmp_path):
    write_pages(tmp_path, 6)
    *seen, unseen = choices_in(tmp_path)
    assert unseen.quality(BY_HAND) < 0.5
    assert unseen.quality(fitted(seen)) == 1


def test_a_block_that_holds_two_records_counts_for_one():
    records = [{"key": ["lot"], "values": {"lot": {"value": lot}}} for lot in ("A-1", "B-2")]
    assert f1_of(["Oca A-1", "Maca B-2"], records) == 1
    assert f1_of(["Oca A-1 Maca B-2"], records) == 2 / 3


def test_the_stored_weights_are_those_that_the_script_fits():
    assert weights_of("lists").keys() == BY_HAND.keys()
