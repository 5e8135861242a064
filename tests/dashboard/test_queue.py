"""Turns between visitors, and jobs that visitors share."""

import threading
import time

import pytest

from fselect_core import InputError
from fselect_core.progress import report
from pages.parts import job_view, jobs, shared, turns
from pages.parts.jobs import Job


def until(condition):
    give_up = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.002)


def endless(job):
    report(job.report, "Working", 0.0, partial="first step")
    while True:
        report(job.report, "Working", 0.5)
        time.sleep(0.001)


@pytest.fixture(autouse=True)
def lanes(monkeypatch):
    """Every job that reports is heavy at once, and a heavy turn never ends."""
    monkeypatch.setattr(jobs, "QUICK_SECONDS", 0)
    monkeypatch.setattr(jobs, "HEAVY", turns.Lane(1, float("inf")))
    monkeypatch.setattr(shared, "_ENTRIES", type(shared._ENTRIES)())
    yield
    jobs.stop_all()
    until(lambda: not jobs._UNFINISHED)


def queued(owner, work=endless):
    job = Job(work, owner)
    until(lambda: job in jobs.HEAVY._jobs.get(owner, ()))
    return job


def test_heavy_jobs_wait_in_order_and_show_their_place():
    first, second, third = map(queued, "abc")
    assert [job.place for job in (first, second, third)] == [None, 1, 2]
    assert "number 2 in the queue" in job_view.stage(third)
    assert third.progress.fraction == 0
    second.stop()
    second.wait()
    assert third.place == 1
    first.stop()
    until(lambda: third.progress.fraction == 0.5)


def test_short_work_and_ones_own_work_never_wait_behind_a_heavy_job():
    queued("a"), queued("b")
    short = Job(lambda _: 42, "c")
    short.wait(30)
    assert short.result == 42
    assert queued("a").place is None


def test_more_jobs_win_no_more_turns():
    seated = []

    class Recording(turns.Lane):
        def _fill_seats(self):
            super()._fill_seats()
            if len(self._line) == 2 and seated[-1:] != list(self._seated_since):
                seated.extend(self._seated_since)

    jobs.HEAVY = Recording(1, 0.01)
    for owner in "aaaaabc":
        queued(owner)
    until(lambda: len(seated) >= 9)
    assert sorted(seated[:3]) == ["a", "b", "c"]
    assert seated[:9] == seated[:3] * 3


def test_a_full_queue_refuses_and_one_visitor_cannot_fill_it(monkeypatch):
    monkeypatch.setattr(jobs, "MOST_JOBS", 3)
    monkeypatch.setattr(jobs, "MOST_JOBS_EACH", 2)
    started = [Job(endless, owner) for owner in "aaabc"]
    assert [job.running for job in started] == [True, True, False, True, False]
    assert "queue is full" in str(started[2].error)


def test_heavy_work_pauses_for_other_visitors_pages_only(monkeypatch):
    monkeypatch.setattr(turns, "PAUSE_SECONDS", 60)
    pages = turns.Pages()
    other = threading.Thread(target=pages.give_way, args=("b",))
    with pages.drawing("a"):
        pages.give_way("a")
        monkeypatch.setattr(turns, "WORK_SECONDS", 0)
        other.start()
        other.join(0.05)
        assert other.is_alive()
    other.join(30)
    assert not other.is_alive()


def test_shared_work_is_done_once_and_outlives_its_starters_stop():
    runs, go_on = [], threading.Event()

    def work(job):
        runs.append(job)
        report(job.report, "Working", 0.0, partial="first step")
        go_on.wait()
        report(job.report, "Working", 0.5, partial="second step")
        return ["result"]

    starter, other = (shared.follow("key", work, 1, own=list) for _ in range(2))
    until(lambda: starter.partials)
    starter.stop()
    assert (starter.running, other.running, other.stopped) == (False, True, False)
    go_on.set()
    other.wait()
    assert (starter.result, starter.partials) == (None, ["first step"])
    other.stop()  # as when this visitor later changes data
    later = shared.follow("key", work, 1, own=list)
    assert later.result == other.result == ["result"]
    assert later.result is later.result is not other.result
    assert len(runs) == 1


def test_a_run_stopped_by_all_or_failed_is_not_handed_on():
    def fail(_):
        raise InputError("No.")

    for work in (endless, fail):
        first = shared.follow(work.__name__, work, 1)
        if work is endless:
            first.stop()
        first.wait()
        again = shared.follow(work.__name__, lambda _: "whole", 1)
        again.wait()
        assert again.result == "whole"


def test_the_least_recently_used_results_make_room(monkeypatch):
    monkeypatch.setattr(shared, "MOST_RESULTS", 3)
    for key in "abcad":
        shared.follow(key, lambda _: 1, 1).wait()
    assert list(shared._ENTRIES) == ["c", "a", "d"]
    shared.follow("large", lambda _: 1, shared.MOST_CELLS - 1).wait()
    assert list(shared._ENTRIES) == ["d", "large"]
