import pytest
from openpyxl import Workbook

from formdiver.lvs.files import InputFileError, read_addresses

ONE, TWO = "https://a.example/find?x=1,2#/search", "b.example.cn/查询"


def read(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [address for _, address in read_addresses(path)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.txt", f"{ONE}\n{TWO}"),
        ("s.txt", f"\ufeffRegisters to harvest\r\n\r\n  {ONE}  # the county's\r\n#https://c.example\r\n{TWO}\r\n"),
        ("s.md", f"# Sites\n- {ONE}\n2. {TWO}\n"),
        ("s.txt", f"name\turl\nA\t{ONE}\nB\t{TWO}\n".encode("utf-16")),
        ("s.csv", f'url\n"{ONE}"\n{TWO}\n'),
        ("s.csv", f"Sites in 2024\n\n名称;网址;Home\n甲;{ONE};https://a.example\n乙;{TWO};\n"),
        ("s.csv", f'Register,Search page,Records\nA,"{ONE}",1.5\nB,{TWO},20\n'),
    ],
    ids=["plain", "typed", "list", "Unicode text", "quoted", "titled", "unknown header"],
)
def test_lists_as_people_save_them(tmp_path, name, content):
    assert read(tmp_path, name, content) == [ONE, TWO]


def test_a_workbook(tmp_path):
    book = Workbook()
    for row in (["Name", "URL"], ["A", ONE], ["B", TWO]):
        book.active.append(row)
    book.save(tmp_path / "s.xlsx")
    assert read_addresses(tmp_path / "s.xlsx") == [("sheet 'Sheet', row 2", ONE), ("sheet 'Sheet', row 3", TWO)]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("s.txt", "just words\n", "no address"),
        ("s.txt", f"{ONE}\nthe other one\n", "line 2"),
        ("s.txt", f"{ONE} https://c.example\n", "not one address"),
        ("s.csv", f"name,url\nA,\nB,{TWO}\nC,\n", "line 2"),
        ("s.csv", f"url\n{TWO}\n{ONE}\n", "in quotes"),
        ("s.csv", "https://a.example,https://b.example\n", "several columns"),
        ("s.json", "[]", "one on each line"),
    ],
)
def test_no_site_is_dropped_in_silence(tmp_path, name, content, said):
    with pytest.raises(InputFileError, match=said):
        read(tmp_path, name, content)
