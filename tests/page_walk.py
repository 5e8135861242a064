"""A visitor without a browser, who opens every view of a page and presses every button once."""

import re
from functools import partial
from unittest.mock import patch

from streamlit.runtime.pages_manager import PagesManager
from streamlit.runtime.state.common import TESTING_KEY
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.util import patch_config_options

PATIENCE_SECONDS = 120
NOT_A_NUMBER = re.compile(r"(?<![\w`])(?:nan|inf)(?![\w`])")
NOT_PRESSED = {"Stop", "Discard this file", "Back to the defaults", "Replay"}
LEAVE_THE_TABLE = {"boundaries-source", "build-source"}


class Visitor:
    """`faults` says where each traceback, broken job or score that is no number first showed."""

    def __init__(self, app):
        self.page = AppTest.from_file(app, default_timeout=PATIENCE_SECONDS)
        self.faults, self.tabs, self.where = {}, {}, "the first page"
        self.draw()

    def draw(self):
        """AppTest knows no `st.App`, and would run a file in pages/ without the navigation."""
        with (
            patch("streamlit.App", lambda main, **_: main()),
            patch.object(PagesManager, "is_pages_directory_enabled", False),
            patch_config_options({"client.showErrorDetails": "full"}),
        ):
            self.page.run()
        self.inspect()

    @property
    def workspace(self):
        return self.page.session_state["workspace"]

    def open(self, file):
        self.tabs, self.where = {}, file
        self.page.switch_page(file)
        self.settle()

    def upload(self, content):
        self.open("pages/data.py")
        self.page.file_uploader[0].set_value(("odd.csv", content, "text/csv"))
        self.settle()

    def explore(self, file):
        """Returns the names of the steps that were taken."""
        self.open(file)
        taken = set()
        while step := next((step for step in self.steps() if step[0] not in taken), None):
            name, take = step
            taken.add(name)
            self.where = f"{file}, {name}"
            take()
            self.settle()
        return taken

    def steps(self):
        """Innermost first, so that each view is used up before the next is opened."""
        for button in self.page.main.button:
            if not button.disabled and button.label not in NOT_PRESSED:
                # Space has a button for each of its best views, which all do the same.
                yield "a view" if button.label.startswith("**") else button.label, button.click
        for control in reversed(list(self.page.segmented_control)):
            if control.key not in LEAVE_THE_TABLE:
                for option in control.options[1:]:
                    yield f"{control.label}: {option}", partial(self.choose, control, option)
        for group in self.page.get("tab_container"):
            for tab in list(group.children.values())[1:] if group.key else ():
                yield tab.label, partial(self.tabs.update, {group.key: tab.label})

    def choose(self, control, label):
        """By its label, as a browser does. AppTest would want the value behind the label."""
        self.page.session_state[TESTING_KEY][control.id] = str
        control.set_value(label)

    def settle(self):
        """Draw the page until a drawing begins and ends with the same jobs, all of them over."""
        while True:
            for key, label in self.tabs.items():  # AppTest forgets them at each run
                self.page.session_state[key] = label
            ended = {job for job in self.workspace.jobs.values() if not job.running}
            self.draw()
            if not (unseen := set(self.workspace.jobs.values()) - ended):
                return
            for job in unseen:
                job.wait(PATIENCE_SECONDS)
                assert not job.running, f"A job hangs at {self.where}"

    def inspect(self):
        page = self.page
        found = ["\n".join([each.message, *each.stack_trace]) for each in page.exception]
        errors = [str(job.error) for job in self.workspace.jobs.values()]
        found += [error for error in errors if "unexpectedly" in error]
        words = [*page.metric, *page.markdown, *page.caption, *page.subheader, *page.error]
        found += [each.value for each in words if NOT_A_NUMBER.search(each.value)]
        for fault in found:
            self.faults.setdefault(fault, self.where)
