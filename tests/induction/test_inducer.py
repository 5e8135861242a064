import json
import pickle
import subprocess
import sys
import tracemalloc
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from sklearn.datasets import make_circles
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import fselect_core as fs
from fselect_core import export
from fselect_core.induction import WAYS, Formula, followed_by, pairs
from fselect_core.induction.model import Model, likelihood_gain, standardised
from fselect_core.targets import Target


def bits(rows, columns, seed=0):
    values = np.random.default_rng(seed).integers(0, 2, (rows, columns))
    return pd.DataFrame(values).add_prefix("b")


def normal(rows, columns, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, columns))).add_prefix("x")


def built(X, y, groups=None, **settings):
    return list(fs.FeatureInducer(**settings).fit(X, y, groups).formulas_)


def held_out(X, y, X_test, y_test, **settings):
    model = make_pipeline(fs.FeatureInducer(**settings), fs.make_learner("logistic")).fit(X, y)
    return model.score(X_test, y_test), list(model[0].formulas_)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("flipped", [0, 0.1])
def test_xor_among_fifty_noise_bits(way, flipped):
    X = bits(800, 52)
    y = X.b7 ^ X.b31
    seen = y[:400] ^ (np.random.default_rng(1).random(400) < flipped)
    score, names = held_out(X[:400], seen, X[400:], y[400:], method=way)
    assert names == ["b7 xor b31"] and score >= (0.9 if flipped else 0.98)


@pytest.mark.parametrize(
    ("table", "rule"),
    [("monks1", "(a1 = a2) or (a5 = 1)"), ("corral", "(A0 and A1) or (B0 and B1)")],
)
def test_published_concepts_are_recovered(shared_data, table, rule):
    train, test = (fs.load(shared_data / f"{table}_{n}.csv", "class") for n in ("train", "test"))
    score, names = held_out(train.X, train.y, test.X, test.y)
    assert score == 1 and names[-1] == rule
    whole = followed_by(fs.FeatureInducer(), fs.RankSelector(n_features=1.0))
    assert fs.evaluate(whole, test.X, test.y, "logistic").score == pytest.approx(1)


@pytest.mark.parametrize(("way", "seed"), list(product(WAYS, range(2))))
def test_two_circles(way, seed):
    X, y = make_circles(1000, noise=0.1, factor=0.5, random_state=seed)
    assert held_out(X[:300], y[:300], X[300:], y[300:], method=way)[0] >= 0.95


def documents(inserts):
    random = np.random.default_rng(0)
    vocabulary = [f"word{number}" for number in range(80)]
    filler = lambda: " ".join(random.choice(vocabulary, 5))  # noqa: E731
    return pd.DataFrame({"text": [f"{filler()} {a} {filler()} {b}" for a, b in inserts]})


@pytest.mark.parametrize("way", WAYS)
def test_a_phrase_whose_words_are_in_every_text(way):
    y = np.arange(400) % 2
    X = documents([("Box office", "") if hit else ("box", "office") for hit in y])
    inducer = fs.FeatureInducer(way).fit(X[:300], y[:300])
    new = inducer.transform(X[300:])
    assert list(new) == ["text", "text has “box office”"]
    assert (new.iloc[:, 1] == y[300:]).all()


def test_words_that_matter_only_together():
    X = bits(400, 2)
    texts = documents(zip(np.where(X.b0, "cheap", ""), np.where(X.b1, "pills", ""), strict=True))
    assert built(texts, X.b0 & X.b1) == ["(text has “cheap”) and (text has “pills”)"]


@pytest.mark.parametrize("way", WAYS)
def test_noise_builds_nothing(way):
    for seed in range(3):
        random = np.random.default_rng(seed + 100)
        X = pd.concat([bits(200, 15, seed), normal(200, 10, seed)], axis=1)
        X["kind"] = random.choice(list("abcd"), 200)
        targets = random.integers(0, 2, 200), random.integers(0, 4, 200), random.standard_t(2, 200)
        assert [built(X, y, method=way) for y in targets] == [[], [], []]


def test_rows_of_a_group_are_not_separate_evidence():
    random, groups = np.random.default_rng(0), np.repeat(np.arange(30), 20)
    X = normal(30, 8).iloc[groups] + random.normal(0, 0.05, (600, 8))
    y = random.integers(0, 2, 30)[groups]
    assert built(X, y) and not built(X, y, groups)


def test_what_is_already_there_is_not_built():
    X = normal(1000, 6)
    assert built(X, X.x0 + X.x1 > 0) == []
    assert built(X, X.x0 - 2 * X.x1 + normal(1000, 1, 1).x0) == []
    X = bits(300, 6).assign(either=lambda X: X.b0 ^ X.b1)
    assert built(X, X.either) == []
    assert built(X[["b0", "b1"]], X.either, formulas=[["xor", ["yes", "b1"], ["yes", "b0"]]]) == [
        "b1 xor b0"
    ]


@pytest.mark.parametrize(
    ("name", "truth"),
    [
        ("x0 × x1", lambda X: X.x0 * X.x1),
        ("x0 / x1", lambda X: X.x0 / X.x1),
        ("x2²", lambda X: X.x2**2),
        ("x2³", lambda X: X.x2**3),
        ("log(x3)", lambda X: np.log(X.x3)),
    ],
)
def test_arithmetic_is_named(name, truth):
    X = pd.DataFrame(np.random.default_rng(0).uniform(0.3, 3, (400, 6))).add_prefix("x")
    assert built(X, truth(X) + 0.05 * normal(400, 1, 1).x0) == [name]


def test_a_built_feature_becomes_a_part():
    X = bits(600, 10)
    y = 3 * (X.b0 ^ X.b1) + 2 * ((X.b0 ^ X.b1) & X.b2) + 0.2 * normal(600, 1).x0
    for way in ("gain", "forward"):
        assert "(b0 xor b1) and b2" in built(X, y, method=way)


def test_a_difference_is_built_for_a_tree():
    X = normal(300, 3)
    assert built(X, X.x0 > X.x1, method="forward", learner="tree")[0] == "x0 − x1"


def test_three_classes():
    X = bits(400, 12)
    y = np.where(X.b0 ^ X.b1, "a", np.where(X.b2, "b", "c"))
    score, names = held_out(X[:300], y[:300], X[300:], y[300:])
    assert score == 1 and names[0] == "b0 xor b1"


def test_raw_columns_with_categories_and_gaps():
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "age": np.where(random.random(500) < 0.1, np.nan, random.integers(18, 60, 500)),
            "plan": random.choice(["basic", "plus", "max", None], 500),
            "since": pd.date_range("2020", periods=500),
            "empty": np.nan,
        },
        index=np.arange(500)[::-1],
    )
    y, before = (X.age > 41) ^ (X.plan == "plus"), X.copy()
    inducer = pickle.loads(pickle.dumps(fs.FeatureInducer().fit(X, y)))
    assert inducer.sources_ == {"(age > 41) xor (plan = plus)": ["age", "plan"]}
    new = inducer.transform(X[X.columns[::-1]])
    pd.testing.assert_frame_equal(new[X.columns], before)
    assert list(new) == list(inducer.get_feature_names_out()) and (new.iloc[:, -1] == y).all()
    assert inducer.transform(X[:1].assign(age=50, plan="unseen")).iloc[0, -1] == 1
    assert built(X[X.columns[::-1]], y) == list(inducer.formulas_)
    with pytest.raises(fs.InputError, match="lack the column 'plan'"):
        inducer.transform(X.drop(columns="plan"))


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks():
    check_estimator(fs.FeatureInducer(max_features=1))


def test_progress_can_cancel():
    X = bits(100, 5)
    with pytest.raises(fs.Cancelled):
        fs.FeatureInducer().fit(X, X.b0 ^ X.b1, progress=lambda _: False)


def test_the_worked_gain():
    gain, weight = likelihood_gain(np.ones(10), np.arange(10) < 8, np.full(10, 0.5))
    assert (gain[0], weight[0]) == pytest.approx((1.836925, 1.306546), abs=1e-6)


def test_gain_is_the_maximum_of_its_definition():
    random = np.random.default_rng(0)
    for _ in range(10):
        g, hit, q = random.random(50) < 0.4, random.random(50) < 0.6, random.random(50) ** 4

        def loss(mu, g=g, hit=hit, q=q):
            return np.log(1 - q + q * np.exp(mu))[g].sum() + mu**2 / 20 - mu * (g & hit).sum()

        assert likelihood_gain(g, hit, q)[0][0] == pytest.approx(-minimize_scalar(loss).fun, 1e-5)


def test_the_model_is_logistic_regression():
    X = standardised(normal(500, 3).T)
    y = X[0] + np.random.default_rng(1).logistic(size=500) > 0
    theirs = LogisticRegression(C=10).fit(X.T, y).predict_proba(X.T).T
    assert Model(X, Target.of(y)).q == pytest.approx(theirs, abs=0.005)


def test_packed_tiles_agree_with_building_every_pair(monkeypatch):
    monkeypatch.setattr(pairs, "TILE", 5)
    tests, signal = bits(101, 13).to_numpy(bool).T, standardised(normal(101, 1).T)

    def score(pair):
        a, b = tests[list(pair)]
        return np.abs(standardised([a & b, a & ~b, ~a & b, a | b, a ^ b]) @ signal[0]).max()

    best = sorted(combinations(range(13), 2), key=score, reverse=True)[:8]
    assert set(pairs.best_logical_pairs(pairs.pack(tests), [signal], 8, lambda: None)) == set(best)


def test_all_pairs_of_500_columns_in_bounded_memory():
    X = bits(10_000, 500).astype(bool)
    tracemalloc.start()
    names = built(X, X.b17 ^ X.b499)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert names == ["b17 xor b499"] and peak < 250e6


def test_own_formulas_are_data():
    saved = ["ratio", ["square", ["difference", ["column", "a"], ["column", "b"]]], ["column", "b"]]
    formula = Formula.from_json(json.loads(json.dumps(saved)))
    assert formula.to_json() == saved and str(formula) == "(a − b)² / b"
    X = pd.DataFrame({"a": [5, 1, None], "b": [2, 0, 1], "a²": 0})
    new = fs.FeatureInducer(None, formulas=[saved, ["square", ["column", "a"]]]).fit_transform(X)
    np.testing.assert_array_equal(new[str(formula)], [4.5, np.nan, np.nan])
    assert list(new)[-1] == "a² (built)"


@pytest.mark.parametrize(
    "formula",
    [
        "a * 2",
        ["eval", "a"],
        ["square"],
        ["not", ["column", "a"]],
        ["above", "a", "3"],
        ["above", "a", float("nan")],
        ["log", ["column", "kind"]],
        ["yes", "absent"],
        json.loads('["not",' * 50 + '["yes", "a"]' + "]" * 50),
    ],
)
def test_bad_formulas_are_refused(formula):
    with pytest.raises(fs.InputError):
        fs.FeatureInducer(None, formulas=[formula]).fit(pd.DataFrame({"a": [1], "kind": ["x"]}))


def test_a_column_that_the_selector_may_not_use_is_not_built_on():
    X = bits(200, 4)
    inducer = fs.FeatureInducer(formulas=[["not", ["yes", "b0"]]])
    whole = followed_by(inducer, fs.SearchSelector("lda", exclude=["b0"]))
    assert "b0" not in str(fs.evaluate(whole, X, X.b0 ^ X.b1).subsets)


def test_compare_builds_in_each_fold():
    X = bits(120, 5)
    found = fs.compare(["rank:f_test"], X, X.b0 ^ X.b1, features=fs.FeatureInducer(), n_jobs=1)
    assert found.table["score"].max() == pytest.approx(1)
    assert found.frequencies.index[0] == "b0 xor b1"


def test_exports_carry_the_building(tmp_path):
    table = bits(300, 3).assign(target=lambda X: X.b0 ^ X.b1)
    table.to_csv(tmp_path / "bits.csv", index=False)
    data = fs.load(tmp_path / "bits.csv", "target")
    inducer = fs.FeatureInducer("forward", formulas=[["not", ["yes", "b2"]]], families=("logic",))
    inducer.set_params(preparation=fs.Preparation(scale="none"))
    answer = fs.analyze(data, features=inducer, cv=2, n_jobs=1)
    assert answer.selected == ["b0 xor b1"]
    assert list(export.reduced_table(answer, data)) == ["b0 xor b1", "target"]
    saved = export.read_settings(export.to_json(answer, data).encode())
    assert saved.analysis["features"].get_params() == inducer.get_params()
    script = tmp_path / "again.py"
    script.write_text(export.to_script(answer, data), encoding="utf-8")
    command = [sys.executable, "-c", "import runpy, sys; runpy.run_path(sys.argv.pop(1))"]
    root = Path(__file__).parents[2]
    run = subprocess.run([*command, script, tmp_path / "bits.csv"], cwd=root, capture_output=True)
    assert b"The same as when saved." in run.stdout, run.stderr


ODD_TABLES = {
    "constant": pd.DataFrame({"a": [1.0] * 40}),
    "empty": pd.DataFrame({"a": [np.nan] * 40, "b": [None] * 40}),
    "huge": normal(40, 3) * 1e200,
    "tiny": normal(40, 3) * 1e-200,
    "infinite": normal(40, 3).mask(lambda X: X > 1, np.inf),
    "numbered": bits(40, 3).set_axis([5, 3, 9], axis=1),
    "nullable": bits(40, 3).astype("boolean").mask(normal(40, 3).to_numpy() > 1),
    "identifiers": pd.DataFrame({"id": [f"r{number}" for number in range(40)]}),
    "texts with gaps": documents([("a", "b")] * 40).mask(normal(40, 1).to_numpy() > 1),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", ODD_TABLES)
def test_odd_tables_pass_through(name):
    X = ODD_TABLES[name]
    for way, y in product(WAYS, [np.arange(40) % 2, np.arange(40) % 3, np.arange(40) / 7]):
        new = fs.FeatureInducer(way).fit_transform(X, y)
        pd.testing.assert_frame_equal(new, X, check_column_type=False)
    assert built(X, y, exclude=list(X)) == []
