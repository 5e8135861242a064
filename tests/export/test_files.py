"""Tables, predictions and HTML."""

import numpy as np
import pandas as pd
import pytest

import fselect_core as fs
from fselect_core import export
from fselect_core.export.tables import read_second_file
from fselect_core.loading import read_table

QUICK = fs.Resampling(folds=2)


def test_the_reduced_table_keeps_every_row_and_its_identifier(answer, data, file, names):
    reduced = export.reduced_table(answer, data, read_table(file))
    original = pd.read_csv(file, sep=";", decimal=",")[["patient id", *answer.selected, names[2]]]
    assert export.to_csv(reduced) == export.to_csv(original)


def test_test_rows_stay_marked_in_the_reduced_table(answer, file, names):
    reduced = export.reduced_table(answer, fs.load(file, names[2], test=file), read_table(file))
    assert reduced["split"].value_counts().to_dict() == {"train": 120, "test": 120, "unlabelled": 8}


def test_unlabelled_rows_are_predicted(answer, data, file, names):
    table = export.predict_unlabelled(answer, data, read_table(file)).table
    assert table["row"].tolist() == [121, 122, 123, 124]
    assert table["patient id"].tolist() == ["P120", "P121", "P122", "P123"]
    assert list(table[f"predicted {names[2]}"]) == list(answer.pipeline.predict(data.unlabelled))


def test_a_second_file_is_read_like_the_first(answer, data, names):
    dose, colour, target = names
    cells = {colour: ["RED", " blue", "blue", "Green"], dose: ["0,100", "0,100", "3,000", ""]}
    predicted = export.predict_file(answer, data, export.to_csv(pd.DataFrame(cells)))
    assert predicted.table[dose].tolist()[:3] == [0.1, 0.1, 3]
    assert predicted.table[f"predicted {target}"].tolist()[:3] == ["ill", "well", "ill"]
    assert any("'Green', which no training row has" in note for note in predicted.notes)
    one = pd.DataFrame(cells).head(1).to_csv(index=False, sep=";").encode()
    assert export.predict_file(answer, data, one).table[f"predicted {target}"].tolist() == ["ill"]
    with pytest.raises(fs.InputError, match="The file to predict lacks"):
        export.predict_file(answer, data, pd.DataFrame(cells)[[dose]])


def test_every_kind_predicts_the_same_from_a_part_of_the_file():
    random, rows = np.random.default_rng(0), 80
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 900, rows), "D")
    table = pd.DataFrame(
        {
            "day": days.strftime("%d/%m/%Y"),
            "zip": random.choice(["007", "120", "345"], rows),
            "grade": random.choice([1, 2, 3], rows),
            "size": random.choice(["low", "medium", "high"], rows),
            "price": [f"${value:,}" for value in random.integers(500, 5000, rows)],
            "member": random.choice(["yes", "no"], rows),
        }
    )
    table["y"] = table["grade"] + 2 * (table["zip"] == "007") + random.normal(0, 0.1, rows)
    kinds = {"zip": "category", "grade": "category", "size": "ordered"}
    data = fs.load(table.to_csv(index=False).encode(), "y", kinds=kinds)
    answer = fs.analyze(data, cv=QUICK, keep=list(data.X))
    for part in (table[days.day <= 12], table[table["zip"] == "120"].head(1), table.head(2)):
        second = part.drop(columns="y").iloc[:, ::-1].to_csv(index=False).encode()
        predicted = export.predict_file(answer, data, second).table["predicted y"]
        np.testing.assert_allclose(predicted, answer.pipeline.predict(data.X.loc[part.index]))


def test_columns_without_a_header_are_never_shifted():
    values = np.random.default_rng(0).normal(size=(60, 4)).round(3)
    table = pd.DataFrame(values).assign(y=values[:, 1] + values[:, 0] * 0.5).iloc[:, ::-1]
    data = fs.load(table.to_csv(index=False, header=False).encode(), "column 1")
    answer = fs.analyze(data, cv=QUICK, keep=["column 4"], max_features=1)
    with pytest.raises(fs.InputError, match="no header"):
        export.predict_file(
            answer, data, table.iloc[:, 1:].to_csv(index=False, header=False).encode()
        )


def test_names_stay_text_in_html(answer, data):
    report = export.to_html(answer, data)
    for page in (report, answer._repr_html_()):
        assert "&lt;/script&gt;&lt;script&gt;alert(1)" in page
        assert "<script>alert" not in page
        assert "<img src=x" not in page
        assert "{{ 7*7 }}" in page
    assert "<script" not in answer._repr_html_()


def test_the_methods_paragraph_tells_what_was_done(answer):
    paragraph = export.methods_paragraph(answer)
    for fact in ("3 candidate variables", "120 observations", "seed 3", "stratified 3-fold"):
        assert fact in paragraph
    assert "spare was excluded" in paragraph
    assert f"{answer.evaluation.score:.2f}" in paragraph


def test_an_answer_of_nothing_can_be_taken_away():
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(40, 4)), columns=list("abcy"))
    data = fs.load(table, "y")
    answer = fs.analyze(data, cv=QUICK)
    assert answer.selected == []
    assert "nothing was selected" in export.to_html(answer, data)
    assert list(export.reduced_table(answer, data)) == ["y"]
    assert "same guess" in export.predict_file(answer, data, table).notes[-1]


def test_bare_arrays_have_a_report_and_json():
    X = np.random.default_rng(0).normal(size=(60, 3))
    answer = fs.analyze(X, X[:, 0] + X[:, 1] > 0, cv=QUICK)
    assert "x0" in export.to_html(answer)
    assert '"settings": null' in export.to_json(answer)


def test_what_the_first_file_settled_is_not_guessed_again():
    """`NA` is a region, and the header is made of numbers."""
    random = np.random.default_rng(0)
    table = pd.DataFrame({"400": random.normal(size=60), "410": random.normal(size=60)}).round(2)
    table["region"] = random.choice(["NA", "EU", "AS"], 60)
    table["y"] = table["400"] + table["410"] + 5 * (table["region"] == "NA")
    data = fs.load(table.to_csv(index=False).encode(), "y")
    answer = fs.analyze(data, cv=QUICK, keep=list(data.X))
    second = b"400,410,region\n0.1,0.2,NA\nNA,0.3,NA\n0.3,0.1,\n"
    rows = export.predict_file(answer, data, second).table
    assert rows["region"].isna().tolist() == [False, False, True]
    assert rows["400"].isna().tolist() == [False, True, False]
    assert rows["predicted y"][0] == pytest.approx(5.3, abs=0.5)
    assert list(read_second_file(b"400,410\n1,2\n3,4\n", data).columns) == ["400", "410"]
