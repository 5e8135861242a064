import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import fselect_core as fs
from fselect_core.learners import LEARNERS
from fselect_core.loading import EXAMPLES
from fselect_core.loading.concepts import CONCEPTS
from fselect_core.plots.boundary import boundary, boundary_plot
from fselect_core.plots.scatter import scatter, scatter_matrix
from fselect_core.spaces import CONTROLS, Stage, view_of

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@pytest.mark.parametrize("name", ["knn", "rbf_svm", "tree"])
def test_scores_are_scikit_learns(name):
    data = CONCEPTS["moons"].load(120, noise=2)
    made = Stage(view_of(data.X, data.y)).fit(name)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    wanted = cross_val_score(made.learner, data.X, data.y, cv=folds, scoring="balanced_accuracy")
    assert made.held_out_score() == pytest.approx(wanted.mean())
    predicted = made.field.model.predict(data.X)
    assert made.training_score == pytest.approx(balanced_accuracy_score(data.y, predicted))


def test_held_out_scores_keep_groups_together():
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(60), 5)
    X = random.normal(size=(60, 2))[groups] + random.normal(0, 1e-3, (300, 2))
    view = view_of(X, groups % 2)
    assert Stage(view).fit("knn", n_neighbors=1).held_out_score() > 0.95
    assert Stage(view, groups=groups).fit("knn", n_neighbors=1).held_out_score() < 0.7


def test_noise_columns_hurt_neighbours_in_the_full_model_only():
    data = CONCEPTS["xor"].load(200, noise_columns=50)
    view = view_of(data.X, data.y, ["x", "y"])
    assert Stage(view).fit("knn").held_out_score() > 0.9
    assert Stage(view, list(data.X)).fit("knn").held_out_score() < 0.7


@pytest.mark.parametrize("name", CONTROLS)
def test_four_rows_draw_at_either_end_of_every_control(name):
    X = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    stage = Stage(view_of(X, ["no", "yes", "yes", "no"]))
    for end in (0, -1):
        made = stage.fit(name, **{each.setting: each.options[end] for each in CONTROLS[name]})
        assert boundary_plot(made, confidence=True).layout.images
        assert made.held_out_score() is None


@pytest.mark.parametrize("name", [n for n in CONTROLS if "regression" in LEARNERS[n].tasks])
def test_controls_reach_regressors(name):
    data = EXAMPLES["diabetes"].load()
    stage = Stage(view_of(data.X[:80], data.y[:80], ["bmi", "s5", "bp"]))
    control = CONTROLS[name][0]
    low, high = (stage.fit(name, **{control.setting: control.options[end]}) for end in (0, -1))
    assert low.training_score != high.training_score
    assert boundary_plot(low).data


@pytest.mark.parametrize("columns", [["contract", "age"], ["since", "paperless", "age"]])
@pytest.mark.parametrize("name", ["knn", "svm", "neural_net"])
def test_a_slice_through_categories_dates_and_gaps_is_the_full_model(name, columns):
    data = EXAMPLES["customers"].load()
    X = data.X[:150].assign(since=pd.date_range("2020-01-01", periods=150))
    made = Stage(view_of(X, data.y[:150], columns), list(X)).fit(name)
    assert boundary_plot(made).data
    for row in range(10):
        own = made.held_at({other: X[other].iloc[row] for other in made.stage.others})
        assert own.field(made.stage.view.points[[row]])[0] == made.predicted[row]


def test_the_disputed_papers_lie_on_madisons_side_of_the_plane(shared_data):
    data = fs.load(shared_data / "federalist.csv", "author", unknown=["disputed"])
    view = view_of(data.X, data.y, ["to", "upon", "would"], data.unlabelled)
    made = Stage(view).fit("svm", C=1000)
    assert (made.training_score, made.verdicts) == (1, {"Madison": 12})
    assert len(next(boundary_plot(made).select_traces({"name": "unlabelled"})).x) == 12


@pytest.mark.parametrize("name", CONCEPTS)
def test_no_learner_beats_the_true_concept(name):
    concept = CONCEPTS[name]
    train, test = (concept.load(1500, noise=1.5, seed=seed) for seed in (0, 1))
    best = np.mean(concept.truth(test.X.to_numpy(), 1.5).argmax(axis=1) == test.y.cat.codes)
    learned = KNeighborsClassifier(25).fit(train.X, train.y).score(test.X, test.y)
    assert best - 0.05 < learned < best + 0.01
    noisier = concept.frame(1500, 1.5, noise_columns=3)
    pd.testing.assert_frame_equal(noisier[["x", "y"]], train.X)


def test_the_true_concept_is_outlined():
    data = CONCEPTS["xor"].load(40)
    figure = boundary_plot(Stage(view_of(data.X, data.y)).fit("knn"), truth=CONCEPTS["xor"].truth)
    (outline,) = figure.select_traces({"name": "true concept"})
    np.testing.assert_array_equal(outline.z > 0, np.outer(outline.y, outline.x) < 0)


def test_a_log_axis_has_a_place_for_zero_and_ticks_in_the_users_units():
    X = pd.DataFrame({"skewed": [0, *np.logspace(0, 5, 29)], "signed": np.arange(30) - 5.0})
    figure = scatter(X, X.index % 2, log=["skewed", "signed"])
    ticks = dict(zip(figure.layout.xaxis.ticktext, figure.layout.xaxis.tickvals, strict=True))
    assert (ticks["0"], ticks["1000"]) == (figure.data[0].x[0], 3)
    assert figure.layout.yaxis.title.text == "signed"


@pytest.mark.parametrize("draw", [scatter, scatter_matrix, boundary])
def test_users_text_stays_text_in_every_figure(draw):
    X = pd.DataFrame({"<img src=x>": np.arange(20.0), "%{y}": ["<i>a", "b"] * 10})
    drawn = draw(X, [f"<a>{n % 5}" for n in range(20)]).to_dict()
    assert not any(markup in repr(drawn) for markup in ("<img", "%{y}", "<i>", "<a>"))
    assert drawn["data"][0]["hovertext"][1].startswith("<b>Row 6</b><br>target: &lt;a&gt;0")
