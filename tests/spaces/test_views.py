import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_wine, make_swiss_roll
from sklearn.decomposition import PCA
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from fselect_core import Cancelled, InputError, Preparation, make_learner
from fselect_core.loading import EXAMPLES
from fselect_core.plots.projection import loadings_plot, projection, variance_plot
from fselect_core.progress import listening
from fselect_core.spaces import PROJECTIONS, best_views, contrast, project

WINE = load_wine(return_X_y=True, as_frame=True)


def noise(rows, columns):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns))).add_prefix("c")


def test_every_pair_is_ranked_with_the_score_of_cross_validation():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    views = best_views(X, y)
    assert (len(views.table), views.notes) == (435, ())
    assert views.table["score"].round(9).is_monotonic_decreasing
    learner = make_learner("knn", n_neighbors=views.neighbours)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    for columns, score in views.table.iloc[[0, 200, 434]].to_numpy():
        scores = cross_val_score(
            learner, X[list(columns)], y, cv=folds, scoring="balanced_accuracy"
        )
        assert score == pytest.approx(scores.mean())


@pytest.mark.parametrize("rows", [200, 50_000])
def test_an_xor_pair_is_found_among_100_columns(rows):
    X = noise(rows, 100)
    views = best_views(X, (X.c17 > 0) ^ (X.c83 > 0))
    assert views.best == ["c17", "c83"]
    assert any("sample of 2,000" in note for note in views.notes) == (rows > 2000)


def test_triples_find_parity_and_extend_the_best_pairs():
    X = noise(300, 40)
    assert best_views(X.iloc[:, :12], X.c1 * X.c5 * X.c9 > 0, 3).best == ["c1", "c5", "c9"]
    views = best_views(X, X.c3 * X.c30 + X.c12, 3)
    assert views.best == ["c3", "c12", "c30"]
    assert "best pairs" in views.notes[0]


def test_a_wide_table_is_screened_and_says_so():
    X = noise(100, 7000)
    views = best_views(X, X.c4000 + X.c6999 > 0)
    assert views.best == ["c4000", "c6999"]
    assert "150 of 7,000 columns" in views.notes[0]


def test_views_heed_groups_and_the_preparation_but_not_the_order_of_columns():
    groups = np.repeat(np.arange(30), 12)
    X = noise(360, 2).join(noise(30, 2).iloc[groups].reset_index(drop=True).add_prefix("own_"))
    y = np.random.default_rng(1).permutation(30)[groups] % 2
    X["weak"] = y + np.random.default_rng(2).normal(0, 0.6, 360)
    assert best_views(X, y).best == ["own_c0", "own_c1"]
    assert "weak" in best_views(X, y, groups=groups).best
    X, y = WINE
    scores = best_views(X, y).table["score"]
    pd.testing.assert_series_equal(scores, best_views(X.iloc[:, ::-1], y).table["score"])
    for scale in ("none", "whiten"):
        other = best_views(X, y, preparation=Preparation(scale=scale)).table["score"]
        assert list(other[:20]) != list(scores[:20])


def test_pca_is_scikit_learns_on_standardised_columns():
    made = project(*WINE)
    scaled = StandardScaler().fit_transform(WINE[0])
    pca = PCA(10).fit(scaled)
    np.testing.assert_allclose(made.explained, pca.explained_variance_ratio_)
    np.testing.assert_allclose(abs(made.view.points), abs(pca.transform(scaled)[:, :2]), atol=1e-8)
    np.testing.assert_allclose(abs(made.loadings.loc[WINE[0].columns]), abs(pca.components_[:2].T))
    assert loadings_plot(made.loadings).layout.yaxis.ticktext[0] == "color_intensity"
    assert variance_plot(made.explained).data[1].y[1] == pytest.approx(0.554, abs=1e-3)


def test_lda_shows_held_out_rows_so_noise_stays_mixed():
    made = project(noise(200, 150), np.arange(200) % 2, "lda")
    assert len(made.view.target) == 100
    assert abs(roc_auc_score(made.view.target.values, made.view.points[:, 0]) - 0.5) < 0.15
    wine = project(*WINE, "lda").view
    assert cross_val_score(KNeighborsClassifier(), wine.points, wine.target.values).mean() > 0.93


def test_isomap_unrolls_a_swiss_roll():
    X, along = make_swiss_roll(700, random_state=0)
    made = project(X, along, "isomap", preparation=Preparation(scale="none"))
    assert abs(np.corrcoef(made.view.points[:, 0], along)[0, 1]) > 0.95


@pytest.mark.parametrize("target", ["outcome", "months as customer"])
@pytest.mark.parametrize("method", PROJECTIONS)
def test_every_projection_takes_categories_gaps_and_unlabelled_rows(method, target):
    data = EXAMPLES["customers"].load(target)
    figure = projection(data.X[:60], data.y[:60], method, unlabelled=data.X[60:65])
    assert sum(len(trace.x) for trace in figure.data) == 5 + (30 if method == "lda" else 60)
    assert figure.layout.xaxis.title.text.startswith(f"{PROJECTIONS[method].label} axis 1")
    with pytest.raises(InputError, match="two columns"):
        project(data.X[["support calls"]], data.y, method)


def test_a_contrast_names_what_sets_the_rows_apart():
    X = EXAMPLES["customers"].load().X
    apart = contrast(X, np.flatnonzero(X.contract == "two years"))
    assert list(apart.iloc[0, :3]) == ["contract", "100% two years", "0% two years"]
    apart = contrast(X, np.flatnonzero(X.age.isna()))
    assert list(apart.iloc[0, :3]) == ["age", "100% missing", "0% missing"]
    with pytest.raises(InputError, match="not all"):
        contrast(X, np.arange(len(X)))


@pytest.mark.parametrize("method", PROJECTIONS)
def test_a_projection_hears_stop(method):
    with listening(lambda _: False, "", 0.0), pytest.raises(Cancelled):
        project(*WINE, method)


def test_best_views_listens_for_stop_in_every_batch():
    heard = []
    with listening(heard.append, "", 0.0):
        best_views(*WINE)
    assert len(heard) >= WINE[0].shape[1]
    with listening(lambda _: False, "", 0.0), pytest.raises(Cancelled):
        best_views(*WINE)


def test_stop_is_heard_through_work_that_has_no_callback_of_its_own():
    with listening(lambda _: False, "", 0.0), listening(None, "", 0.0), pytest.raises(Cancelled):
        project(*WINE)
