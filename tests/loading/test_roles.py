import json

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from fselect_core import InputError, load
from fselect_core.loading import EXAMPLES
from fselect_core.targets import task_of

FRAME = pd.DataFrame(
    {
        "x": np.sin(np.arange(30)).round(4),
        "colour": ["red", "blue", "green"] * 10,
        "patient": np.repeat(list("abcde"), 6),
        "day": pd.date_range("2024-01-01", periods=30),
        "part": ["train"] * 24 + ["test"] * 6,
        "score": [1, 2, 3, 4, 5] * 6,
        "y": ["p", "q", "r", "p", "q", None] * 5,
    }
)


def saved(frame=FRAME):
    return frame.to_csv(index=False).encode()


def test_roles_stay_aligned_and_out_of_x():
    data = load(saved(), "y", group="patient", time="day", split="part", unknown="r", drop="score")
    assert list(data.X) == ["x", "colour"]
    training = FRAME[(FRAME.part == "train") & FRAME.y.isin(["p", "q"])]
    for series in (data.y, data.groups, data.time, data.X.x):
        assert series.to_dict() == training[series.name].to_dict()
    assert data.y.cat.categories.tolist() == ["p", "q"]
    assert data.X_test.index.tolist() == data.y_test.index.tolist() == [24, 25, 27, 28]
    assert len(data.unlabelled) == 10
    assert data.unlabelled.dtypes.equals(data.X.dtypes)


def test_options_are_plain_data_that_repeat_the_load():
    data = load(saved(), kinds={"score": "ordered"}, classes=["p", "q"], target="y", missing="red")
    again = load(saved(), **json.loads(json.dumps(data.options)))
    assert again.digest == data.digest != load(saved(), "y").digest
    assert_frame_equal(again.X, data.X)
    assert (len(data.y), len(data.unlabelled)) == (20, 5)


@pytest.mark.parametrize("source", [saved, lambda frame: frame])
def test_digest_sees_one_cell(source):
    changed = FRAME.copy()
    changed.loc[17, "colour"] = "red"
    assert load(source(changed), "y").digest != load(source(FRAME), "y").digest


@pytest.mark.parametrize(
    ("target", "options", "task", "dtype"),
    [
        ("score", {}, "classification", "category"),
        ("score", {"task": "regression"}, "regression", "Float64"),
        ("score", {"kinds": {"score": "number"}}, "regression", "Float64"),
        ("x", {}, "regression", "float64"),
    ],
)
def test_the_dtype_carries_the_task(target, options, task, dtype):
    data = load(saved(), target, **options)
    assert (data.task, task_of(data.y), str(data.y.dtype)) == (task, task, dtype)


def test_number_coded_unknown_class():
    data = load(saved(), "score", unknown=5, classes=[1, 2.0])
    assert (data.y.cat.categories.tolist(), len(data.unlabelled)) == ([1, 2], 6)


def test_a_word_for_unknown_among_amounts():
    data = load(b"a,y\n1.5,1.5\n2,2\n4,x\n1,1\n3,x\n7,2.5\n", unknown="x")
    assert (data.task, data.y.tolist(), len(data.unlabelled)) == ("regression", [1.5, 2, 1, 2.5], 2)


def test_rows_without_a_group_are_each_their_own():
    frame = FRAME.assign(patient=FRAME.patient.mask(FRAME.index < 2))
    assert load(saved(frame), "y", group="patient").groups.nunique() == 7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "Colour"}, "Did you mean 'colour'"),
        ({"target": "day"}, "dates"),
        ({"target": "x", "task": "classification"}, "not classes"),
        ({"task": "regression"}, "cannot be a number"),
        ({"group": "y"}, "both"),
        ({"time": "colour"}, "no order"),
        ({"classes": "p"}, "one class"),
        ({"unknown": "z"}, "never holds 'z'"),
        ({"split": "colour"}, "test value"),
        ({"split": "part", "test": saved()}, "Use one"),
        ({"test": saved(FRAME.drop(columns="x"))}, "lacks 'x'"),
        ({"test": b""}, "In the test file"),
        ({"seperator": ";"}, "no option"),
    ],
)
def test_bad_roles(options, message):
    with pytest.raises(InputError, match=message):
        load(saved(), **{"target": "y", **options})


def test_a_test_file_is_matched_by_name_and_changes_no_training_value():
    test = FRAME[:3].assign(colour=["RED", "pink", "blue"], y=["p.", "q.", "r."]).iloc[:, ::-1]
    data, alone = load(saved(), "y", test=saved(test)), load(saved(), "y")
    assert_frame_equal(data.X.astype(str), alone.X.astype(str))
    assert data.X_test.dtypes.equals(data.X.dtypes)
    assert data.X_test.colour.tolist() == ["red", "pink", "blue"]
    assert data.y_test.tolist() == ["p", "q", "r"]


def test_a_test_file_without_a_target_is_predicted():
    data = load(saved(), "y", test=saved(FRAME[:4].drop(columns="y")))
    assert (data.X_test, len(data.unlabelled)) == (None, 9)


def test_repeated_rows_are_kept_and_counted():
    bits = pd.DataFrame(np.random.default_rng(0).integers(2, size=(200, 9))).add_prefix("b")
    data = load(bits)
    assert len(data.X) == 200
    assert any(f"Kept {data.X.duplicated().sum()} rows" in note for note in data.notes)


GENES = b"gene,about,S1,S2,S3,S4\ng1,kinase,1.5,2.5,3.5,4.5\ng2,ligase,9,7,8,1\ng3,other,2,2,5,3\n"


@pytest.mark.parametrize("header", [b"", b"patient,cancer\n"])
def test_transposed_and_joined_by_identifier(header):
    labels = header + b"S3,AML\nS9,AML\nS1,ALL\nS2,ALL\nS8,ALL\n"
    data = load(GENES, transpose=True, labels=labels)
    assert list(data.X) == ["g1", "g2", "g3"]
    assert dict(zip(data.X.g1, data.y, strict=True)) == {1.5: "ALL", 2.5: "ALL", 3.5: "AML"}
    assert data.unlabelled.g1.tolist() == [4.5]
    assert "Samples without a label: 'S4'." in data.notes
    assert "Labels without a sample: 'S8' and 'S9'." in data.notes


def test_numbered_samples_are_joined():
    labels = b"patient,cancer\n4,B\n3,B\n2,A\n1,A\n"
    data = load(GENES.replace(b"S", b""), transpose=True, labels=labels)
    assert data.y.tolist() == ["A", "A", "B", "B"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (b",cancer\n0,A\n1,A\n2,B\n3,B\n", "No sample identifier"),
        (b"id,cancer\nS1,A\nS1,B\nS2,B\n", "differing rows for 'S1'"),
    ],
)
def test_labels_are_never_guessed(labels, message):
    with pytest.raises(InputError, match=message):
        load(GENES, transpose=True, labels=labels)


def test_transposing_is_offered():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 8))).add_prefix("GSM")
    assert any("transpose" in note for note in load(frame.add_prefix("g", axis=0)).notes)


@pytest.mark.parametrize("name", ["wine", "iris", "breast_cancer", "diabetes", "customers"])
def test_examples(name):
    data = EXAMPLES[name].load()
    assert (
        data.task == task_of(data.y) == ("regression" if name == "diabetes" else "classification")
    )
    assert set(data.left_out) <= {"customer id"}
    assert data.digest == EXAMPLES[name].load().digest
