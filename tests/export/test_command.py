"""`fselect-lab analyze`."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner

from fselect_core.cli import main
from fselect_core.cli.run import printable


def command(*arguments):
    return CliRunner().invoke(main, ["analyze", *map(str, arguments)], catch_exceptions=False)


def test_json_exports_and_saved_settings(file, names, tmp_path):
    dose, colour, target = names
    done = command(
        *(file, "--target", target, "--json", "--progress", "--folds", 2, "-k", 2),
        *("--keep", colour, "--never-use", "noise, spare", "--compare", "noise"),
        *("--kind", f"{colour}=category", "--report", tmp_path / "r.html"),
        *("--save-json", tmp_path / "a.json", "--script", tmp_path / "s.py"),
        *("--reduced", tmp_path / "r.csv", "--predictions", tmp_path / "p.csv"),
    )
    document = json.loads(done.stdout)
    assert (done.exit_code, set(document["selected"]), document["rows"]) == (0, {dose, colour}, 120)
    assert document["interval"][0] < document["score"] < document["interval"][1]
    assert document["compared"]["score"] < document["score"]
    assert any("decimal mark" in note for note in document["notes"])
    assert "%|" in done.stderr
    assert len(list(tmp_path.iterdir())) == 5
    assert len(pd.read_csv(tmp_path / "p.csv")) == 4

    again = command(file, "--settings", tmp_path / "a.json", "--json")
    assert (json.loads(again.stdout), again.stderr) == (document, "")
    (shorter := tmp_path / "shorter.csv").write_bytes(
        b"\n".join(file.read_bytes().splitlines()[:90])
    )
    words = command(shorter, "--settings", tmp_path / "a.json").stdout
    assert "Your own list scores" in words
    assert "Note: This table differs" in words


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "nois"], "Did you mean 'noise'?"),
        (["--keep", "nothing"], "no column called 'nothing'"),
        (["--target", "spare", "--keep", "patient id"], "is an identifier"),
        (["--target", "spare", "--keep", "spare"], "is the target"),
        (["--target", "spare", "--keep", "noise", "--never-use", "noise"], "noise"),
        (["-k", "0"], "--max-features"),
        (["--metric", "luck"], "no metric called"),
        (["--kind", "noise"], "COLUMN=KIND"),
        (["--encoding", "none"], "--encoding"),
        (["--colour"], "No such option"),
        (["--report", "no such folder/r.html"], "no folder"),
        (["--predict", "new.csv"], "--predictions"),
        (["--test", "no such file.csv"], "Cannot open"),
    ],
)
def test_bad_input_exits_2_with_one_message(file, options, message):
    done = command(file, *options)
    assert (done.exit_code, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert message in done.stderr


def test_the_table_is_never_overwritten(file):
    before = file.read_bytes()
    assert command(file, "--reduced", file.parent / "." / file.name).exit_code == 2
    assert file.read_bytes() == before


def test_control_characters_do_not_reach_the_terminal():
    assert printable("a\x1b[2Jb") == r"a\x1b[2Jb"
