"""What surrounds every page: the navigation, the sidebar, and the server's start and end."""

import asyncio
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from fselect_core.cli.dashboard import CLASSROOM_VARIABLE, network_addresses
from pages.parts import charts, job_view, jobs, links, state, text, visitors, warming

NAME = "Feature Selection Lab"
ICON = Path(__file__).with_name("icon.svg")
SIDEBAR_PIXELS = 240
# A page waits this long for a busy job each time that it wants Python's lock back; 5 ms is usual.
THREAD_SWITCH_SECONDS = 0.001
# Streamlit's own margins would take a sixth of a 1,280-pixel projector, and its toolbar would cover
# the top of the page. A name is kept in one piece, so that a list of names with spaces can be read.
STYLE = """<style>
.stMainBlockContainer { padding: 2.5rem 2.5rem 4rem }
.stAppHeader { height: 2.5rem; min-height: 2.5rem }
:is(p, h4, h5) > code {
  display: inline-block; max-width: 100%; line-height: 1.2;
  background: rgb(128 128 128 / 10%) !important;
}
</style>"""


class Entry(NamedTuple):
    section: str
    title: str
    file: str


def show(entries: Sequence[Entry], home: str) -> None:
    st.set_page_config(NAME, str(ICON), layout="wide", initial_sidebar_state=SIDEBAR_PIXELS)
    st.logo(str(ICON))
    st.html(STYLE)
    charts.add_tools()
    pages = {entry.title: st.Page(entry.file, title=entry.title) for entry in entries}
    # A default page has no address of its own, so the root only forwards to the home page.
    root = st.Page(
        lambda: st.switch_page(pages[home]), title=NAME, default=True, visibility="hidden"
    )
    sections = {"": [root]}
    for entry in entries:
        sections.setdefault(entry.section, []).append(pages[entry.title])
    page = st.navigation(sections, expanded=True)
    visitors.arrive()
    with jobs.PAGES.drawing(jobs.visitor()), links.followed(page.url_path):
        with text.input_errors_shown(), job_view.pending_shown():
            page.run()
        # After the page, which may have changed the data or the subset.
        with st.sidebar:
            _show_current()
    if CLASSROOM_VARIABLE in os.environ:
        warming.start()


def _show_current() -> None:
    data, subset = state.dataset(), state.subset()
    rows, columns = data.X.shape
    with st.container(key="current-data", gap="xxsmall"):
        st.markdown(f"**Data:** {text.plain(data.name)}")
        st.caption(
            f"{text.count(rows, 'row')}, {text.count(columns, 'column')}. "
            f"{data.task.capitalize()} of {text.code(data.target)}."
        )
    with st.container(key="current-subset", gap="xxsmall"):
        if subset is None:
            st.markdown("**Subset:** none yet")
        else:
            st.markdown(f"**Subset:** {text.count(len(subset.columns), 'column')}")
            st.markdown(text.codes(subset.columns))
            st.caption(f"From: {text.plain(subset.origin)}")


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    port = st.get_option("server.port")
    address = f"http://127.0.0.1:{port}"
    print(f"{NAME} is at {address}  (Ctrl+C ends it)", flush=True)
    if st.get_option("server.address") == "0.0.0.0":
        for host in network_addresses():
            print(f"Anyone on this network can open http://{host}:{port}", flush=True)
    if not st.get_option("server.headless"):  # an `App` does not open the browser by itself
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    seeing_off = asyncio.create_task(visitors.see_off())
    yield
    seeing_off.cancel()
    jobs.stop_all()
