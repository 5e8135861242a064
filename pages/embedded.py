"""The Embedded page: methods that choose while they fit, and each column's relevance."""

import streamlit as st

from pages.parts import embedded, relevance

st.title("Embedded", anchor=False)
# Only the open tab runs, so that one progress bar at most is on the page.
choosing, judging = st.tabs(
    ["Select while fitting", "Relevance"], key="embedded-tab", on_change="rerun"
)
if judging.open:
    with judging:
        relevance.show()
else:
    with choosing:
        embedded.show()
