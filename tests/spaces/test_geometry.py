"""What is drawn is read back from the figure and held against the model's own predictions."""

import base64
import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from plotly.colors import sample_colorscale
from scipy.spatial.distance import cdist

from fselect_core import InputError, Preparation
from fselect_core.plots import style
from fselect_core.plots.boundary import boundary, boundary_plot
from fselect_core.plots.regions import SURFACE_BANDS
from fselect_core.spaces import CONTROLS, Stage, view_of

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

TWO, THREE = ["tiny", "huge"], ["tiny", "huge", "plain"]


def table(classes, rows=150):
    random = np.random.default_rng(classes)
    codes = np.arange(rows) % classes
    angles = 2 * np.pi * codes / classes + 0.6
    unit = random.normal(size=(rows, 3)) + 2 * np.c_[np.cos(angles), np.sin(angles), codes / 3]
    X = pd.DataFrame(unit * [1e-4, 1e6, 1] + [0, 5e7, 10], columns=THREE)
    return X, np.array(list("abcdefghijkl"))[codes]


def fitted(name, columns=TWO, classes=3, others=(), preparation=None, log=(), **settings):
    view = view_of(*table(classes), columns, log=log)
    return Stage(view, others, preparation=preparation).fit(name, **settings)


def rows(places, **held):
    return pd.DataFrame(places, columns=THREE[: places.shape[1]]).assign(**held)


def pixels_at_random(figure, count=3000):
    """Random places in the user's units, and the RGBA that is painted at each."""
    (image,) = figure.layout.images
    file = io.BytesIO(base64.b64decode(image.source.split(",")[1]))
    pixels = np.asarray(Image.open(file).convert("RGBA"))
    shares = np.random.default_rng(0).random((count, 2))
    across, down = (shares * len(pixels)).astype(int).T
    return [image.x, image.y] + shares * [image.sizex, -image.sizey], pixels[down, across]


def painted_as(colours, model, predicted):
    wanted = [style.colour(code) for code in np.searchsorted(model.classes_, predicted)]
    return np.mean(
        [f"#{bytes(c[:3]).hex().upper()}" == w for c, w in zip(colours, wanted, strict=True)]
    )


def pieces(figure, name):
    found = []
    for trace in figure.select_traces({"name": name}):
        points = np.column_stack([trace[at] for at in "xyz" if at in trace])
        cuts = np.flatnonzero(np.isnan(points[:, 0]))
        found += [
            piece[~np.isnan(piece[:, 0])] for piece in np.split(points, cuts)[: len(cuts) or 1]
        ]
    assert found
    return found


def within(corners, count=20):
    return np.random.default_rng(0).dirichlet(np.ones(len(corners)), count) @ corners


@pytest.mark.parametrize("confidence", [False, True])
@pytest.mark.parametrize("name", CONTROLS)
def test_regions_have_the_colour_of_the_predicted_class(name, confidence):
    made = fitted(name)
    places, colours = pixels_at_random(boundary_plot(made, confidence))
    model = made.field.model
    assert painted_as(colours, model, model.predict(rows(places))) > 0.99


def test_regions_of_many_classes_on_a_log_axis():
    made = fitted("knn", classes=12, log=["huge"], n_neighbors=1)
    places, colours = pixels_at_random(boundary_plot(made))
    places[:, 1] = 10 ** places[:, 1]
    model = made.field.model
    assert painted_as(colours, model, model.predict(rows(places))) > 0.97


@pytest.mark.parametrize("value", [7.0, 14.0])
def test_a_slice_is_the_full_model_at_the_held_value(value):
    made = fitted("lda", others=["plain"])
    places, colours = pixels_at_random(boundary_plot(made.held_at({"plain": value})))
    model = made.field.model
    assert painted_as(colours, model, model.predict(rows(places, plain=value))) > 0.99
    assert painted_as(colours, model, model.predict(rows(places, plain=21 - value))) < 0.98


def test_confidence_fades_towards_the_boundary():
    made = fitted("logistic", classes=2)
    places, colours = pixels_at_random(boundary_plot(made, confidence=True))
    lead = np.ptp(made.field.model.predict_proba(rows(places)), axis=1)
    off_border = colours[:, 3] < 200
    assert np.corrcoef(lead[off_border], colours[off_border, 3])[0, 1] > 0.98


@pytest.mark.parametrize("name", ["linear", "neural_net", "tree"])
def test_a_numeric_target_gets_the_models_surface_flat_and_raised(name):
    X = table(3)[0]
    y = X.tiny * 1e4 + (X.huge / 1e6 - 50) ** 2 / 3
    made = Stage(view_of(X, y, TWO)).fit(name)
    places, colours = pixels_at_random(boundary_plot(made))
    scale = np.array(sample_colorscale(style.NUMBER_SCALE, 200, colortype="tuple")) * 255
    read = cdist(colours[:, :3], scale).argmin(axis=1) / 199
    wanted = ((made.field.model.predict(rows(places)) - y.min()) / np.ptp(y)).clip(0, 1)
    assert np.mean(abs(read - wanted) < 1.5 / SURFACE_BANDS) > 0.98
    surface = boundary_plot(made, raised=True).data[0]
    corner = rows(np.array([[surface.x[3], surface.y[40]]]))
    assert surface.z[40][3] == pytest.approx(made.field.model.predict(corner)[0])


@pytest.mark.parametrize("others", [(), ["plain"]])
@pytest.mark.parametrize("scale", ["auto", "unit_range", "whiten"])
def test_voronoi_edges_are_all_the_places_with_two_nearest_rows(scale, others):
    made = fitted("knn", others=others, preparation=Preparation(scale=scale), n_neighbors=1)
    edges = np.array(pieces(boundary_plot(made), "Voronoi cells"))
    prepare = made.field.model[0].transform

    def distances(places):
        return cdist(prepare(rows(places, **made.stage.typical)), prepare(made.stage.X))

    on_edges = distances(0.3 * edges[:, 0] + 0.7 * edges[:, 1])
    np.testing.assert_allclose(*np.sort(on_edges)[:, :2].T, rtol=1e-6)
    # No cell is missing: whichever row is nearest to a random place owns some edge.
    places = pixels_at_random(boundary_plot(made))[0]
    assert set(distances(places).argmin(axis=1)) <= set(np.argsort(on_edges)[:, :2].ravel())


def test_cells_are_straight_on_a_log_axis_when_the_learner_sees_logs():
    options = {"preparation": Preparation(log=True), "n_neighbors": 1}
    assert pieces(boundary_plot(fitted("knn", log=["huge"], **options)), "Voronoi cells")
    bent = boundary_plot(fitted("knn", **options))
    assert "not straight" in bent.layout.meta["notes"][0]
    assert not list(bent.select_traces({"name": "Voronoi cells"}))


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("name", ["logistic", "lda", "linear", "svm", "perceptron"])
def test_planes_lie_where_the_two_best_classes_tie(name, classes):
    made = fitted(name, THREE, classes)
    for corners in pieces(boundary_plot(made), "plane"):
        scores = made.field.model.decision_function(rows(within(corners)))
        lead = scores if classes == 2 else np.diff(np.sort(scores)[:, -2:])
        np.testing.assert_allclose(lead, 0, atol=1e-5)


@pytest.mark.parametrize("columns", [TWO, THREE])
def test_the_margin_is_where_the_svm_scores_one(columns):
    made = fitted("svm", columns, classes=2)
    sides = pieces(boundary_plot(made), "margin")
    for corners, score in zip(sides, (-1, 1), strict=True):
        np.testing.assert_allclose(made.field.model.decision_function(rows(within(corners))), score)


@pytest.mark.parametrize("units", [2, 16])
def test_each_hidden_line_is_where_another_unit_switches_on(units):
    made = fitted("neural_net", hidden_layer_sizes=units)
    preparer, network = made.field.model
    silent = []
    for ends in pieces(boundary_plot(made), "hidden units"):
        inputs = preparer.transform(rows(within(ends))) @ network.coefs_[0] + network.intercepts_[0]
        silent += np.flatnonzero(abs(inputs).max(axis=0) < 1e-8).tolist()
    assert len(set(silent)) == len(silent) > units / 2


@pytest.mark.parametrize("name", ["rbf_svm", "naive_bayes", "tree"])
def test_an_isosurface_has_different_predictions_on_its_two_sides(name):
    made = fitted(name, THREE)
    span = np.array([np.ptp(axis.ends) for axis in made.field.axes])
    meshes = list(boundary_plot(made).select_traces({"name": "isosurface"}))
    assert len(meshes) == 2
    for mesh in meshes:
        a, b, c = (np.c_[mesh.x, mesh.y, mesh.z][mesh[corner]] / span for corner in "ijk")
        normals = np.cross(b - a, c - a)
        step = 0.01 * normals / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30)
        sides = [
            made.field.model.predict(rows(((a + b + c) / 3 + s) * span)) for s in (step, -step)
        ]
        assert np.mean(sides[0] != sides[1]) > 0.9


def test_exactly_the_mistakes_are_outlined():
    X, y = table(3)
    made = fitted("logistic")
    outlined = [t.customdata[t.marker.line.width > 0] for t in boundary_plot(made, small=True).data]
    wrong = np.flatnonzero(made.field.model.predict(X) != y)
    assert len(wrong) and sorted(np.concatenate(outlined)) == list(wrong)


def test_the_notebook_function_slices_and_names_what_it_cannot_draw():
    X, y = table(2)
    assert boundary(X, y, "tree", TWO, held={"plain": 9}, max_depth=1).layout.images
    with pytest.raises(InputError, match="not among"):
        boundary(X, y, "tree", TWO, held={"plian": 9})
    with pytest.raises(InputError, match="2 or 3 columns"):
        boundary(X.assign(more=1), y)
