import pytest
from playwright.sync_api import expect

from fselect_core.lessons import LESSONS

PICTURE = ".st-key-lesson-figure-0 .js-plotly-plot"
PROJECTOR = {"width": 1280, "height": 800}


def overflow(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollHeight - main.clientHeight")


def test_next_walks_through_every_lesson_on_one_screen(dashboard, page):
    page.set_viewport_size(PROJECTOR)
    dashboard.open("/lessons")
    for number, lesson in enumerate(LESSONS.values()):
        if number:
            page.locator(".st-key-next-lesson button").click()
        expect(page.get_by_role("heading", level=3)).to_have_text(lesson.every_part[0].question)
        page.wait_for_function(f"document.querySelector('{PICTURE}')?.data?.length")
        assert overflow(page) == 0, lesson.name
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    dashboard.press("Previous")
    assert "lesson=building" in page.url


def test_a_presented_lesson_survives_a_reload(dashboard, page):
    page.set_viewport_size(PROJECTOR)
    dashboard.open("/lessons?lesson=leak")
    words = page.locator(".st-key-lesson-text p").first
    size = "p => parseFloat(getComputedStyle(p).fontSize)"
    usual = words.evaluate(size)
    dashboard.press("Find out")
    page.get_by_text("Present", exact=True).click()
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    dashboard.settle()
    dashboard.open(page.url)
    expect(page.get_by_role("heading", level=1)).to_have_text("8. The wrong way")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(words).to_contain_text("5,000 columns")
    assert words.evaluate(size) > 1.3 * usual and overflow(page) == 0
    assert dashboard.traces("lesson-figure-0")[0]["y"][0] > 0.95


def test_a_set_up_opens_in_its_page_but_not_over_an_upload_unasked(dashboard, page, tmp_path):
    (file := tmp_path / "mine.csv").write_text("x,kind\n1.5,a\n2.5,b\n3.1,a\n4.2,b\n")
    dashboard.open("/data")
    dashboard.upload(file)
    dashboard.go_to("Lessons")
    dashboard.choose("Lesson", "6. Selection as search")
    dashboard.press("Find out")
    expect(page.locator(".st-key-lesson-text")).to_contain_text("ends on ADE")
    page.get_by_role("button", name="Open in Search").click()
    expect(page.locator(".st-key-current-data")).to_contain_text("mine.csv")
    dashboard.press("Replace it")
    expect(page.get_by_role("heading", level=1)).to_have_text("Search")
    expect(page.locator(".st-key-current-subset code")).to_have_count(3)
    chosen = page.locator(".st-key-current-subset code").all_inner_texts()
    assert sorted(name.strip() for name in chosen) == ["A", "D", "E"]
    expect(page.locator(".st-key-link-problems")).to_have_count(0)


@pytest.mark.parametrize(
    ("link", "widgets"),
    [
        ("points-vowels=pitch", {"Up": "pitch (Hz)"}),
        ("lesson=words&words-speeches=50", {"Rank by": "Information gain"}),
    ],
)
def test_a_set_up_sets_the_pages_own_menus(dashboard, page, link, widgets):
    page.goto(f"/lessons?{link}")
    page.locator(".st-key-open-setup button").click()
    for label, value in widgets.items():
        expect(dashboard.widget(label).get_by_role("combobox")).to_have_value(value)


def test_a_bad_course_file_leaves_the_data_and_the_other_parts(visit, start_server, tmp_path):
    (tmp_path / "federalist.csv").write_bytes(b"")
    with start_server(environment={"FSELECT_COURSE": str(tmp_path)}) as address:
        dashboard = visit(address)
        page = dashboard.page
        dashboard.open("/lessons?points-part=federalist")
        expect(page.get_by_test_id("stAlert")).to_contain_text("empty")
        page.get_by_text("Vowels in 2D").click()
        assert len(dashboard.traces("lesson-figure-0")) == 10
        dashboard.go_to("Data")
        dashboard.choose("Or try an example", "federalist.csv")
        expect(page.get_by_text("Could not read")).to_be_visible()
        expect(page.locator(".st-key-current-data")).to_contain_text("Wine")
