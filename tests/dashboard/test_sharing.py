"""Which work the pages may share."""

from streamlit.testing.v1 import AppTest

from pages.parts import shared


def page(kind, runs):
    from fselect_core.loading import EXAMPLES
    from fselect_core.preparation import Preparation
    from pages.parts import state
    from pages.parts.data_source import Source, Upload

    source = Source.of_example("iris")
    file = Upload("Iris", EXAMPLES["iris"].frame().to_csv(index=False).encode())
    if kind == "upload":  # the example's very name and rows
        source = Source(file, roles=source.roles)
    if kind == "test file":
        source.companions["test"] = file
    if kind == "other roles":
        source.roles["drop"] = ["sepal width (cm)"]
    source.refresh()
    assert source.problem is None
    if kind == "other preparation":
        state.set_preparation(Preparation(log=True))
    state.start_job("counted", lambda _: runs.append(kind), share=()).wait()
    state.result("counted", lambda: runs.append(kind), share=())


def test_work_on_an_example_is_done_once_and_a_visitors_file_is_never_kept():
    def times_done(kind):
        runs = []
        for _ in range(2):
            assert not AppTest.from_function(page, args=(kind, runs)).run(timeout=60).exception
        return len(runs) / 2

    for kind in ("example", "other roles", "other preparation"):
        assert times_done(kind) == 1
    kept = list(shared._ENTRIES)
    assert times_done("upload") == times_done("test file") == 2
    assert list(shared._ENTRIES) == kept
