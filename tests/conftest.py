import os
from pathlib import Path

import pytest

from fselect_core.parallel import PROCESSES

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def no_processes_unasked(monkeypatch):
    """Or where a test's work is done would depend on how busy the machine is."""
    monkeypatch.setattr(PROCESSES, "seconds_to_start", float("inf"))


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real tables beside the project. Only CI insists on it."""
    if not SHARED_DATA.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("../shared/data is absent")
    return SHARED_DATA
