"""Set up Feature Selection Lab in .venv, then start it.

python run.py [OPTIONS]         open the dashboard; OPTIONS go to fselect-lab
python run.py test [OPTIONS]    run the tests; OPTIONS go to pytest
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
IN_PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]


def install(name: str) -> None:
    """Install a list of requirements, unless this very list is installed already."""
    wanted, record = (ROOT / name).read_bytes(), ENVIRONMENT / name
    if record.exists() and record.read_bytes() == wanted:
        return
    print(f"Installing {name} into .venv. The first time, this takes a few minutes.", flush=True)
    if run_module("pip", "install", "--quiet", "--disable-pip-version-check", "-r", name):
        sys.exit("The installation failed; pip says why above. Fix that and run this again.")
    record.write_bytes(wanted)


def run_module(*arguments: str) -> int:
    return subprocess.call([str(PYTHON), "-m", *arguments], cwd=ROOT)


def run_command(arguments: "list[str]") -> int:
    """Run fselect-lab in the current folder, from which the user's paths start."""
    command = [str(PYTHON), "-P", "-m", "fselect_core.cli", *arguments]
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    if sys.platform != "win32":
        os.execve(PYTHON, command, environment)  # become the server, so that signals reach it
    return subprocess.call(command, env=environment)


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"This is Python {sys.version.split()[0]}. Install Python 3.11 or newer.")
    # The record of an install is the proof that making the environment was not cut short.
    if not (PYTHON.exists() and (ENVIRONMENT / "requirements.txt").exists()):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    install("requirements.txt")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        return run_module("pytest", *IN_PARALLEL, *arguments[1:])
    return run_command(arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
