"""A real server and a real Chromium.

`page` is a fresh visitor whose relative addresses go to the server: `page.goto("/data")`.
`dashboard` wraps that page with the few moves that Streamlit's widgets need.
"""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect, sync_playwright

from benchmarks import _visitor

PATIENCE_SECONDS = 90
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET_BROWSER = ["--disable-quic", "--disable-background-networking", "--enable-unsafe-swiftshader"]

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def pytest_collection_modifyitems(items):
    """While Streamlit swaps an element, a busy browser can show it twice or not at all."""
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.flaky(reruns=1))


@contextmanager
def running_server(command=_visitor.ALONE, folder=_visitor.ROOT, environment=None):
    """Yield the address of a dashboard started on a free loopback port."""
    with _visitor.server(command, folder, **environment or {}) as (address, _):
        yield address


def chromium_path():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSER_NAMES)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=QUIET_BROWSER)


def dashboard_in(browser, address, **options):
    context = browser.new_context(
        base_url=address, viewport={"width": 1280, "height": 900}, **options
    )
    context.set_default_timeout(PATIENCE_SECONDS * 1000)
    return Dashboard(context.new_page())


class Dashboard:
    def __init__(self, page):
        self.page = page

    def open(self, address="/"):
        self.page.goto(address)
        expect(self.page.get_by_role("heading", level=1)).to_be_visible()
        self.settle()

    def settle(self):
        """Wait for the script to finish. A widget takes a moment to start it."""
        self.page.wait_for_timeout(300)
        app = self.page.get_by_test_id("stApp")
        expect(app).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.get_by_test_id("stException")).to_have_count(0, timeout=1000)

    def go_to(self, title):
        """Switch page as a visitor does, keeping the session."""
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(title)
        self.settle()

    def upload(self, path):
        self.page.locator("input[type=file]").first.set_input_files(path)
        self.page.wait_for_timeout(500)
        self.settle()

    def choose(self, label, option):
        """Pick an option of the selectbox or multiselect with this label."""
        box = self.widget(label).get_by_role("combobox")
        wanted = self.page.get_by_role("option", name=option, exact=True)
        for attempts_left in (3, 2, 1, 0):  # the list closes if the page shifts under it
            box.click()
            box.fill(option)
            try:
                wanted.click(timeout=5000)
                break
            except BrowserTimeout:
                if not attempts_left:
                    raise
                box.blur()
        box.blur()  # closes a multiselect's list; Escape would clear a box that may be empty
        self.settle()

    def widget(self, label):
        caption = self.page.get_by_test_id("stWidgetLabel").get_by_text(label, exact=True)
        return self.page.get_by_test_id("stElementContainer").filter(has=caption)

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()
        self.settle()

    def traces(self, key):
        """The data of the chart that `charts.show` drew under this key."""
        chart = self.page.locator(f".st-key-{key} .js-plotly-plot")
        expect(chart.locator(".main-svg").first).to_be_visible()
        return chart.evaluate("chart => chart.data")


@pytest.fixture(scope="session")
def browser():
    if chromium_path() is None:
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("Chromium is not on PATH; install it, or set CHROMIUM to its location")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def start_server(browser):
    """For tests that need a server of their own: `with start_server() as address`."""
    return running_server


@pytest.fixture(scope="session")
def server(start_server):
    with start_server() as address:
        yield address


@pytest.fixture
def visit(browser):
    """`visit(address)` gives a new visitor's `Dashboard`. No request may leave that server."""
    contexts, strays = [], []

    def new_visitor(address, **options):
        def refuse(route):
            strays.append(route.request.url)
            route.abort()

        visitor = dashboard_in(browser, address, **options)
        visitor.page.context.route(lambda url: not url.startswith(address), refuse)
        contexts.append(visitor.page.context)
        return visitor

    yield new_visitor
    for context in contexts:
        context.close()
    assert strays == []


@pytest.fixture
def dashboard(visit, server):
    return visit(server)


@pytest.fixture
def page(dashboard):
    return dashboard.page
