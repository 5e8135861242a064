"""The dashboard's navigation. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.parts import shell

# Section, title and file of each page, in the sidebar's order.
PAGES = [
    shell.Entry("", "Answer", "pages/answer.py"),
    shell.Entry("", "Data", "pages/data.py"),
    shell.Entry("Explore", "Space", "pages/space.py"),
    shell.Entry("Explore", "Boundaries", "pages/boundaries.py"),
    shell.Entry("Methods", "Rank", "pages/rank.py"),
    shell.Entry("Methods", "Search", "pages/search.py"),
    shell.Entry("Methods", "Embedded", "pages/embedded.py"),
    shell.Entry("Methods", "Build", "pages/build.py"),
    shell.Entry("Methods", "Compare", "pages/compare.py"),
    shell.Entry("Learn", "Lessons", "pages/lessons.py"),
]


def main() -> None:
    shell.show(PAGES, home="Answer")


# As an `App`, a link straight to a page goes through `main` even on the server's first request.
app = st.App(main, lifespan=shell.lifespan)
