import threading

from fselect_core import InputError
from fselect_core.progress import checkpoint, report
from pages.parts.jobs import SECONDS_TO_STOP, Job


def finished(work):
    job = Job(work)
    job.wait()
    return job


def test_a_stopped_job_keeps_its_partial_results():
    reached, stopped = threading.Event(), threading.Event()

    def work(job):
        job.result = "first stage"
        report(job.report, "Searching", 0.5, partial="step")
        reached.set()
        stopped.wait()
        report(job.report, "Scoring", 0.6)
        return "second stage"

    job = Job(work)
    reached.wait()
    job.stop()
    stopped.set()
    job.wait()
    assert (job.result, job.partials, job.error) == ("first stage", ["step"], None)


def test_a_page_does_not_wait_for_a_step_that_cannot_be_interrupted():
    reached, fitted = threading.Event(), threading.Event()

    def work(_):
        reached.set()
        fitted.wait()
        checkpoint()
        return "went on"

    job = Job(work)
    reached.wait()
    job.stop()
    job.wait(SECONDS_TO_STOP * 1.5)
    assert (job.running, job.lingering) == (False, True)
    fitted.set()
    job.wait()
    assert (job.lingering, job.result, job.error) == (False, None, None)


def test_bad_input_is_passed_on_and_a_fault_is_only_logged(caplog):
    def refuse(_):
        raise InputError("Add rows.")

    assert str(finished(refuse).error) == "Add rows."
    assert "division" not in str(finished(lambda _: 1 / 0).error)
    assert "ZeroDivisionError" in caplog.text
