"""A file past a limit is refused before it is parsed, and one inside is never mistaken for it."""

import gzip
import io
import tracemalloc
import zipfile

import pyarrow as pa
import pytest
from pyarrow import parquet

from fselect_core import InputError, load
from fselect_core.loading import delimited, formats, limits, lines, read_table

ARFF = b"@relation r\n@attribute a numeric\n@attribute y numeric\n@data\n"


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail(f"It got as far as {name}"))


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", content)
    return file.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, zipped])
def test_a_small_archive_of_too_much_text(monkeypatch, pack):
    monkeypatch.setattr(limits, "MOST_BYTES", 10_000)
    forbid(monkeypatch, lines.Dialect, "of")
    with pytest.raises(InputError, match="once unpacked"):
        load(pack(b"1,2\n" * 2501))


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("row", [b"1,p", b'"1","p"'])
def test_too_many_rows(monkeypatch, row, end):
    monkeypatch.setattr(limits, "MOST_ROWS", 2000)
    assert len(read_table(b"a,y" + end + (row + end) * 2000)) == 2000
    forbid(monkeypatch, delimited, "_parse_as_it_is")
    with pytest.raises(InputError, match="2,000 rows"):
        load(b"a,y" + end + (row + end) * 4000)


def test_too_many_cells(monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 6000)
    assert len(read_table(b"a,b,y\n" + b"1,2,p\n" * 2000)) == 2000
    forbid(monkeypatch, delimited, "_parse_as_it_is")
    with pytest.raises(InputError, match="6,000 cells"):
        load(b"a,b,y\n" + b"1,2,p\n" * 4000)


@pytest.mark.parametrize("row", [b'"some\nwords\nhere",p\n', b"1,p\n\n\n", b"1,p\r\n\r\n"])
def test_breaks_in_cells_and_blank_lines_are_not_rows(monkeypatch, row):
    monkeypatch.setattr(limits, "MOST_ROWS", 2000)
    assert len(read_table(b"a,y\n" + row * 2000)) == 2000


@pytest.mark.parametrize("separator", [b",", b";", b"\t"])
def test_empty_rows_below_the_table_are_not_rows(monkeypatch, separator):
    monkeypatch.setattr(limits, "MOST_CELLS", 6000)
    content = b"a,b,y\r\n" + b"1,2,p\r\n" * 50 + b",,\r\n" * 5000
    assert len(read_table(content.replace(b",", separator))) == 50


@pytest.mark.parametrize("start", [b"", b"a,y\n" + b"1,p\n" * 300])
def test_one_endless_line(monkeypatch, start):
    forbid(monkeypatch, lines, "head_of")
    with pytest.raises(InputError, match="100,000 columns"):
        load(start + b"1," * 2**21, separator=",")


def test_commas_in_one_long_cell_are_not_columns():
    assert len(read_table(b"a,y\n" + b"word,p\n" * 300 + b'"' + b"a," * 2**21 + b'",q\n')) == 301


def test_too_many_rows_of_arff(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 2000)
    forbid(monkeypatch, formats.arff, "loads")
    with pytest.raises(InputError, match="2,000 rows"):
        load(ARFF + b"1,2\n" * 110_000)


def test_parquet_that_stores_a_long_text_once_for_many_rows(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 100_000)
    table = pa.table({"a": ["x" * 1000] * 200, "y": [0, 1] * 100})
    parquet.write_table(table, file := io.BytesIO())
    with pytest.raises(InputError, match="once unpacked"):
        load(file)


@pytest.mark.parametrize("footer", [b"Source: a survey\n", b"Total,1,2,3,4\n"])
def test_an_untidy_file_is_never_held_as_python_strings(footer):
    rows = b"name,a,b,c,y\n" + b"word,10.5,20.5,30.5,40.5\n" * 30_000
    tracemalloc.start()
    try:
        table = read_table(rows + footer)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert table.frame.equals(read_table(rows).frame)
    assert peak < 10 * len(rows)


@pytest.mark.parametrize("rows", range(lines._ROWS_AT_ONCE - 3, lines._ROWS_AT_ONCE + 3))
def test_footers_are_found_wherever_a_batch_of_rows_ends(rows):
    body = b"name,a,y\n" + b"word,1,2\n" * rows
    assert len(read_table(body + b"Mean,1,2\nTotal,1,2\nSource: a survey,,\n")) == rows


def test_total_is_a_level_if_a_row_far_above_has_it_too():
    assert len(read_table(b"name,a,y\nTotal,1,2\n" + b"word,1,2\n" * 100 + b"Total,1,2\n")) == 102
