"""From an upload to its answer, and each page's first opening, in Chromium on many shapes.

A page is open once it has drawn its controls, and its results or the progress of its job.
`python -m benchmarks.browser tall wide` times those shapes alone.
"""

import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect

from benchmarks._tables import SHAPES, table_of
from benchmarks.timing import duration, header, row
from tests.browser.conftest import chromium, chromium_path, dashboard_in, running_server

PAGES = ("Space", "Boundaries", "Rank", "Search", "Embedded", "Build", "Compare")
SECONDS_FOR_AN_ANSWER = 30
_DRAWN = """title => document.querySelector("h1")?.textContent.startsWith(title)
  && document.querySelector("[data-testid=stApp]").dataset.testScriptState === "notRunning"
"""


def open_page(page, title):
    start = time.perf_counter()
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    page.wait_for_function(_DRAWN, arg=title)
    return duration(time.perf_counter() - start)


def times(dashboard, file):
    page = dashboard.page
    dashboard.open("/data")
    start = time.perf_counter()

    def until(shown, seconds=SECONDS_FOR_AN_ANSWER):
        try:
            expect(shown.first).to_be_visible(timeout=seconds * 1000)
        except AssertionError:
            return f"over {duration(time.perf_counter() - start)}"
        return duration(time.perf_counter() - start)

    page.locator("input[type=file]").first.set_input_files(file)
    yield until(page.locator(".st-key-current-data").get_by_text(file.name))
    open_page(page, "Answer")
    yield until(page.locator(".st-key-provisional, .st-key-answer"))
    yield until(page.locator(".st-key-answer"))
    for title in PAGES:
        # So that no page is timed beside the last one's job.
        page.evaluate("document.querySelector('.st-key-stop button')?.click()")
        dashboard.settle()
        yield open_page(page, title)


def run(shapes=SHAPES):
    if chromium_path() is None:
        print("Chromium was not found, so nothing was timed.")
        return
    print("The first three times count from the upload. A first, untimed table warms the server.\n")
    header("Table", "Size", "Read", "First look", "Full answer", *PAGES)
    with (
        tempfile.TemporaryDirectory() as folder,
        running_server() as address,
        chromium() as browser,
    ):
        for place, shape in enumerate(["tiny", *shapes]):
            table, file = table_of(shape), Path(folder) / "upload.csv"
            table.to_csv(file, index=False)
            dashboard = dashboard_in(browser, address)
            taken = list(times(dashboard, file))
            dashboard.page.context.close()
            if place:
                row(shape, f"{len(table):,} × {table.shape[1] - 1:,}", *taken)


if __name__ == "__main__":
    run(sys.argv[1:] or SHAPES)
