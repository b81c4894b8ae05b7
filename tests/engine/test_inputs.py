import pytest

from formdiver.engine.base.errors import UsageError
from formdiver.engine.jobs.job import prepare

URL = "http://127.0.0.1/search"


def test_the_encoding_of_the_users_files_is_not_the_sites(tmp_path):
    files = {"seeds": "水库\n", "lvs": "城市\n北京\n", "sites": f"名称,网址\n水利厅,{URL}\n"}
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_bytes(text.encode("gbk"))
    job = prepare([], {name: tmp_path / f"{name}.csv" for name in files} | {"file_encoding": "gbk"})
    assert (job.urls, job.seeds, job.recipe.encoding) == ([URL], ["水库"], None)
    assert [entry[:2] for entry in job.lvs.entries()] == [("城市", "北京")]


def test_the_encoding_of_the_site_is_not_the_files(tmp_path):
    seeds = tmp_path / "seeds.txt"
    seeds.write_bytes("水库\n".encode())
    assert prepare(URL, {"seeds": seeds, "encoding": "gbk"}).seeds == ["水库"]
    seeds.write_bytes("水库\n".encode("gbk"))
    with pytest.raises(UsageError, match="--file-encoding"):
        prepare(URL, {"seeds": seeds, "encoding": "gbk"})
