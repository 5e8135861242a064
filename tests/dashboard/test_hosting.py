"""Real servers on loopback: the classroom option, visitors who leave, and the server's end."""

import signal
import socket
import sys
import time

import psutil
import pytest
from click.testing import CliRunner
from websockets.exceptions import InvalidStatus

import run
from benchmarks._visitor import ROOT, Visitor, server
from fselect_core import cli
from fselect_core.cli import dashboard

# Each visitor gets a job that never ends by itself, and a result that says when it is freed.
WATCHED_APP = """
import sys, time, weakref
from pathlib import Path
sys.path.insert(0, {root!r})
import streamlit as st
from fselect_core.parallel import map_in_threads
from fselect_core.progress import report
from pages.parts import job_view, shell, state

class Memory:
    pass

def main():
    mark = Path(__file__).with_name(st.query_params["name"])
    weakref.finalize(state.result("memory", Memory), mark.with_suffix(".freed").touch)

    st.button("Holds it too", on_click=print, args=[state.result("memory", Memory)])

    def work(job):
        def part(_):
            while True:
                report(job.report, "Working", 0.5)
                time.sleep(0.02)
        try:
            mark.with_suffix(".began").touch()
            map_in_threads(part, range(2), 2)
        finally:
            mark.with_suffix(".ended").touch()

    job_view.watch(state.job("work") or state.start_job("work", work))

app = st.App(main, lifespan=shell.lifespan)
"""


def await_file(path):
    give_up = time.monotonic() + 20
    while not path.exists():
        assert time.monotonic() < give_up, path.name
        time.sleep(0.05)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_leaving_ends_jobs_and_frees_memory_and_a_signal_ends_everything(tmp_path, ending):
    app = tmp_path / "app.py"
    app.write_text(WATCHED_APP.format(root=str(ROOT)), encoding="utf-8")
    command = [sys.executable, "-m", "streamlit", "run", str(app)]
    with (
        server(command, STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="2") as (address, process),
        Visitor(address) as staying,
    ):
        staying.open("/?name=staying")
        with Visitor(address) as leaving:
            leaving.open("/?name=leaving")
            await_file(tmp_path / "leaving.began")
        await_file(tmp_path / "leaving.ended")
        await_file(tmp_path / "leaving.freed")
        assert [path.name for path in tmp_path.glob("staying.*")] == ["staying.began"]
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(ending)
        process.wait(30)
        assert psutil.wait_procs(children, timeout=10)[1] == []


def test_a_classroom_offers_the_course_under_this_computers_names_only(tmp_path):
    rows = "".join(f"{n},{n * 7 % 11},{'ab'[n < 20]}\n" for n in range(40))
    (tmp_path / "week 1.csv").write_text("height,noise,label\n" + rows, encoding="utf-8")
    command = [sys.executable, "-m", "fselect_core.cli", "--classroom", "--course", str(tmp_path)]
    with server(command) as (address, _):
        # The name goes in the Host header. The connection itself is always to loopback.
        with Visitor(address, host=socket.gethostname()) as student:
            student.open("/data?v=1&example=course%3Aweek+1.csv")
            assert student.query == "v=1&example=course%3Aweek+1.csv"
            assert "40 rows" in student.text()
            assert student.all("file_uploader")[0].max_upload_size_mb == 20
        with pytest.raises(InvalidStatus):
            Visitor(address, host="elsewhere.invalid")


@pytest.fixture
def launches(monkeypatch):
    """The command and environment of each program that would have been started."""
    seen = []
    monkeypatch.delenv("STREAMLIT_SERVER_ADDRESS", raising=False)
    monkeypatch.setattr(dashboard.os, "execve", lambda *_: None)
    monkeypatch.setattr(
        dashboard.subprocess, "call", lambda command, env: seen.append((command, env)) or 0
    )
    return seen


def test_only_the_classroom_option_opens_the_server_to_the_network(launches, tmp_path):
    assert CliRunner().invoke(cli.main, ["--course", str(tmp_path)]).exit_code == 0
    assert CliRunner().invoke(cli.main, ["--classroom"]).exit_code == 0
    assert CliRunner().invoke(cli.main, ["--course", str(tmp_path / "absent")]).exit_code == 2
    (_, private), (_, classroom) = launches
    assert "STREAMLIT_SERVER_ADDRESS" not in private
    assert private["FSELECT_COURSE"] == str(tmp_path.resolve())
    assert classroom["STREAMLIT_SERVER_ADDRESS"] == "0.0.0.0"


def test_run_passes_options_on_and_stays_in_the_users_folder(launches, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    run.run_command(["--classroom", "--course", "files"])
    command, environment = launches[0]
    assert command[-4:] == ["fselect_core.cli", "--classroom", "--course", "files"]
    assert environment["PYTHONPATH"] == str(ROOT)
    assert tmp_path.cwd() == tmp_path
