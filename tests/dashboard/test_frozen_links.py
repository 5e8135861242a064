"""Links that people may have saved. Add to these, but never change one: fix the product instead.

The server writes the address from what its widgets hold, so a link that comes back whole was used.
"""

import sys
from urllib.parse import parse_qs

import pytest

from benchmarks._visitor import Visitor, server

VERSION_1 = [
    "/answer?v=1&example=iris&answer-max-features=2&answer-exclude=petal+width+(cm)"
    "&answer-scoring=accuracy&answer-tab=Stability",
    "/data?v=1&example=customers&target=contract&drop=age&drop=region&classes=monthly"
    "&classes=two+years&kind.support+calls=category&order.paperless=no&order.paperless=yes"
    "&prepare-discretise=equal_width&prepare-bins=3&prepare-log=true&data-tab=Columns&column=age",
    "/space?v=1&example=wine&space-picture=3D&space-3d-Across=ash&space-log=ash"
    "&subset=alcohol&subset=hue&subset=proline&subset=flavanoids",
    "/space?v=1&example=iris&space-picture=Projections&space-projection=lda",
    "/boundaries?v=1&boundaries-source=Generate&boundaries-concept=xor&boundaries-rows=50"
    "&boundaries-learners-classification-2d=knn&boundaries-knn-n-neighbors=1",
    "/rank?v=1&example=diabetes&rank-scorer=pearson&rank-cut=count&rank-count=3&rank-others=",
    "/search?v=1&example=wine&search-learner=naive_bayes&search-search=stepwise&search-size=3"
    "&search-keep=ash&search-folds=4&search-penalty=0.001&search-step=2",
    "/embedded?v=1&example=iris&embedded-method=Lasso",
    "/build?v=1&example=iris&build-most=2&build-families=arithmetic",
    "/compare?v=1&example=iris&compare-learner=lda&compare-size=2&compare-aside=true",
    "/lessons?v=1&example=wine&lesson=curse&present=true",
]


@pytest.fixture(scope="module")
def address():
    with server([sys.executable, "-m", "streamlit", "run", "app.py"]) as (address, _):
        yield address


def opened(address, link):
    with Visitor(address) as visitor:
        return visitor.open(link).finish()


def asked(query):
    return parse_qs(query.rpartition("?")[2], keep_blank_values=True)


@pytest.mark.parametrize("link", VERSION_1, ids=lambda link: link.partition("?")[0])
def test_a_saved_link_opens_whole(address, link):
    visitor = opened(address, link)
    assert "could not be opened" not in visitor.text()
    assert visitor.errors() == []
    assert asked(link).items() <= asked(visitor.query).items()


def test_every_page_has_a_saved_link(address):
    pages = set(opened(address, "/compare").pages) - {""}
    assert pages == {link[1:].partition("?")[0] for link in VERSION_1}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("v=2&example=iris", "newer release"),
        ("example=iris&subset=" + "x" * 7000, "longer than"),
        ("example=../../app.py", "no example"),
        ("example=course:../app.py", "no example"),
        ("target=absent", "target"),
        ("task=guess", "do not fit"),
        ("kind.ash=__import__('os')", "do not fit"),
        ("prepare-bins=1000000000", "“bins” cannot be"),
        ("prepare-couples-columns=true", "cannot be"),
        ("subset=ash&subset=absent", "“absent”"),
        ("compare-size=0", "cannot be"),
        ("compare-size=1&compare-size=2", "cannot be"),
        ("compare-aside=yes", "cannot be"),
        ("compare=true", "no setting"),
        ("workspace=1", "no setting"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_link_falls_back_and_says_why(address, query, message):
    visitor = opened(address, f"/compare?{query}")
    assert message in visitor.text()
    assert (visitor.query, visitor.errors()) == ("v=1&example=wine", [])


def test_a_link_does_not_start_a_long_search(address):
    link = "/search?search-resampling=repeated&search-folds=100&search-repeats-repeated=500"
    with Visitor(address) as visitor:
        assert "Press **Run search**" in visitor.open(link).text()


def test_a_later_visitor_gets_the_boundaries_and_scores_without_waiting(address):
    link = "/boundaries?v=1&example=iris&boundaries-learners-classification-2d=forest"
    first = opened(address, link)
    with Visitor(address) as later:
        assert not later.open(link).polled
    assert "Held out] **" in later.text()
    assert later.text() == first.text()
    assert later.all("plotly_chart")[0].spec == first.all("plotly_chart")[0].spec


def test_visitors_share_a_search_but_not_their_place_in_it(address):
    link = "/search?v=1&example=iris&search-size=3"
    with Visitor(address) as first:
        usual = asked(first.open(link).finish().query)["search-step"]
        assert asked(opened(address, link + "&search-step=2").query)["search-step"] == ["2"]
        assert asked(opened(address, link).query)["search-step"] == usual == ["3"]
