import random
from urllib.parse import parse_qs, urlencode

import pytest

from fselect_core import InputError
from pages.parts.link_format import MOST_CHARACTERS, Link, number, read, write
from pages.parts.link_widgets import name_of

DATA, POOL = "f5d3c4ac52ef2fac", "af0d17a9"


def through_an_address(link):
    return read(parse_qs(urlencode(write(link), doseq=True), keep_blank_values=True))


def test_any_column_name_survives_the_address():
    chance = random.Random(0)
    for _ in range(50):
        names = [f"{n}{''.join(chance.choices('a ,.&=+%#/?é日-_', k=6))}" for n in range(4)]
        roles = {
            "target": names[0],
            "drop": names[1:3],
            "test_value": names[1],
            "kinds": {names[1]: "category", names[2]: names},
        }
        link = Link("course:a b.csv", roles, {"max_levels": "4"}, names, {"search-keep": names})
        assert through_an_address(link) == link


def test_an_empty_subset_is_not_the_same_as_none():
    assert through_an_address(Link(subset=[])).subset == []
    assert through_an_address(Link()).subset is None


def test_a_subset_too_long_for_a_link_is_left_out_and_said_to_be():
    link = through_an_address(Link("wine", subset=[f"gene{n}" for n in range(2000)]))
    assert link == Link("wine", without=["subset"])


@pytest.mark.parametrize("query", [{"v": ["2"]}, {"v": [""]}, {"a": ["b" * MOST_CHARACTERS]}])
def test_other_versions_and_oversized_links_are_refused(query):
    with pytest.raises(InputError):
        read(query)


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "1e16", "2.5", "1+1", "1_0", "٣", "0"])
def test_only_plain_numbers_in_range_are_read(text):
    with pytest.raises(ValueError, match=r".*"):
        number(text, whole=True, least=1)


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("search-max_features", "search-max-features"),
        (f"rank-scorer-{DATA}-classification", "rank-scorer"),
        (f"space-2d-Up-{POOL}-{DATA}", "space-2d-Up"),
        (f"space-log-{POOL}-False-{DATA}", "space-log"),
        (f"boundaries-moved-11-('a', 'b')-{DATA}", "boundaries-moved"),
        (f"column-{DATA}{DATA}", "column"),
        ("search-step-of-12", "search-step"),
        ("answer-tab-7", "answer-tab"),
    ],
)
def test_names_lose_what_only_resets_a_widget(key, name):
    assert name_of(key) == name
