"""Ambiguous, broken, large and oversized files."""

import gzip

import numpy as np
import pandas as pd
import pytest

from fselect_core import InputError, load
from fselect_core.loading import limits, parsing, read_table


def columns(text, **options):
    return read_table(text.encode(), **options).frame


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"a,b\n", "no rows"),
        (b"a\n1\n2\n", "one column"),
        (b"a,y\n1.5,p\n2.5,p\n", "one class"),
        (b"a,y\n1.5,\n2.5,\n", "No training row"),
        (b"a,y\n1,p\n1,q\n", "No column is left"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not text|not a table"),
        (b'[{"a": 1, "y": 2}]', "not a table"),
        (gzip.compress(b"a,y\n" * 999)[:-12], "damaged"),
        (b"PK\x03\x04 cut", "damaged"),
        (b"PAR1\x15 cut", "damaged"),
        (b"@relation r\n@attribute a numeric\n@attribute y {p}\n@data\n1,p\n2,q\n3,p", "Line 6 "),
        (b"a,b,y\n1,2,p\n3,4,5,q\n6,7,p\n", "Line 3 "),
        (b"a,b,y\n1,2,p\n3,q\n6,7,p\n8,9,q\n", "Line 3 "),
        (b'a,b,y\n1,2,p\n3,"4,q\n6,7,p\n8,9,q\n', "Line 3 "),
    ],
)
def test_bad_files_name_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        load(content, "y")


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="Check the path"):
        load(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("text", "option", "value", "expected"),
    [
        ('a,y\n"1,234",p\n"2,500",q\n', "decimal", ".", 1234),
        ('a,y\n"1,234",p\n"2,500",q\n', "decimal", ",", 1.234),
        ("a;y\n1.234;p\n2.500;q\n", "decimal", ",", 1234),
        ("a;y\n1.234;p\n2.500;q\n", "decimal", ".", 1.234),
        ("a,y\n01/02/2024,p\n03/04/2024,q\n", "day_first", True, pd.Timestamp("2024-02-01")),
        ("a,y\n01/02/2024,p\n03/04/2024,q\n", "day_first", False, pd.Timestamp("2024-01-02")),
    ],
)
def test_ambiguity_is_asked_about(text, option, value, expected):
    with pytest.raises(InputError, match="ambiguous") as caught:
        columns(text)
    assert caught.value.option == option
    assert columns(text, **{option: value}).a[0] == expected


def test_uneven_lines_can_be_mended():
    text = "a,b,y\n1,2,p\n3,4\n6,7,p\n8,9,q\n"
    assert columns(text, uneven_lines="fill").a.tolist() == [1, 3, 6, 8]
    assert columns(text, uneven_lines="skip").a.tolist() == [1, 6, 8]
    assert columns(text, skip_lines=[3]).a.tolist() == [1, 6, 8]


def test_a_row_that_only_looks_like_a_total():
    assert len(columns("grade,a\nAverage,1\nGood,2\nAverage,5\n")) == 3
    assert len(columns("firm,a\nShell,1\nEni,2\nTotal,5\n", keep_lines=[4])) == 3


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("0,1,2\n5.1,3.5,0\n4.9,3,1\n4.2,3,1\n", ["0", "1", "2"], 3),
        ("land,2014,2015\nA,5,6\nB,7,9\nC,1,4\n", ["land", "2014", "2015"], 3),
        ("401.5,403,407,y\n1,2,4,p\n2,2,3,q\n4,1,5,p\n1,1,1,q\n", ["401.5", "403", "407", "y"], 4),
        ("sky,play\nsun,no\nrain,yes\nsun,no\n", ["sky", "play"], 3),
        ("sun,no\nrain,yes\nsun,no\nrain,yes\n", ["column 1", "column 2"], 4),
        ("1,2,3\n4,5,6\n7,8,9\n", ["column 1", "column 2", "column 3"], 3),
        ("a, a ,a (2),\n1,2,3,4\n5,6,7,9\n", ["a", "a (3)", "a (2)", "column 4"], 2),
        ("ham\tsee you at 5\nspam\twin a prize now\n" * 3, ["column 1", "column 2"], 6),
        ("Survey\nx,y\n1.5,p\n2.5,q\n", ["x", "y"], 2),
    ],
)
def test_headers(text, names, rows):
    frame = columns(text)
    assert (list(frame), len(frame)) == (names, rows)


def test_other_code_pages_are_announced_and_can_be_chosen():
    content = "a,y\n1.5,да\n2.5,нет\n".encode("cp1251")
    assert any("not Unicode" in note for note in load(content).notes)
    assert load(content, encoding="cp1251").y.tolist() == ["да", "нет"]
    with pytest.raises(InputError, match="encoding"):
        load(content, encoding="utf-8")


@pytest.mark.parametrize("prose", ["plain", "two\nlines, quoted"])
def test_late_surprises_in_a_file_read_in_chunks(monkeypatch, tmp_path, prose):
    monkeypatch.setattr(parsing, "THREADS", 3)
    rows = 150_000
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "amount": random.normal(size=rows).round(4),
            "code": random.choice(["7", "8"], rows),
            "region": random.choice(["EU", "AS"], rows),
            "late": None,
            "note": random.choice([prose, "something else, and rather longer than that"], rows),
            "y": random.choice(["p", "q"], rows),
        }
    ).astype(object)
    frame.iloc[-9] = ["?", "7b", "NA", "Zoë", "plain", "p"]
    frame.iloc[-8, 1] = "x"
    frame.to_csv(tmp_path / "long.csv", index=False)
    X = load(tmp_path / "long.csv", "y").X
    np.testing.assert_array_equal(X.amount, pd.to_numeric(frame.amount, errors="coerce"))
    for name in ("code", "region", "note"):
        assert X[name].tolist() == frame[name].str.replace("\n", " ").tolist()
    assert X.late.dropna().to_dict() == {rows - 9: "Zoë"}


def test_fifty_thousand_columns():
    values = np.random.default_rng(0).integers(1000, size=(6, 50_000)) / 4
    header = ",".join(f"g{at}" for at in range(50_000))
    rows = [",".join(map(str, row)) + f",{'pq'[at % 2]}" for at, row in enumerate(values.tolist())]
    np.testing.assert_array_equal(load("\n".join([header + ",y", *rows]).encode()).X, values)


@pytest.mark.parametrize(
    ("limit", "pack", "message"),
    [
        ("MOST_BYTES", bytes, "limit"),
        ("MOST_BYTES", gzip.compress, "unpacked"),
        ("MOST_ROWS", bytes, "rows"),
        ("MOST_COLUMNS", bytes, "columns"),
        ("MOST_CELLS", bytes, "cells"),
    ],
)
def test_limits(monkeypatch, limit, pack, message):
    monkeypatch.setattr(limits, limit, 500 if limit == "MOST_BYTES" else 2)
    with pytest.raises(InputError, match=message):
        load(pack(b"a,b,y\n" + b"1,2,p\n3,4,q\n" * 200))


@pytest.mark.parametrize("seed", range(4))
def test_damaged_files_load_or_get_a_message(seed):
    random = np.random.default_rng(seed)
    clean = 'id,a,day,town,y\n1,1.5,2024-01-02,"Oslo, N",p\n2,,2024-02-03,Rome,q\n'
    clean += "3,7,2024-03-04,Rome,p\n4,2.25,2024-03-09,Bern,q\n5,3,2024-04-01,Rome,p\n"
    for _ in range(60):
        text = list(clean)
        for at in random.integers(len(text), size=random.integers(1, 9)):
            text[at] = random.choice([*",;\"\n\r\t '\\-.é%0", "", "NA", "inf"])
        try:
            data = load("".join(text[: random.integers(20, 250)]).encode())
        except InputError as error:
            assert str(error).endswith((".", "?"))
        else:
            assert len(data.X) == len(data.y) > 1


@pytest.mark.parametrize(
    "late", ['7, "x, y",a', "7, x,a", " 7,x,a", "7,x, ", " ,x,a", " NA,x,a", "   \n7,x,a"]
)
def test_spaces_before_cells_are_skipped_however_late_they_first_appear(late):
    start = "n,word,target\n" + "".join(f"{at % 9},w{at % 4},{'ab'[at % 2]}\n" for at in range(900))
    tidy = late.replace(', "', ',"').replace(", x", ",x").strip()
    found, expected = (load(f"{start}{end}\n1,w1,b\n".encode(), "target") for end in (late, tidy))
    pd.testing.assert_frame_equal(found.X, expected.X)
    pd.testing.assert_series_equal(found.y, expected.y)
