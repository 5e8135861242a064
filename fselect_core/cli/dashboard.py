"""Starting the dashboard's server, which is a program of its own."""

import ipaddress
import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil

PACKAGE = Path(__file__).resolve().parents[1]
CLASSROOM_VARIABLE = "FSELECT_CLASSROOM"
CLASSROOM_UPLOAD_MEGABYTES = 20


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


def network_addresses() -> list[str]:
    """This computer's IPv4 addresses, as its own network cards know them."""
    up = {card for card, facts in psutil.net_if_stats().items() if facts.isup}
    found = [
        ipaddress.ip_address(entry.address)
        for card, entries in psutil.net_if_addrs().items()
        for entry in entries
        if card in up and entry.family == socket.AF_INET
    ]
    return [str(address) for address in found if not address.is_loopback]


def classroom_settings() -> dict[str, str]:
    """Environment variables that open the server to the network and keep a core for its pages."""
    name = socket.gethostname()
    hosts = ["localhost", "127.0.0.1", name, f"{name}.local", *network_addresses()]
    return {
        CLASSROOM_VARIABLE: "1",
        "STREAMLIT_SERVER_ADDRESS": "0.0.0.0",
        "STREAMLIT_SERVER_ALLOWED_HOSTS": " ".join(hosts),
        "STREAMLIT_SERVER_MAX_UPLOAD_SIZE": str(CLASSROOM_UPLOAD_MEGABYTES),
        "LOKY_MAX_CPU_COUNT": str(max(1, (os.cpu_count() or 1) - 1)),  # what n_jobs=-1 means
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "MALLOC_ARENA_MAX": "2",  # or glibc keeps freed memory in a pool for each thread
    }


def open_dashboard(
    port: int | None, no_browser: bool, classroom: bool = False, course: Path | None = None
) -> int:
    """Serve until interrupted, and return the server's exit status."""
    command = server_command(port, no_browser)
    environment = (classroom_settings() if classroom else {}) | dict(os.environ)
    if course is not None:
        environment["FSELECT_COURSE"] = str(course.resolve())
    if sys.platform != "win32":
        os.execve(sys.executable, command, environment)  # become the server: signals reach it
    return subprocess.call(command, env=environment)
