import numpy as np
import pandas as pd
import pytest

from fselect_core import InputError, load
from fselect_core.loading import read_table
from fselect_core.loading.summary import summarise

ROWS = 120
random = np.random.default_rng(0)


def file_with(name, values, **others):
    y = ["a"] * (ROWS // 2) + ["b"] * (ROWS // 2)
    columns = {"x": np.sin(np.arange(ROWS)), name: np.resize(values, ROWS), **others, "y": y}
    return pd.DataFrame(columns).to_csv(index=False).encode()


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("n", np.arange(ROWS), "identifier"),
        ("n", np.arange(ROWS)[::-1] + 1001, "identifier"),
        ("n", random.permutation(ROWS), "identifier"),
        ("n", np.sort(random.choice(300, ROWS, replace=False)), "identifier"),
        ("n", np.arange(ROWS // 2), "identifier"),
        ("PatientID", random.choice(10**6, ROWS), "identifier"),
        ("patient_id", np.repeat(np.arange(40), 3), "identifier"),
        ("who", [f"Ann {chr(65 + at % 26)}. Lee{at}" for at in range(ROWS)], "identifier"),
        ("Surname", [f"Lee{at}" for at in range(30)], "identifier"),
        ("price", random.choice(500, ROWS, replace=False), "number"),
        ("income", np.sort(random.choice(10**6, ROWS, replace=False)), "number"),
        ("weight", np.sort(random.normal(size=ROWS)), "number"),
        ("copy number", random.choice(10**6, ROWS), "number"),
        ("acid", random.choice(10**6, ROWS), "number"),
        ("store id", [3, 7, 9], "category"),
        ("area", ["01234", "90210", "00501"], "category"),
        ("smokes", ["Yes", "no", "yes", "No"], "yes_no"),
        ("risk", ["high", "low", "medium"], "ordered"),
        ("children", ["0", "1", "2", "3+"], "ordered"),
        ("doors", ["2-door", "4-door"], "category"),
        ("dose", ["5 g", "5 kg", "7 mg", "2 g"], "category"),
        ("day", ["2024-01-31", "2023-05-01T10:00:00Z"], "date"),
        ("start date", [45000, 45100], "date"),
        ("review", [f"it broke after {at} days of use" for at in range(ROWS)], "text"),
    ],
)
def test_kind(name, values, kind):
    data = load(file_with(name, values), "y")
    assert data.kinds[name] == kind
    assert (name in data.X) == (kind != "identifier")
    if kind != "identifier":
        dtype = data.X[name].dtype
        names = {"number": ("int64", "float64"), "date": ("datetime64[us]",), "text": ("str",)}
        assert str(dtype) in names.get(kind, ("category",))
        assert getattr(dtype, "ordered", False) == (kind == "ordered")


@pytest.mark.parametrize(
    ("values", "beside", "levels"),
    [
        (["EU", "NA", "AS"], "1", ["AS", "EU", "NA"]),
        (["EU", "NA", "AS"], "NA", ["AS", "EU", "NA"]),
        (["Attached", "None", "Detached"], "NA", ["Attached", "Detached", "None"]),
        (["red", "NA", "blue"], "", ["NA", "blue", "red"]),
        (["red", "NA", "blue"], "NA", ["blue", "red"]),
        (["yes", "NA", "no"], "1", ["no", "yes"]),
        (["+", "-", "?"], "1", ["+", "-"]),
        (["i", "I", "u"], "1", ["I", "i", "u"]),
        (["AA", "Aa", "aa"], "1", ["AA", "Aa", "aa"]),
        (["M", "M", "m", "F"], "1", ["F", "M"]),
        (["30-39", "5-9", "<5", "40+"], "1", ["<5", "5-9", "30-39", "40+"]),
    ],
)
def test_levels(values, beside, levels):
    content = file_with("c", values, n=np.resize(["2.5", "4", beside], ROWS))
    assert load(content, "y").X.c.cat.categories.tolist() == levels


def test_spellings_of_missing_can_be_changed():
    content = file_with("c", ["red", "NA", "?", "blue"], n=np.resize([1, -999, 5], ROWS))
    X = load(content, "y", missing=["NA", -999], not_missing="?").X
    assert X.c.cat.categories.tolist() == ["?", "blue", "red"]
    assert X.n.isna().sum() == ROWS / 3


def test_constants_go_but_a_tick_box_stays():
    data = load(file_with("tick", ["x", "", ""], same=7, nothing=None), "y")
    assert list(data.X) == ["x", "tick"]
    assert data.left_out == {"same": "constant", "nothing": "empty"}


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        ([10, 2, 1], "category", [1, 2, 10]),
        ([10, 2, 1], "ordered", [1, 2, 10]),
        (["stage 10", "stage 2"], "ordered", ["stage 2", "stage 10"]),
        (["Gd", "Ex", "Fa"], ["Po", "Fa", "Gd", "Ex"], ["Fa", "Gd", "Ex"]),
        (["010", "020"], "number", [10, 20]),
        (["1"] * 60 + ["2"] * 59 + ["many"], "category", ["1", "2", "many"]),
        ([20240131, 20240201], "date", list(pd.to_datetime(["2024-01-31", "2024-02-01"]))),
        (np.arange(ROWS), "number", list(range(ROWS))),
        (["a b", "c"], "text", ["a b", "c"]),
    ],
)
def test_overrides(values, kind, expected):
    column = load(file_with("c", values), "y", kinds={"c": kind}).X.c
    assert (
        list(column.cat.categories if column.dtype == "category" else column.unique()) == expected
    )


@pytest.mark.parametrize("kind", ["number", "date", "yes_no", "colour", ["red", "blue"]])
def test_impossible_overrides(kind):
    with pytest.raises(InputError):
        load(file_with("c", ["red", "green", "blue"]), "y", kinds={"c": kind})


def test_a_frame_keeps_its_dtypes_and_is_not_shared():
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["b", "a", "b", "a"], ["b", "a"], ordered=True),
            "flag": pd.array([True, None, False, True]),
            "count": pd.array([4, None, 1, 1]),
            "x": [0.5, 1.5, 2.5, np.inf],
            "y": [True, False, True, False],
        }
    )
    data = load(frame)
    assert list(data.kinds.values()) == ["ordered", "yes_no", "number", "number", "yes_no"]
    data.X.loc[0, ["size", "x"]] = "a", 9.0
    assert frame.loc[0, ["size", "x"]].tolist() == ["b", 0.5]


def test_relations_match_scipy():
    from scipy import stats

    rng = np.random.default_rng(0)
    x = rng.normal(size=5000)
    frame = pd.DataFrame({"x": x, "z": x + rng.normal(size=5000)})
    frame = frame.assign(c=np.where(x > 0, "up", "down"), y=np.where(frame.z > 0, "p", "q"))
    table = read_table(frame)
    amounts, classes = (summarise(table, load(table, target)).relation for target in "zy")
    assert amounts["x"] == pytest.approx(stats.pearsonr(x, frame.z)[0], abs=1e-3)
    assert amounts["c"] == pytest.approx(stats.pointbiserialr(x > 0, frame.z)[0], abs=1e-3)
    cramer = stats.contingency.association(pd.crosstab(frame.c, frame.y))
    assert classes["c"] == pytest.approx(cramer, abs=1e-3)
