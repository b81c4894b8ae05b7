"""Reads the files that a user hands in, and keeps them among the harvest's notes, in UTF-8 and under names of ours."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Literal

from aiohttp import web

from ...forms.lookups.columns import free_inputs, label_of, match_columns
from ...forms.model import Form
from ...lvs.files import InputFileError, read_list, read_lvs
from ...lvs.reading.listed import MAX_LIST_BYTES
from ...lvs.reading.source import text_lines
from .call import Call, Refused
from .order import ListUpload, Upload
from .ordering import UPLOADED_VALUES, write_values

SAMPLES = 3
_ENDINGS: dict[str, Literal[".csv", ".tsv", ".xlsx"]] = {
    ".csv": ".csv",
    ".tsv": ".tsv",
    ".xlsx": ".xlsx",
    ".xlsm": ".xlsx",
}


def keep_values(call: Call, file: web.FileField, encoding: str) -> Upload:
    with _received(call, file) as path:
        values = [entry[:3] for entry in read_lvs(path, encoding or None).entries()]
    write_values(values, call.shelf.note(UPLOADED_VALUES))
    return Upload(name=file.filename, size=len(values))


def keep_list(call: Call, file: web.FileField, encoding: str, form: Form) -> ListUpload:
    with _received(call, file) as path:
        listed = read_list(path, encoding or None).headed_by([*map(label_of, form.inputs)])
        ending = _ENDINGS.get(path.suffix) or ".txt"
        if (kept := call.shelf.note(f"list{ending}")).suffix == ".xlsx":
            shutil.copyfile(path, kept)
        else:
            with kept.open("w", encoding="utf-8") as text:
                text.writelines(text_lines(path, encoding or None, MAX_LIST_BYTES))
    first = list(islice(listed.rows(), SAMPLES))
    samples = {column: [row[at][:60] for row in first] for at, column in enumerate(listed.columns)}
    filling, free = match_columns(form, listed.columns, {}, ()), {item.name for item in free_inputs(form, ())}
    inputs = {column: target.names[0] for column, target in filling.items() if len(target.names) == 1}
    if len(listed.columns) > 1:
        inputs = {column: inputs[column] if inputs.get(column) in free else "" for column in listed.columns}
    size = sum(1 for _ in listed.rows())
    return ListUpload(name=file.filename, size=size, ending=ending, samples=samples, inputs=inputs)


@contextmanager
def _received(call: Call, file: web.FileField) -> Iterator[Path]:
    ending = PureWindowsPath(file.filename).suffix.lower()
    with TemporaryDirectory(dir=call.shelf.notes) as folder:
        path = Path(folder, "upload" + ending * (ending[1:].isalnum() and len(ending) < 10))
        with path.open("wb") as kept, file.file:
            shutil.copyfileobj(file.file, kept)
        try:
            yield path
        except InputFileError as error:
            cause = str(error).removeprefix(f"{path}: ")
            if "--file-encoding" in cause:
                cause = call.say("its text is in another encoding. Choose that beside the button, then the file again.")
            raise Refused(call.say("“{name}” could not be read: {cause}", name=file.filename, cause=cause)) from None
