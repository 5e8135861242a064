"""An installation that nobody may write to, used by someone without a home folder."""

import os
import shutil
import subprocess
import sys

import fselect_core

SCRIPT = """
import importlib, pkgutil
from pathlib import Path
import numpy as np
import fselect_core as fs

assert Path(fs.__file__).is_relative_to(Path.cwd())
for module in pkgutil.walk_packages(fs.__path__, "fselect_core."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)  # numba looks for its cache as a loop is defined
X = np.random.default_rng(0).normal(size=(60, 3))
print(fs.LassoSelector(1).fit(X, X[:, 1] * 2).get_support().tolist())
"""


def test_compiled_loops_run_with_nowhere_to_cache_them(tmp_path):
    package, home = tmp_path / "fselect_core", tmp_path / "home"
    shutil.copytree(fselect_core.__path__[0], package, ignore=lambda *_: ["__pycache__"])
    # A file where a folder should be stops even root, whom permissions do not.
    for module in list(package.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    home.touch()
    environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
    environment.pop("NUMBA_CACHE_DIR", None)
    run = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, capture_output=True
    )
    assert run.stdout.strip() == b"[False, True, False]", run.stderr.decode()
