"""The ways to start the dashboard, and its settings under each."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder into which pip has installed the built wheel."""
    folder = tmp_path_factory.mktemp("installed")
    python = [sys.executable, "-m"]
    subprocess.run([*python, "build", "--wheel", "--no-isolation", "-o", folder, ROOT], check=True)
    (wheel,) = folder.glob("*.whl")
    options = ["--no-deps", "--no-index", "--no-compile", "--target", folder]
    subprocess.run([*python, "pip", "install", *options, wheel], check=True)
    return folder


def test_the_wheel_holds_one_package_and_needs_what_requirements_lists(installed):
    with zipfile.ZipFile(next(installed.glob("*.whl"))) as wheel:
        names = wheel.namelist()
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == {"fselect_core"}
    assert not [name for name in names if name.endswith(".pyc")]
    metadata = next(installed.glob("*.dist-info/METADATA")).read_text(encoding="utf-8")
    for line in (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines():
        assert line.startswith("#") or f"Requires-Dist: {line}\n" in metadata


def test_the_installed_command_serves_from_any_folder_with_its_own_settings(
    installed, start_server, visit, tmp_path
):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text("[server]\nmaxUploadSize = 1\n")
    (tmp_path / "pandas.py").write_text("raise SystemExit('a file of the user was run')\n")
    (command,) = installed.glob("*/fselect-lab*")
    environment = {"PYTHONPATH": os.fspath(installed)}
    with start_server([command], tmp_path, environment) as address:
        visitor = visit(address)
        visitor.open("/")
        expect(visitor.page.locator(".st-key-answer")).to_contain_text("columns predict")
        visitor.go_to("Data")
        expect(visitor.page.get_by_test_id("stFileUploader").first).to_contain_text("500MB")


def test_a_link_to_a_page_works_as_the_servers_first_request(start_server, visit):
    with start_server() as address:
        visitor = visit(address)
        visitor.open("/data")
        expect(visitor.page.get_by_role("heading", level=1)).to_have_text("Data")
        expect(visitor.page.locator(".st-key-current-data")).to_contain_text("rows")
