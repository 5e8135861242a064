"""Several visitors on one server, and what leaves it."""

import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from fselect_core.lessons import LESSONS

# Exhaustive, with a learner that is refitted for every subset: it outlasts any test.
LONG_SEARCH = "/search?v=1&example=wine&search-learner=forest&search-search=exhaustive"


def progress(visitor):
    return visitor.page.get_by_test_id("stProgress")


def test_no_request_leaves_the_server_on_any_page(dashboard, server):
    page, addresses = dashboard.page, []
    page.context.on("request", lambda request: addresses.append(request.url))
    page.on("websocket", lambda socket: addresses.append(socket.url.replace("ws:", "http:", 1)))
    dashboard.open("/")
    navigation = page.get_by_test_id("stSidebarNav").get_by_role("link")
    titles = [title.strip() for title in navigation.all_inner_texts()]
    assert {"Answer", "Data", "Lessons"} <= set(titles)
    for title in titles:
        dashboard.go_to(title)
        expect(progress(dashboard)).to_have_count(0)
        expect(page.locator(".st-key-link-problems")).to_have_count(0)
    dashboard.go_to("Lessons")
    for lesson in list(LESSONS)[1:]:
        page.locator(".st-key-next-lesson button").click()
        expect(page).to_have_url(re.compile(f"lesson={lesson}"))
        expect(page.locator(".js-plotly-plot .main-svg").first).to_be_visible()
    dashboard.settle()
    assert any("stream" in address for address in addresses)
    assert [url for url in addresses if not url.startswith((server, "blob:", "data:"))] == []


def test_heavy_work_queues_and_an_upload_stays_with_its_visitor(visit, server, tmp_path):
    teacher, student = visit(server), visit(server)
    chance = np.random.default_rng(0)
    table = pd.DataFrame(chance.normal(size=(200, 10))).add_prefix("secret")
    table.assign(label=chance.choice(["a", "b"], 200)).to_csv(tmp_path / "secret.csv", index=False)
    student.open("/data")
    student.upload(tmp_path / "secret.csv")
    student.go_to("Search")
    student.choose("Learner", "Random forest")
    student.choose("Search", "Exhaustive")
    teacher.open(LONG_SEARCH)
    for visitor in (teacher, student):
        visitor.page.get_by_role("button", name="Run search").click()
    for visitor in (student, teacher):  # they take turns
        expect(progress(visitor)).to_contain_text("number 1 in the queue")
    assert "secret" not in teacher.page.content() + teacher.page.url + student.page.url
    teacher.press("Stop")
    expect(progress(teacher)).to_have_count(0)
    expect(progress(student)).not_to_contain_text("queue")
    student.press("Stop")
    expect(progress(student)).to_have_count(0)
