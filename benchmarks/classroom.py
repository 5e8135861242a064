"""A class on one server: students in the lessons, while two search their own uploads.

Thirty browsers would need more processor than the server, so the students are light clients that
speak Streamlit's protocol, and their times leave out drawing. Opening times come from a real
browser. All traffic stays on loopback. `python -m benchmarks.classroom 4 15` is a quick trial.
"""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
import psutil

from benchmarks._visitor import Visitor, server
from benchmarks.timing import duration, header, row
from fselect_core.lessons import LESSONS
from tests.browser.conftest import chromium, chromium_path, dashboard_in

READING_SECONDS = (2.0, 5.0)
ARRIVING_SECONDS = 5.0
# What each uploader's names start with, and the search that they run.
UPLOADS = {
    "quokka": "search-learner=knn&search-search=floating_forward",
    "axolotl": "search-learner=logistic&search-search=forward",
}
UPLOAD_SHAPE = (5000, 80)
CHART = "document.querySelector('.st-key-lesson-figure-0 .js-plotly-plot')"
DRAWN = f"""question => document.querySelector('h3')?.innerText.trim() === question
    && document.querySelector('[data-test-script-state=notRunning]')
    && {CHART}?.querySelector('.main-svg') && {CHART}.data !== window.earlier"""


@dataclass
class Record:
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    crossed: list[str] = field(default_factory=list)
    lessons: set[str] = field(default_factory=set)
    searches: int = 0
    queued: bool = False

    def check(self, visitor: Visitor, own: str | None = None) -> None:
        self.errors += visitor.errors()
        self.crossed += [name for name in UPLOADS if name != own and name.encode() in visitor.heard]
        self.crossed += [f"{name} in a link" for name in UPLOADS if name in visitor.query]
        visitor.heard.clear()


def student(address: str, number: int, until: float, record: Record) -> None:
    """Starts at a lesson of their own; in each part finds out, then moves on."""
    chance, names = random.Random(number), list(LESSONS)
    at = number % len(names)
    time.sleep(chance.uniform(0, ARRIVING_SECONDS))
    with Visitor(address) as visitor:

        def act(action, *arguments, **keywords) -> None:
            if (start := time.monotonic()) >= until:
                return
            action(*arguments, **keywords)
            visitor.finish()
            record.seconds.append(time.monotonic() - start)
            record.lessons.add(names[at])
            record.check(visitor)
            if parse_qs(visitor.query).get("lesson", names[:1]) != [names[at]]:
                record.crossed.append("another visitor's lesson")
            if not visitor.all("plotly_chart"):
                record.errors.append(f"No picture in {visitor.query}")
            time.sleep(chance.uniform(*READING_SECONDS))

        act(visitor.open, f"/lessons?v=1&lesson={names[at]}")
        while time.monotonic() < until:
            for index, part in enumerate(LESSONS[names[at]].parts.values()):
                if index:
                    act(
                        visitor.set,
                        visitor.all("button_group")[0],
                        string_array_value={"data": [part.label]},
                    )
                act(visitor.press, "Find out")
                if time.monotonic() < until and part.question not in visitor.text():
                    record.errors.append(f"The wrong part in {visitor.query}")
            at = (at + 1) % len(names)
            if at:
                act(visitor.press, "Next")
            else:
                menu = visitor.all("selectbox")[0]
                act(visitor.set, menu, string_value=menu.options[0])


def table(name: str) -> bytes:
    chance = np.random.default_rng(list(name.encode()))
    X = pd.DataFrame(chance.normal(size=UPLOAD_SHAPE).round(3)).add_prefix(name)
    signal = X.iloc[:, :30].sum(axis=1) + chance.normal(size=len(X))
    return X.assign(label=np.where(signal > 0, "yes", "no")).to_csv(index=False).encode()


def uploader(address: str, name: str, until: float, record: Record) -> None:
    with Visitor(address) as visitor:
        visitor.open("/data").upload(f"{name}.csv", table(name))
        visitor.open(f"/search?v=1&{UPLOADS[name]}").press("Run search")
        while time.monotonic() < until:
            record.check(visitor, own=name)
            if f"{name}.csv" not in visitor.text():
                record.crossed.append(f"{name} lost its table")
            if visitor.polled:
                record.queued |= "in the queue" in visitor.text()
                visitor.poll()
            else:
                record.searches += 1
                time.sleep(1)
                visitor.press("Run search")
        if visitor.polled:
            visitor.press("Stop")


def lesson_load(address: str, pid: int, students: int, seconds: float) -> tuple[Record, int]:
    """What the visitors saw, and the server's peak resident memory."""
    record, peak, process = Record(), 0, psutil.Process(pid)
    with Visitor(address) as teacher:
        teacher.open("/lessons")
    until = time.monotonic() + seconds
    with ThreadPoolExecutor(students + len(UPLOADS)) as pool:
        visits = [pool.submit(uploader, address, name, until, record) for name in UPLOADS]
        visits += [pool.submit(student, address, n, until, record) for n in range(students)]
        while wait(visits, 0.2).not_done:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
    record.errors += [repr(visit.exception()) for visit in visits if visit.exception()]
    return record, peak


def opening_times(address: str) -> dict[str, float]:
    """From pressing Previous or Next until the picture is drawn, on a lesson's second opening."""
    names, times = list(LESSONS), {}
    with chromium() as browser:
        page = dashboard_in(browser, address).page

        def await_lesson(at: int) -> None:
            first = next(iter(LESSONS[names[at]].parts.values()))
            page.wait_for_function(DRAWN, arg=first.question)
            page.evaluate(f"() => {{ window.earlier = {CHART}.data }}")

        page.goto(f"{address}/lessons")
        await_lesson(at := 0)
        last = len(names) - 1
        for step in [1] * last + [-1, 1] + [-1] * last:
            start, at = time.perf_counter(), at + step
            page.locator(f".st-key-{'next' if step > 0 else 'previous'}-lesson button").click()
            await_lesson(at)
            times[names[at]] = time.perf_counter() - start
    return {name: times[name] for name in names}


def run(students: int = 30, seconds: float = 60) -> None:
    browser = chromium_path()
    with server() as (address, process):
        record, peak = lesson_load(address, process.pid, students, seconds)
        print(
            f"{students} light clients for {seconds:g} s on a server just started with "
            f"`--classroom`: {len(record.seconds)} actions in {len(record.lessons)} lessons. Two "
            f"more searched uploads of {UPLOAD_SHAPE[0]:,} × {UPLOAD_SHAPE[1]} throughout, "
            f"finished {record.searches} searches, and {'did' if record.queued else 'did not'} "
            "wait in the queue.\n"
        )
        header("Measure", "Result", "Target")
        row("Errors", len(record.errors), 0)
        row("Crossed data", len(record.crossed), 0)
        for label, share, target in (
            ("median", 50, ""),
            ("95th percentile", 95, "under 3 s"),
            ("slowest", 100, ""),
        ):
            row(
                f"Action to finished, {label}",
                duration(np.percentile(record.seconds, share)),
                target,
            )
        row("Server's peak memory", f"{peak / 1e9:.2f} GB", "under 2 GB")
        for name, taken in (opening_times(address) if browser else {}).items():
            row(f"Opening warm in Chromium: {LESSONS[name].title}", duration(taken), "under 1.5 s")
    if not browser:
        print("\nNo Chromium was found, so the opening times are missing.")
    for problem in sorted({*record.errors, *record.crossed}):
        print(f"\n- {problem}")


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
