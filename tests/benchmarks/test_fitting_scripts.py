import io
import json
import sys
import tarfile

import pytest

from benchmarks.fitting import next_page, purpose

PAGE = """<form action=/find><input name=q><button>Search</button></form>
<form method=post><input type=email name=e><button>Go</button></form><a href='?page=2'>Next</a>"""
LABELS = {
    "url": "http://trees.test/",
    "base": "http://trees.test/",
    "label": "next",
    "next": ["?page=2"],
    "forms": [{"index": 0, "label": "search"}, {"index": 1, "label": "join mailing list"}],
}


@pytest.mark.parametrize(
    ("script", "row"),
    [
        (purpose, "| All, cross-validated | 12 | 1.000 | 0 | 0 | 0 |"),
        (next_page, "| Fitted, cross-validated | 6 of 6 | 0 of 0 |"),
    ],
)
def test_a_script_fits_and_scores_a_folder_of_pages(script, row, tmp_path, monkeypatch, capsys):
    lines = [LABELS | {"file": f"{number}.html", "site": f"site{number}.test"} for number in range(6)]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with tarfile.open(tmp_path / "pages.tar.xz", "w:xz") as archive:
        for line in lines:
            entry = tarfile.TarInfo(line["file"])
            entry.size = len(PAGE)
            archive.addfile(entry, io.BytesIO(PAGE.encode()))
    monkeypatch.setattr(sys, "argv", ["fit", str(tmp_path)])
    script.main()
    assert row in capsys.readouterr().out
