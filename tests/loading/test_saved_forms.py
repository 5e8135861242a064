"""However a table is saved, it gives the same Dataset as the clean file."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

from fselect_core import load

_random = np.random.default_rng(1)
CLEAN = pd.DataFrame(
    {
        "city": _random.choice(["Köln", "Paris", "New York"], 24),
        "when": pd.to_datetime("2024-01-01") + pd.to_timedelta(_random.integers(300, size=24), "D"),
        "amount": (_random.normal(size=24) * 3000).round(2),
        "visits": _random.integers(5000, size=24),
        "member": _random.choice(["true", "false"], 24),
        "class": _random.choice(["good", "bad"], 24),
    }
)
CLEAN.loc[5, "amount"] = np.nan
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, *ROWS = TEXT.splitlines()


def saved(frame=CLEAN, **options):
    return frame.to_csv(**{"index": False, **options}).encode()


def amounts(spell, **options):
    return saved(CLEAN.assign(amount=CLEAN.amount.map(spell, na_action="ignore")), **options)


def european(value, grouping="."):
    return f"{value:,.2f}".translate(str.maketrans(",.", grouping + ","))


def lines(*parts):
    return "\n".join(parts).encode()


def zipped():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("folder/table.csv", TEXT)
    return file.getvalue()


FORMS = {
    "semicolons": saved(sep=";"),
    "tabs": saved(sep="\t"),
    "bars": saved(sep="|"),
    "spaces": saved(sep=" ", na_rep="?"),
    "aligned": saved(sep="|", na_rep="?").replace(b"|", b"   ").replace(b"New York", b'"New York"'),
    "all quoted": saved(quoting=1),
    "space after commas": TEXT.replace(",", ", ").encode(),
    "spaces around": TEXT.replace(",", " , ").encode(),
    "crlf": saved(lineterminator="\r\n"),
    "cr": saved(lineterminator="\r"),
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16 without mark": TEXT.encode("utf-16-be"),
    "cp1252": TEXT.encode("cp1252"),
    "decomposed accent": TEXT.replace("ö", "o\u0308", 1).encode(),
    "gzip": gzip.compress(TEXT.encode()),
    "zip": zipped(),
    "parquet": CLEAN.to_parquet(),
    "frame": CLEAN,
    "decimal comma": saved(sep=";", decimal=","),
    "quoted decimal comma": saved(decimal=","),
    "thousands commas": amounts("{:,.2f}".format),
    "thousands points": amounts(european, sep=";"),
    "thousands spaces": amounts(lambda value: european(value, "\xa0"), sep=";"),
    "whole thousands": saved(CLEAN.assign(visits=CLEAN.visits.map("{:,}".format))),
    "whole thousands points": saved(
        CLEAN.assign(visits=CLEAN.visits.map(lambda v: european(v)[:-3])), sep=";", decimal=","
    ),
    "dollars": amounts("${:,.2f} ".format),
    "euros": amounts(lambda value: european(value) + " €", sep=";"),
    "percent": amounts("{}%".format),
    "unit": amounts("{} kg".format),
    "brackets": amounts(lambda value: f"({-value})" if value < 0 else value),
    "true minus": amounts(lambda value: str(value).replace("-", "−")),
    "whole with point": saved(CLEAN.astype({"visits": float})),
    **{f"gap {word}": saved(na_rep=word) for word in ["NA", "n/a", "?", ".", "-", "None", "#N/A"]},
    "infinity": saved(na_rep="inf"),
    "word among numbers": saved(na_rep="about 12"),
    **{
        f"dates {form}": saved(date_format=form)
        for form in ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y"]
    },
    "title": lines("Customers, 2024", "", HEADER, *ROWS),
    "padded title": lines("Customers,,,,,", "Exported:,today,,,,", ",,,,,", HEADER, *ROWS),
    "comments": lines("# made by hand, with care", HEADER, *ROWS[:9], "# more", *ROWS[9:]),
    "sep line": b"sep=;\n" + saved(sep=";"),
    "group names": lines("Who,,Values,,,", HEADER, *ROWS),
    "units": lines(HEADER, ",,$,-,,", *ROWS),
    "empty rows": lines(HEADER, *ROWS[:3], "", ",,,,,", "  ", *ROWS[3:], ",,,,,"),
    "empty row inside": lines(HEADER, *ROWS[:3], ",,,,,", *ROWS[3:]),
    "empty columns": TEXT.replace("\n", ",,\n").encode(),
    "comma after rows only": lines(HEADER, *(row + "," for row in ROWS)),
    "total": lines(HEADER, *ROWS, "Total,,123.5,999,,"),
    "footnote": lines(HEADER, *ROWS, "", "Source: our records"),
    "header again": lines(HEADER, *ROWS[:12], HEADER, *ROWS[12:]),
    "index": saved(index=True),
    "R row names": saved(index=True, index_label=False),
    "case slip": TEXT.replace("Paris", "PARIS", 1).replace("good", "Good.", 1).encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_same_as_the_clean_file(form):
    data = load(FORMS[form], "class")
    kinds = {"city": "category", "member": "category", "when": "datetime64[us]"}
    assert_frame_equal(data.X, CLEAN.drop(columns="class").astype(kinds))
    assert_series_equal(data.y, CLEAN["class"].astype("category"))


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("cp1252", "not Unicode"),
        ("dollars", "'$'"),
        ("decimal comma", "decimal mark"),
        ("title", "line 1"),
        ("total", "line 26"),
        ("header again", "line 14"),
        ("gap NA", "'NA'"),
        ("infinity", "Infinite"),
        ("word among numbers", "'about 12'"),
        ("case slip", "'PARIS' as 'Paris'"),
        ("index", "row counter"),
        ("empty columns", "2 empty columns"),
    ],
)
def test_every_change_is_noted(form, words):
    assert any(words in note for note in load(FORMS[form], "class").notes)


@pytest.mark.parametrize("name", ["凋邯呈羚凋邯", "92 ℃, 62 µm", "Бугу", "👩‍💻 ✅", 'a "b", c'])
def test_any_script_survives(name):
    data = load(saved(CLEAN.replace("Köln", name)), "class")
    assert set(data.X.city) == {name, "Paris", "New York"}


def test_no_header():
    data = load(saved(header=False))
    assert data.target == "column 6"
    assert data.X["column 4"].tolist() == CLEAN.visits.tolist()


def test_paths_bytes_and_files_agree(tmp_path):
    path = tmp_path / "misleading.xlsx"
    path.write_bytes(TEXT.encode())
    sources = [path, str(path), TEXT.encode(), io.BytesIO(TEXT.encode()), io.StringIO(TEXT)]
    assert len({load(source).digest for source in sources}) == 1


def test_workbook_sheets():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as book:
        pd.DataFrame({"a": [1.234, 5.678, 2.5], "b": ["1,5", "2,5", "0,5"]}).to_excel(
            book, index=False
        )
        CLEAN.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    assert_frame_equal(load(file).X, load(TEXT.encode()).X)
    small = load(file, sheet="Sheet1")
    assert (small.X.a.tolist(), small.y.tolist()) == ([1.234, 5.678, 2.5], [1.5, 2.5, 0.5])


def test_arff_with_dates_gaps_and_sparse_rows():
    data = load(
        b"% note\n@RELATION r\n@attribute 'a b' numeric\n@attribute day date yyyy-MM-dd\n"
        b"@attribute y {no,yes}\n@data\n1.5,2024-01-02,yes\n?,2024-02-03,no\n{1 2024-03-04}\n"
    )
    np.testing.assert_array_equal(data.X["a b"], [1.5, np.nan, 0])
    assert data.X.day.dt.month.tolist() == [1, 2, 3]
    assert data.y.tolist() == ["yes", "no", "no"]
