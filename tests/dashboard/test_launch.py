import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

import run
from fselect_core import cli
from fselect_core.cli.dashboard import server_command

ROOT = Path(__file__).resolve().parents[2]


def test_the_server_is_private_and_quiet_by_default():
    settings = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert settings["server"]["address"] == "127.0.0.1"
    assert settings["server"]["allowedHosts"] == ["localhost", "127.0.0.1"]
    assert settings["browser"]["gatherUsageStats"] is False
    assert settings["client"]["showErrorDetails"] == "none"


def test_the_command_passes_its_options_and_the_servers_status_on(monkeypatch):
    commands = []
    monkeypatch.setattr(
        cli, "open_dashboard", lambda *options: commands.append(server_command(*options[:2])) or 3
    )
    assert CliRunner().invoke(cli.main, ["--port", "9000", "--no-browser"]).exit_code == 3
    assert commands[0][-3:] == [
        str(ROOT / "app.py"),
        "--server.port=9000",
        "--server.headless=true",
    ]
    assert CliRunner().invoke(cli.main, ["--port", "0"]).exit_code == 2


def test_the_command_starts_without_the_heavy_libraries():
    check = "import sys, fselect_core.cli; sys.exit(len({'sklearn', 'pandas'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0


def test_run_installs_again_only_after_a_failure_or_a_change(monkeypatch, tmp_path):
    statuses = [1, 0, 0]
    (tmp_path / ".venv").mkdir()
    (tmp_path / "list.txt").write_text("numpy")
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path / ".venv")
    monkeypatch.setattr(run, "run_module", lambda *_: statuses.pop(0))
    with pytest.raises(SystemExit, match="installation failed"):
        run.install("list.txt")
    run.install("list.txt")
    run.install("list.txt")
    assert statuses == [0]
    (tmp_path / "list.txt").write_text("numpy\npandas")
    run.install("list.txt")
    assert statuses == []
