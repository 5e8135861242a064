import gzip

import pandas as pd
import pytest

from fselect_core.errors import InputError
from fselect_core.lessons import LESSONS
from fselect_core.loading import EXAMPLES


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_loads_the_same_each_time(name):
    example = EXAMPLES[name]
    data = example.load()
    assert data.task == ("regression" if name in ("diabetes", "swiss_roll") else "classification")
    assert data.digest == example.load().digest and example.credit
    assert set(data.left_out.values()) <= {"constant", "the group", "an identifier"}


def test_the_real_tables_cover_gaps_width_text_groups_and_unknown_rows():
    penguins, authors = EXAMPLES["penguins"].load(), EXAMPLES["authors"].load()
    assert penguins.X["sex"].isna().sum() == 11 and penguins.kinds["island"] == "category"
    assert EXAMPLES["coffee"].load().X.shape == (60, 1841)
    assert EXAMPLES["speeches"].load().kinds["passage"] == "text"
    assert (len(authors.X), len(authors.unlabelled), authors.groups.nunique()) == (96, 10, 15)


def rows_of(frame):
    cells = frame.replace({"yes": 1, "no": 0}).astype(int)
    return sorted(map(tuple, cells.to_numpy().tolist()))


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("corral", "corral"),
        ("parity", "parity5+5"),
        ("m_of_n", "mofn-3-7-10"),
        *((f"monk{n}", f"monks{n}") for n in (1, 2, 3)),
    ],
)
def test_a_generated_concept_equals_the_published_table(shared_data, name, file):
    ours, theirs = EXAMPLES[name].frame(), pd.read_csv(shared_data / f"{file}_test.csv")
    theirs = theirs[[*theirs.columns.drop("class"), "class"]]
    assert rows_of(ours.astype(object)) == rows_of(theirs)


def test_the_vowels_equal_another_published_copy(shared_data):
    ours, theirs = EXAMPLES["vowels"].frame(), pd.read_csv(shared_data / "peterson_barney.csv")
    assert rows_of(ours.iloc[:, 2:6]) == rows_of(theirs[["f0", "f1", "f2", "f3"]])


def test_a_course_folders_tables_become_examples(tmp_path, monkeypatch):
    shipped = list(EXAMPLES)
    table = b"x,kind\n" + b"".join(b"%d.5,%c\n" % (n * n, 97 + n % 2) for n in range(20))
    (tmp_path / "Week 1.CSV.gz").write_bytes(gzip.compress(table))
    for name in ("federalist.csv", "reuters.csv.gz", "notes.md", ".hidden.csv", "~$lock.xlsx"):
        (tmp_path / name).write_bytes(b"")
    (tmp_path / "folder.csv").mkdir()
    monkeypatch.setenv("FSELECT_COURSE", str(tmp_path))
    added = {name.removeprefix("course:") for name in EXAMPLES if name not in shipped}
    assert added == {"Week 1.CSV.gz", "federalist.csv", "reuters.csv.gz"}
    assert next(iter(EXAMPLES)) == shipped[0]
    assert EXAMPLES["course:Week 1.CSV.gz"].load().target == "kind"
    for lesson, name in (("points", "federalist"), ("words", "reuters")):
        part = LESSONS[lesson].parts[name]
        with pytest.raises(InputError):
            part.scene(part.control.default)


def test_a_file_that_only_has_the_right_name_gets_a_message(tmp_path, monkeypatch):
    table = pd.DataFrame({"x": range(30), "author": ["a", "b", "disputed"] * 10})
    table.to_csv(tmp_path / "federalist.csv", index=False)
    table.assign(grain=1, corn=0, split="train").to_csv(tmp_path / "reuters.csv.gz", index=False)
    monkeypatch.setenv("FSELECT_COURSE", str(tmp_path))
    for lesson, name in (("points", "federalist"), ("words", "reuters")):
        part = LESSONS[lesson].parts[name]
        with pytest.raises(InputError):
            part.scene(part.control.default)


def test_an_absent_course_folder_adds_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("FSELECT_COURSE", str(tmp_path / "absent"))
    assert not any(example.is_course_file for example in EXAMPLES.values())
    assert "federalist" not in LESSONS["points"].parts
