"""Spreadsheets, Parquet, ARFF and DataFrames."""

import io
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from typing import Any

import arff
import numpy as np
import pandas as pd
import pyarrow as pa
import python_calamine
from pyarrow import compute

from fselect_core.errors import InputError
from fselect_core.loading import limits, lines
from fselect_core.loading.columns import Column, unique_names
from fselect_core.loading.dates import DATE
from fselect_core.loading.delimited import read_delimited
from fselect_core.loading.notes import Notes, named, quoted
from fselect_core.loading.options import Reading, ReadingError
from fselect_core.loading.raw import Raw

_ARFF_START = re.compile(rb"(?:\xef\xbb\xbf|\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_ARFF_DATE = re.compile(
    r"""^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*$""", re.IGNORECASE | re.MULTILINE
)
_SHEET_RANGE = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')
_THREE_DECIMALS = re.compile(r"-?\d+\.\d{3}")


def sheet_names(data: bytes) -> list[str]:
    return list(_workbook(data).sheet_names)


def _workbook(data: bytes) -> python_calamine.CalamineWorkbook:
    try:
        return python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    except python_calamine.CalamineError:
        raise InputError(
            "The spreadsheet is damaged or has a password. Save it again as .xlsx or CSV."
        ) from None


def read_spreadsheet(data: bytes, reading: Reading, notes: Notes) -> Raw:
    """A sheet is as untidy as a CSV file, so it takes the same route."""
    _check_ranges(data)
    book = _workbook(data)
    names = list(book.sheet_names)
    if reading.sheet is not None and reading.sheet not in names:
        raise ReadingError(
            f"There is no sheet called {quoted(reading.sheet)}. Choose from {named(names, 20)}.",
            "sheet",
        )
    visible = python_calamine.SheetVisibleEnum.Visible
    shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
    try:
        wanted = [reading.sheet] if reading.sheet else shown or names
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in wanted)
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except python_calamine.CalamineError:
        raise InputError("A sheet is damaged. Save the file again as .xlsx or CSV.") from None
    limits.check_shape(sheet.height - 1, sheet.width)
    if reading.sheet is None and len(names) > 1:
        notes.add(f"Read the sheet {quoted(sheet.name)}, the largest of {named(names)}.")
    left = sheet.start[1] if sheet.start else 0
    rows = ([_cell_text(c) for c in row[left:]] for row in sheet.to_python(skip_empty_area=False))
    raw = read_delimited(lines.written(rows, "\t"), lines.Dialect("\t"), reading, notes)
    raw.found["sheet"] = sheet.name
    return raw


def _check_ranges(data: bytes) -> None:
    """One stray cell far from the table would have the reader fill memory with empty ones."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and (
            corner := _SHEET_RANGE.search(archive.open(name).read(4096))
        ):
            width = sum((letter - 64) * 26**at for at, letter in enumerate(corner[1][::-1]))
            limits.check_shape(int(corner[2]), width)


def _cell_text(cell: object) -> str:
    if not isinstance(cell, float):
        return " ".join(str(cell).splitlines())  # so that line numbers are row numbers
    text = repr(cell).removesuffix(".0")
    return text + "0" if _THREE_DECIMALS.fullmatch(text) else text  # 1.2340 cannot be 1234


def read_parquet(data: bytes, reading: Reading, notes: Notes) -> Raw:
    from pyarrow import parquet  # slow to import, and most files do not need it

    try:
        file = parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_size(sum(group.total_byte_size for group in groups), unpacked=True)
        _check_texts(file)
        frame = file.read().to_pandas(date_as_object=False)
    except (pa.ArrowException, OSError):
        raise InputError("The Parquet file is damaged or cut short. Save it again.") from None
    return read_frame(frame, reading, notes)


def _check_texts(file: Any) -> None:
    """Parquet stores a repeated text once, so its stated size says little of the size when read."""
    kinds = pa.string(), pa.large_string(), pa.binary(), pa.large_binary()
    names, size = [field.name for field in file.schema_arrow if field.type in kinds], 0
    for batch in file.iter_batches(2048, columns=names) if names else ():
        size += sum(compute.sum(compute.binary_length(each)).as_py() or 0 for each in batch.columns)
        limits.check_size(size, unpacked=True)


def is_arff(data: bytes) -> bool:
    return bool(_ARFF_START.match(data))


def read_arff(data: bytes, reading: Reading, notes: Notes) -> Raw:
    limits.check_lines(data, 1, '"', limits.MOST_COLUMNS)  # each column takes a line to declare
    # liac-arff knows no dates. As text, they are recognised like any others.
    text = _ARFF_DATE.sub(r"\1string", "\n".join(data.decode("utf-8-sig").splitlines()))
    try:
        content = arff.loads(text, return_type=arff.DENSE_GEN)
        limits.check_shape(
            text.count("\n") - len(content["attributes"]), len(content["attributes"])
        )
        cells = np.array(list(content["data"]), dtype=object).reshape(
            -1, len(content["attributes"])
        )
    except arff.ArffException as error:
        line = _failing_line(text) if error.line < 0 else error.line
        problem = re.sub(r"(?<=.)(?=[A-Z])", " ", type(error).__name__).lower()
        raise InputError(f"Line {line} is not valid ARFF ({problem}). Mend that line.") from None
    columns: dict[str, Column] = {}
    for (name, kind), column in zip(content["attributes"], cells.T, strict=True):
        if isinstance(kind, list):
            levels = pd.Categorical(column)
            if all(re.fullmatch(r"0|-?[1-9]\d{0,15}", level) for level in levels.categories):
                levels = levels.rename_categories(int)
                levels = levels.reorder_categories(sorted(levels.categories))
            columns[name] = levels
        else:
            columns[name] = column if kind == "STRING" else column.astype(float)
    return read_frame(pd.DataFrame(columns), reading, notes)


def _failing_line(text: str) -> int:
    """Rows that are read on demand do not say where they failed."""
    source = iter(text.split("\n"))
    with suppress(arff.ArffException):
        for _ in arff.load(source, return_type=arff.DENSE_GEN)["data"]:
            pass
    return text.count("\n") + 1 - sum(1 for _ in source)


def read_frame(frame: pd.DataFrame, reading: Reading, notes: Notes) -> Raw:
    limits.check_shape(*frame.shape)
    if frame.empty:
        raise InputError("The table is empty. Choose one with columns and rows of data.")
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True)
    if reading.transpose:
        text = frame.to_csv(sep="\t", index=False).encode()
        return read_delimited(text, lines.Dialect("\t"), replace(reading, header=True), notes)
    names = unique_names(frame.columns, notes)
    columns = {name: _array_of(c) for name, (_, c) in zip(names, frame.items(), strict=True)}
    declared = {name for name, column in columns.items() if isinstance(column, pd.Categorical)}
    return Raw(columns, declared=declared)


def _array_of(column: "pd.Series[Any]") -> Column:
    if column.dtype == object:
        column = column.infer_objects()
    kind = column.dtype.kind
    if isinstance(column.dtype, pd.CategoricalDtype) or kind == "b":
        return pd.Categorical(column).remove_unused_categories()
    if kind in "iuf":
        return column.to_numpy(float if kind == "f" or column.hasnans else np.int64, copy=True)
    if kind == "m":
        return column.dt.total_seconds().to_numpy(float, copy=True)
    if kind == "M":
        return pd.DatetimeIndex(column).tz_localize(None).to_numpy(DATE, copy=True)
    if column.dtype == object:
        column = column.map(_cell_text, na_action="ignore")
    return column.astype("str").array
