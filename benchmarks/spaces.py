"""Best views against a `cross_val_score` loop, and the time from a control to its picture."""

import statistics
import warnings
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.timing import duration, header, ratio, row, timed
from fselect_core.learners import LEARNERS
from fselect_core.loading.concepts import CONCEPTS
from fselect_core.plots.boundary import boundary_plot
from fselect_core.spaces import Stage, best_views, view_of

ROWS = 1000
GRID = ("knn", "naive_bayes", "logistic", "perceptron", "svm", "rbf_svm", "neural_net", "forest")
GRID += ("tree",)
REPEATS = 3

# From the next release of the mouse until each panel has painted a new picture, and its scores.
_WATCH = """names => {
  const panel = (name) => document.querySelector(`.st-key-panel-${name}`);
  const picture = (name) => panel(name)?.querySelector(".imagelayer image");
  const old = names.map(picture);
  const until = (done) => new Promise((resolve) => {
    const look = () => (done() ? setTimeout(resolve) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  });
  window.measured = new Promise((resolve, fail) => addEventListener("pointerup", async (event) => {
    setTimeout(fail, 15000, `No new picture of ${names}`);
    await until(() => names.every((name, at) => picture(name) && picture(name) !== old[at]));
    const drawn = performance.now();
    await until(() => names.every((name) => /Held out \\d/.test(panel(name).textContent)));
    resolve([drawn, performance.now()].map((time) => (time - event.timeStamp) / 1000));
  }, { once: true, capture: true }));
}"""


def ranking():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    ours, views = timed(lambda: best_views(X, y), patience=1.5)
    peer = make_pipeline(StandardScaler(), KNeighborsClassifier(views.neighbours))
    score = partial(
        cross_val_score,
        peer,
        y=y.to_numpy(),
        cv=StratifiedKFold(5, shuffle=True, random_state=0),
        scoring="balanced_accuracy",
    )
    values = X.to_numpy()
    theirs, _ = timed(lambda: [score(X=values[:, pair]) for pair in combinations(range(30), 2)])
    header("Best views, one core", "Pairs", "Time", "`cross_val_score` loop", "Speed-up")
    row("breast cancer, 569 × 30", 435, duration(ours), duration(theirs), ratio(theirs / ours))
    for rows, columns in ((1000, 100), (50_000, 100), (100, 7000)):
        X = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns))).add_prefix("c")
        seconds, views = timed(partial(best_views, X, X.c1 + X.c2 > 0))
        row(f"made up, {rows:,} × {columns:,}", f"{views.compared:,}", duration(seconds), "", "")


def in_python():
    data = CONCEPTS["moons"].load(ROWS)
    stage = Stage(view_of(data.X, data.y))

    def draw(name):
        return boundary_plot(stage.fit(name), small=True).to_json()

    times = {
        name: (timed(partial(draw, name))[0], timed(stage.fit(name).held_out_score)[0])
        for name in GRID
    }
    return times | {"grid": tuple(np.sum(list(times.values()), axis=0))}


def in_a_browser():
    from tests.browser.conftest import chromium, chromium_path, dashboard_in, running_server

    if chromium_path() is None:
        print("Chromium was not found, so nothing was timed in a browser.\n")
        return {}
    with running_server() as address, chromium() as browser:
        dashboard = dashboard_in(browser, address)
        page = dashboard.page
        dashboard.open("/boundaries")
        page.get_by_role("radio", name="Generate").click()
        dashboard.settle()

        def move(container, names, share):
            slider = container.get_by_test_id("stSlider").first
            slider.scroll_into_view_if_needed()
            box = slider.bounding_box()
            thumb = slider.get_by_test_id("stSliderThumbValue").locator("..")
            thumb.hover()
            page.evaluate(_WATCH, names)
            page.mouse.down()
            page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
            page.mouse.up()
            seconds = page.evaluate("window.measured")
            dashboard.settle()
            return seconds

        def median(container, names, shares):
            runs = [move(container, names, shares[turn % 2]) for turn in range(REPEATS)]
            return [statistics.median(times) for times in zip(*runs, strict=True)]

        move(dashboard.widget("Rows"), GRID, 0.87)
        page.get_by_test_id("stSidebar").get_by_text(f"{ROWS:,} rows").wait_for()
        times = {"grid": median(dashboard.widget("Scatter"), GRID, (0.66, 0.5))}
        for name in GRID:
            if name == "naive_bayes":  # its priors change nothing when the classes are equal
                continue
            times[name] = median(page.locator(f".st-key-panel-{name}"), [name], (0.8, 0.2))
        return times


def run():
    warnings.filterwarnings("ignore", category=ConvergenceWarning)
    ranking()
    redrawing()


def redrawing():
    python, browser = in_python(), in_a_browser()
    print()
    header(
        f"Moons, {ROWS:,} rows",
        "Python: fit and figure",
        "Python: held-out score",
        "Browser: control to picture",
        "Browser: to held-out score",
    )
    for name, times in python.items():
        label = LEARNERS[name].label if name in GRID else f"The grid of {len(GRID)}"
        row(
            label,
            *map(duration, times),
            *map(duration, browser.get(name, ())),
            *[""] * 2 * (name not in browser),
        )


if __name__ == "__main__":
    run()
