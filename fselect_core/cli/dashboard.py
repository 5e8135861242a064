"""Starting the dashboard's server, which is a program of its own."""

import os
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def server_command(port: int | None, no_browser: bool) -> list[str]:
    installed = PACKAGE / "_dashboard" / "app.py"
    app = installed if installed.exists() else PACKAGE.parent / "app.py"
    # -P keeps the current folder off the import path: a user's own random.py must not be run.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(app)]
    if port is not None:
        command.append(f"--server.port={port}")
    if no_browser:
        command.append("--server.headless=true")
    return command


def open_dashboard(port: int | None, no_browser: bool) -> int:
    """Serve until interrupted, and return the server's exit status."""
    command = server_command(port, no_browser)
    if sys.platform != "win32":
        os.execv(sys.executable, command)  # become the server, so that signals reach it
    return subprocess.call(command)
