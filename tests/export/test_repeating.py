"""The script and the saved settings give the same answer again."""

import ast
import json
import os
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path

import pandas as pd
import pytest
from sklearn.model_selection import KFold

import fselect_core as fs
from fselect_core import export
from fselect_core.export.settings import LOAD_SCHEMA, OPTIONS, typed_names
from fselect_core.loading import EXAMPLES, Reading
from fselect_core.loading.roles import Roles

HERE = Path(__file__).resolve().parent


def test_the_script_gives_the_same_in_a_fresh_process(answer, data, file, names, tmp_path):
    (script := tmp_path / "again.py").write_text(export.to_script(answer, data), "utf-8")
    settings = {"PYTHONPATH": str(HERE.parents[1]), "PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        [sys.executable, script], cwd=file.parent, env=os.environ | settings, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    *_, selected, score, verdict = done.stdout.decode().splitlines()
    assert set(answer.selected) == set(names[:2])
    assert ast.literal_eval(selected.removeprefix("Selected: ")) == answer.selected
    assert float(score.removeprefix("Score: ")) == answer.evaluation.score
    assert verdict == "The same as when saved."


def test_the_script_of_an_example_needs_no_file(answer):
    assert "EXAMPLES['iris'].frame()" in export.to_script(answer, EXAMPLES["iris"].load())


def test_saved_settings_give_the_same_json(answer, data, file):
    saved = export.to_json(answer, data)
    assert json.loads(saved, parse_constant=pytest.fail)["score"] == answer.evaluation.score
    settings = export.read_settings(saved.encode())
    again = settings.load(file)
    assert export.to_json(settings.analyze(again), again) == saved


def test_only_other_values_count_as_another_file(answer, data, file):
    settings = export.read_settings(export.to_json(answer, data).encode())
    table = pd.read_csv(file, sep=";", decimal=",")
    assert settings.differences(settings.load(table.to_csv(index=False).encode())) == []
    table.loc[7, "noise"] += 0.001
    assert "differs" in settings.load(table.to_csv(index=False).encode()).notes[0]


def test_version_1_still_opens():
    """Never edit these two files: they stand for what users have saved."""
    settings = export.read_settings(HERE / "version_1.json")
    data = settings.load(HERE / "version_1.csv")
    assert settings.differences(data) == []
    assert settings.analysis == {
        "cv": fs.Resampling(folds=3),
        "scoring": "accuracy",
        "max_features": 2,
        "keep": ["dose"],
        "exclude": ["spare"],
        "compare": ["noise"],
        "preparation": fs.Preparation(impute="median"),
        "random_state": 3,
    }
    assert "dose" in settings.analyze(data).selected


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("format", "other", "not a saved answer"),
        ("format_version", 2, "Update"),
        ("settings", None, "without settings"),
        ("settings.load.test", "other.csv", "'test' was unexpected"),
        ("settings.load.drop", "noise", "load.drop"),
        ("settings.analyze.n_jobs", 9, "'n_jobs' was unexpected"),
        ("settings.analyze.cv", 5.0, "analyze.cv"),
        ("settings.analyze.cv", "print(1)", "analyze.cv"),
        ("settings.analyze.max_features", True, "max_features"),
        ("settings.analyze.random_state", -1, "random_state"),
        ("settings.analyze.preparation.impute", "guess", "no imputation called"),
    ],
)
def test_edited_settings_are_refused(path, value, message):
    place = document = json.loads((HERE / "version_1.json").read_bytes())
    *parents, key = path.split(".")
    for parent in parents:
        place = place[parent]
    place[key] = value
    with pytest.raises(fs.InputError, match=message):
        export.read_settings(json.dumps(document).encode())


@pytest.mark.parametrize("content", [b"", b"\xff\x00\x01", b"[" * 100_000, b"[]"], ids=len)
def test_other_files_are_refused(content):
    with pytest.raises(fs.InputError, match="as Feature Selection Lab saved it"):
        export.read_settings(content)


def test_a_missing_second_file_is_named(answer, file, names):
    data = fs.load(file, names[2], test=file)
    with pytest.raises(fs.InputError, match="also need the test file"):
        export.read_settings(export.to_json(answer, data).encode()).load(file)


@pytest.mark.parametrize("own", [{"cv": KFold(3)}, {"scoring": len}, {"features": object()}])
def test_a_users_own_object_is_never_silently_dropped(answer, data, own):
    answer = replace(answer, recipe=replace(answer.recipe, **own))
    document = json.loads(export.to_json(answer, data))
    assert document["settings"] is None
    assert "cannot be saved" in document["notes"][-1]
    with pytest.raises(fs.InputError, match="cannot be saved"):
        export.to_script(answer, data)


def test_every_loading_and_preparation_option_can_be_saved():
    loading = {field.name for field in (*fields(Reading), *fields(Roles))}
    assert set(LOAD_SCHEMA["properties"]) == {*loading, "join_on"}
    preparing = {field.name for field in fields(fs.Preparation)}
    assert set(OPTIONS["preparation"].schema["properties"]) == preparing


def test_typed_names():
    columns = ["a", "b c", "d, e"]
    assert typed_names(' b c,a,\n\n"d, e", a', columns) == ["b c", "a", "d, e"]
    assert typed_names("d, e", columns) == ["d, e"]
    assert typed_names("b c\ta", columns) == ["b c", "a"]
