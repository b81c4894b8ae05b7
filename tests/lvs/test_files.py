import csv
import datetime
import io
import random
import zipfile

import openpyxl
import pytest

from formdiver.lvs.files import InputFileError, read_lvs, read_seeds
from formdiver.lvs.reading.source import MAX_BYTES
from formdiver.lvs.reading.workbook import MAX_UNPACKED_BYTES

WEIGHTED = {("City", "Zürich", 0.5), ("City", "北京", 1), ("Code", "007", 1)}
PLAIN = {(label, value, 1) for label, value, _ in WEIGHTED}


@pytest.fixture
def save(tmp_path):
    def save(content, suffix="csv"):
        path = tmp_path / f"mine.{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def workbook(*sheets, formats=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    book.save(data := io.BytesIO())
    return data.getvalue()


def read(path, encoding=None):
    return {entry[:3] for entry in read_lvs(path, encoding).entries()}


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("csv", "label,value,weight\nCity,Zürich,0.5\nCity,北京\nCode,007,1\n"),
        ("csv", "City,Zürich,0.5\nCity,北京\nCode,007"),
        ("csv", "My values, May;;\n;;\nLabels;VALUE;Weight (0-1)\nCity;Zürich;0,5\n;北京;\nCode;007;1,0\n"),
        ("csv", "sep=|\r\nNote|weight|value|label\r\nx|50%|Zürich|City\r\n||北京|City\r\n||007|Code\r\n"),
        ("csv", "標籤，值，權重\nCity，Zürich，０．５\nCity，北京\nCode，007\n"),
        ("csv", '```csv\n# mine\nlabel, value, weight\nCity , "Zu\u0308rich" , .5\nCity,北京\u200b\nCode,007\n```'),
        ("txt", "label\tvalue\tweight\r\nCity\tZürich\t0.5\r\nCity\t北京\r\nCode\t007\r\n".encode("utf-16")),
        ("json", '\ufeff{"City": {"Zürich": 0.5, "北京": 1}, "Code": "007"}'),
        ("json", '{"City": [{"value": "Zürich", "weight": 0.5}, "北京", null], "Code": ["007"]}'),
        ("json", '[{"label": "City", "value": "Zürich", "weight": "0,5"}, {"City": "北京", "Code": "007"}]'),
        ("toml", 'Code = ["007"]\n[City]\n"Zürich" = 0.5\n"北京" = 1'),
        ("toml", 'City = "北京"\nCode = "007"\n[[entry]]\nlabel = "City"\nvalue = "Zürich"\nweight = 0.5'),
    ],
)
def test_weighted_files(save, suffix, content):
    assert read(save(content, suffix)) == WEIGHTED


@pytest.mark.parametrize(
    "content",
    [
        "City,Code\nZürich,007\n北京\n",
        "Survey of May\n\nCity,Code\nZürich,007\n\n北京,\n",
        "Survey of May\nCity;Code\nZürich;007\nCity;Code\n北京;\n",
        ",City,Code\n0,Zürich,007\n1,北京,\n",
        "City,Code\nZürich,007\nZürich,007\n北京,007\n",
        "City,Zürich\nCode,007\nCity,北京\n",
        "Code,007\nCity,Zürich\nCity,北京\n",
    ],
)
def test_files_without_a_label_value_header(save, content):
    assert read(save(content)) == PLAIN


@pytest.mark.parametrize("content", ["City\nOslo\nA; B", "Draft\n\nCity\nOslo\nA; B", "City\n\nOslo\nA; B"])
def test_a_single_column(save, content):
    assert read(save(content)) == {("City", "Oslo", 1), ("City", "A; B", 1)}


def test_workbook_cells_read_as_they_would_be_typed(save):
    cells = [7, 21340001, 1999.0, 0.1 + 0.2, 13800138000, datetime.date(2024, 1, 2), "0042", 0.25]
    rows = [[None, "Title"], [], [None, "Label", "Value"], *([None, "x", cell] for cell in cells)]
    data = workbook([["Read me"]], rows, formats=[("C4", "000"), ("C5", "00000\\-0000"), ("C11", "0%")])
    found = [entry.value for entry in read_lvs(save(data, "xlsx")).entries()]
    assert found == ["007", "02134-0001", "1999", "0.3", "13800138000", "2024-01-02", "0042", "25%"]


def test_json_and_toml_numbers_stay_as_written(save):
    assert read(save('{"Size": [1.50, 20]}', "json")) == {("Size", "1.50", 1), ("Size", "20", 1)}
    assert read(save("Size = [1.50, 2024-01-02]", "toml")) == {("Size", "1.50", 1), ("Size", "2024-01-02", 1)}


def test_a_legacy_encoding_is_named_not_guessed(save):
    path = save("label,value\n城市,北京\n".encode("gbk"))
    with pytest.raises(InputFileError, match=r"line 2: .*--file-encoding"):
        read_lvs(path)
    assert read(path, "gbk") == {("城市", "北京", 1)}
    with pytest.raises(InputFileError, match="--file-encoding klingon is not known"):
        read_seeds(path, "klingon")


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        ("csv", "label,value,weight\nCity,Oslo,5", "line 2: the weight '5'"),
        ("csv", "label,value,weight\nCity,Oslo,nan", "line 2: the weight 'nan'"),
        ("csv", "label,value,weight\nCity,Oslo,0,5", "line 2: '5' has no header"),
        ("csv", "label,value\n\nCity,Washington, D.C.", "line 3: 'D.C.' has no header"),
        ("csv", "City\nPortland, OR\nPortland, ME", "line 2 has more cells than line 1"),
        ("csv", 'label,value\nCity,"Oslo\nCity,Rome', "line 2: a quotation mark"),
        ("csv", "label,value\nCity,Oslo\nCity，北京", "line 3: .* same separator"),
        ("csv", "label,value\n,Oslo", "line 2: .* no label"),
        ("csv", "value,weight\nOslo,1", "line 1: a column is missing"),
        ("csv", "Fruit,Fig\nNut,Pecan\nNut,Almond", "line 1: is 'Fig' a value or a label"),
        ("csv", "Draft\n\nFruit\nFig\nPlum", "line 3: is the label 'Draft' or 'Fruit'"),
        ("csv", "label,value\n", "holds no values"),
        ("csv", "City\nOslo".encode("utf-16-le"), "--file-encoding utf-16-le"),
        ("json", '{"City":\n["Oslo",]}', "line 2: not valid JSON"),
        ("json", '{"City": "Oslo", "City": "Rome"}', "'City' is given twice"),
        ("json", '["Oslo"]', "has no labels"),
        ("json", '{"City": [["Oslo"]]}', "nested too deeply"),
        ("toml", "City = Oslo", "line 1"),
        ("xlsx", "City\nOslo", "not a readable XLSX"),
        ("xls", "", "save it as .csv or .xlsx"),
    ],
)
def test_doubt_and_damage_are_named(save, suffix, content, message):
    with pytest.raises(InputFileError, match=rf"mine\.{suffix}: .*{message}"):
        read_lvs(save(content, suffix))


def test_doubt_in_a_workbook_is_named(save):
    with pytest.raises(InputFileError, match="several sheets"):
        read_lvs(save(workbook([["City"], ["Oslo"]], [["Notes"], ["None"]]), "xlsx"))
    with pytest.raises(InputFileError, match="row 2: a cell shows the error #N/A"):
        read_lvs(save(workbook([["City"], ["#N/A"]]), "xlsx"))


def test_missing_and_oversized_files_are_refused(save, tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(MAX_UNPACKED_BYTES + 1))
    for path, message in [
        (tmp_path / "absent.csv", "check the path"),
        (save(b"a" * (MAX_BYTES + 1)), "limit of 10 MB"),
        (save(packed.getvalue(), "xlsx"), "limit of 50 MB"),
    ]:
        with pytest.raises(InputFileError, match=message):
            read_seeds(path)


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("txt", "\ufeff# mine\r\n water \r\n\r\nseed\r\nsalt, fine\r\n河流\r\nwater"),
        ("txt", 'Keyword\tNote\r\nwater\tx\r\nseed\r\n"salt, fine"\r\n河流\r\n'.encode("utf-16")),
        ("csv", 'water\nseed\n"salt, fine"\n河流\n'),
        ("csv", 'water,seed,"salt, fine",河流\n'),
        ("csv", "My list;\n序号;关键词\n1;water\n2;seed\n3;salt, fine\n4;河流\n"),
        ("xlsx", workbook([["My list"], [], ["Seeds"], ["water"], ["seed"], ["salt, fine"], ["河流"]])),
    ],
    ids=range(6),
)
def test_seed_files(save, suffix, content):
    assert read_seeds(save(content, suffix)) == ["water", "seed", "salt, fine", "河流"]


@pytest.mark.parametrize(("content", "message"), [("a,b\nc,d", "line 1: several columns"), ("Keyword\n", "no seeds")])
def test_doubtful_seed_files(save, content, message):
    with pytest.raises(InputFileError, match=message):
        read_seeds(save(content))


def saved_somehow(chance, rows):
    separator = chance.choice(",;\t")
    text = io.StringIO()
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=chance.choice(["\n", "\r\n", "\r"]))
    text.write(chance.choice(["", f"sep={separator}\n"]))
    writer.writerows(chance.choice([[], [["Draft"], []], [["Draft", "", ""]]]))
    for row in rows:
        writer.writerows([row] + [[]] * chance.randint(0, 1))
    return text.getvalue().encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))


def test_any_way_of_saving_gives_the_same_table(save):
    chance = random.Random(1)
    pieces = ["a", "é", "水", "0", ",", ";", '"', "'", "|", "，", "x y", '" ,']
    for _ in range(300):
        values = sorted({"".join(chance.choices(pieces, k=chance.randint(1, 5))) for _ in range(4)})
        entries = [(chance.choice(["City", "城市"]), value, chance.choice([0, 0.25, 1])) for value in values]
        header = [chance.choice([str.upper, str.title])(name) for name in ("label", "value", "weight")]
        rows = [(label, value, str(weight).replace(".", chance.choice(".,"))) for label, value, weight in entries]
        assert read(save(saved_somehow(chance, [header, *rows]))) == set(entries)
        assert read_seeds(save(saved_somehow(chance, [["Note", "Seed"], *(row[:2] for row in rows)]))) == values


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("csv", 'Title\n\nlabel,value,weight\nCity,"Oslo, N",0.5\n城市,北京\n'.encode()),
        ("csv", b"City;Code\nOslo;1\nRome;\n"),
        ("json", b'{"City": ["Oslo", {"value": "Rome", "weight": 0.5}], "Code": {"1": 1}}'),
        ("toml", b'City = ["Oslo"]\n[Code]\n1 = 0.5\n'),
        ("xlsx", workbook([["City"], ["Oslo"]])),
    ],
    ids=range(5),
)
def test_a_mangled_file_is_read_or_refused_in_one_line(save, suffix, content):
    chance = random.Random(2)
    for _ in range(40 if suffix == "xlsx" else 200):
        data = bytearray(content)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.randint(0, 6)] = chance.choices(b',;"\n\t[]{}:=#0a \xff', k=chance.randint(0, 2))
        for reader in (read_lvs, read_seeds):
            try:
                assert len(reader(save(bytes(data), suffix))) > 0
            except InputFileError as error:
                assert len(str(error).splitlines()) == 1
