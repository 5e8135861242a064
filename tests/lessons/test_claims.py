"""What each lesson tells a class, checked on what it computes."""

import re
from functools import cache

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.naive_bayes import GaussianNB

from fselect_core.lessons import LESSONS
from fselect_core.lessons.tools import apart, for_a_projector

EVERY_PART = [(name, part) for name, lesson in LESSONS.items() for part in lesson.parts]


@cache
def scene(lesson, part, value):
    return LESSONS[lesson].parts[part].scene(value)


def facts(lesson, part, value):
    return scene(lesson, part, value).facts


def over(lesson, part, fact):
    """One fact at every setting of the control."""
    options = LESSONS[lesson].parts[part].control.options
    return {value: facts(lesson, part, value)[fact] for value in options}


@pytest.fixture
def course(shared_data, monkeypatch):
    monkeypatch.setenv("FSELECT_COURSE", str(shared_data))


@pytest.mark.parametrize(("lesson", "name"), EVERY_PART)
def test_every_setting_draws_and_the_prediction_needs_a_move(lesson, name):
    part = LESSONS[lesson].parts[name]
    values = list(part.control.options)
    if part.control.kind == "picks":
        values = ["", "".join(values), part.control.default, part.reveal]
    assert part.reveal != part.control.default
    assert {part.reveal, part.control.default} <= set(values)
    scenes = [scene(lesson, name, value) for value in values[:: 1 + len(values) // 10]]
    assert len({each.text for each in scenes}) > len(scenes) / 2
    for each in scenes:
        assert all(figure.data for figure in each.figures)
        assert not re.search(r"\b(nan|inf|None)\b", each.text)


def test_a_projector_gets_a_larger_copy():
    figure = scene("points", "vowels", "formants").figures[0]
    before = figure.to_json()
    assert for_a_projector(figure).layout.xaxis.tickfont.size > figure.layout.xaxis.tickfont.size
    assert figure.to_json() == before


def test_two_formants_tell_vowels_apart_and_pitch_does_not():
    scores = over("points", "vowels", "score")
    assert scores["formants"] > 0.7 and scores["pitch"] < 0.45 and scores["neither"] < 0.35


def test_three_words_part_the_presidents_and_name_the_unknown_passages():
    for words in ("the-to-of", "been-of-which"):
        found = facts("points", "authors", words)
        assert (found["mistakes"], found["right"]) == (0, 10)
    assert facts("points", "authors", "a-in-on")["mistakes"] > 5


def test_the_disputed_papers_fall_to_madison(course):
    for words in ("to-upon-would", "as-our-upon"):
        found = facts("points", "federalist", words)
        assert (found["mistakes"], found["verdicts"]) == (0, {"Madison": 12})
    assert facts("points", "federalist", "the-of-and")["mistakes"] > 10


def test_only_curved_boundaries_follow_the_moons():
    scores = over("learners", "shapes", "score")
    assert max(scores["logistic"], scores["svm"]) < 0.88
    assert min(scores[name] for name in ("knn", "forest", "rbf_svm", "neural_net")) > 0.93


def test_a_forest_samples_columns_at_each_split():
    forest = facts("learners", "shapes", "forest")["model"]
    assert forest.limits(2)[0] == 1
    assert all({0, 1} <= set(tree.feature) for tree in forest.trees_)


def test_a_larger_k_is_smoother():
    lengths, fits = over("learners", "k", "length"), over("learners", "k", "training")
    assert lengths[1] > lengths[5] > lengths[25] and lengths[101] < lengths[1] / 2
    assert fits[1] == pytest.approx(1) and fits[25] < 0.9


def test_naive_bayes_is_linear_only_for_yes_no_or_shared_variances():
    bends = over("learners", "bayes", "bend")
    assert max(bends["shared"], bends["yes_no"]) < 1e-8 and bends["own"] > 0.05
    variances = GaussianNB().fit(*apart(scene("learners", "bayes", "shared").setup.data)).var_
    assert variances[0] == pytest.approx(variances[1], rel=1e-4)


def test_far_rows_turn_only_the_generative_line():
    turns = facts("learners", "lines", 12)
    assert turns["lda"] > 25 and turns["logistic"] < 4


def test_centring_changes_nothing_and_whitening_most():
    scores = over("scale", "scaling", "score")
    assert scores["none"] == scores["centre"] < 0.6
    assert 0.7 < scores["standardise"] < scores["whiten"] - 0.1


def test_weighting_beats_dropping_and_keeping_all():
    scores = over("scale", "weights", "score")
    assert scores["alike"] < scores["drop"] < scores["weigh"] - 0.03


def test_marking_gaps_helps_only_when_they_are_the_signal():
    random, signal = (facts("scale", "gaps", why) for why in ("random", "signal"))
    assert random["marked"] == pytest.approx(random["filled"], abs=0.03)
    assert signal["marked"] > signal["filled"] + 0.15


def test_distances_grow_while_their_range_stays():
    means = list(over("curse", "distances", "mean").values())
    assert means == pytest.approx([1.27, 2.88, 4.07, 9.12, 12.91, 28.87, 40.82], abs=0.02)
    assert list(over("curse", "distances", "range").values()) == pytest.approx([1.8] * 7, abs=0.35)


def test_a_sample_covers_what_the_occupancy_formula_says():
    for dimensions, share in over("curse", "coverage", "share").items():
        assert share == pytest.approx(1 - (1 - 0.1**dimensions) ** 1000, rel=0.04)


def test_a_plane_fits_any_labelling_of_one_more_point_than_dimensions():
    assert set(over("curse", "plane", "fitted").values()) == {1}
    assert list(over("curse", "plane", "new").values()) == pytest.approx([0.5] * 5, abs=0.05)


def test_knn_suffers_most_from_noise_columns():
    losses = dict(facts("curse", "noise", 100)["losses"])
    assert losses.pop("knn") > max(losses.values()) + 0.1


def test_each_one_column_score_has_its_blind_spot():
    scores = over("scores", "judges", "scores")
    assert scores["variance"].idxmax() == "useless"
    assert facts("scores", "judges", "variance")["ranges"].idxmax() == "rarely useful"
    assert scores["f_test"].idxmax() == "monotone" and scores["f_test"]["U-shaped"] < 3.8
    for name in ("mutual_information", "learner"):
        order = list(scores[name].sort_values(ascending=False).index)
        assert order == ["U-shaped", "monotone", "rarely useful", "useless"]


def test_copies_crowd_a_ranking_but_not_mrmr():
    without, copied = facts("scores", "copies", 0), facts("scores", "copies", 3)
    assert copied["mutual_information"] < without["mutual_information"] - 0.05
    assert copied["mrmr"] == pytest.approx(without["mrmr"], abs=0.02)


def test_useless_alone_and_useful_together():
    scores = over("scores", "together", "score")
    assert max(scores["x"], scores["y"]) < 0.6 and scores["xy"] > 0.95


def test_searches_trade_cost_for_score():
    scores = list(over("search", "methods", "score").values())
    assert (np.diff(scores) > 0.04).all()
    assert list(over("search", "methods", "cost").values()) == [6, 6 + 5 + 4, 1 + 6 + 5 + 4, 41]
    assert facts("search", "methods", "exhaustive")["wide"] > 10**9


def test_a_student_can_beat_all_but_exhaustive_search():
    best = LESSONS["search"].parts["hand"].reveal
    assert best == facts("search", "methods", "exhaustive")["subset"]
    assert facts("search", "hand", best)["beaten"] == ["Top 3", "Forward", "Backward"]


def test_strong_weak_and_irrelevant():
    roles = over("relevance", "roles", "roles")
    assert list(roles["corral"]) == ["strong"] * 4 + ["irrelevant", "weak"]
    assert list(roles["copy"][["A0", "Copy of A0", "A1"]]) == ["weak", "weak", "strong"]
    strong = roles["parity"].index[roles["parity"] == "strong"]
    assert list(strong) == [f"bit {n}" for n in (2, 3, 4, 6, 8)]
    assert facts("relevance", "roles", "parity")["bits"].max() < 1e-9


def test_only_the_wrapper_drops_the_decoy():
    kept = over("relevance", "families", "kept")
    assert kept["filter"][0] == "Decoy" and "Decoy" in kept["embedded"]
    assert sorted(kept["wrapper"]) == ["A0", "A1", "B0", "B1"]


def test_forward_search_cannot_find_parity():
    forward, backward = (facts("relevance", "parity", way) for way in ("forward", "backward"))
    assert forward["found"] < 5 and forward["score"] < 0.55
    assert backward == pytest.approx({"found": 5, "score": 1})


def test_cross_validation_varies_more_on_few_rows():
    spans = over("relevance", "wobble", "span")
    assert spans[50] > 2 * spans[500] > 0.02
    assert min(over("relevance", "wobble", "winners").values()) > 1


def test_selecting_on_all_rows_scores_noise_near_perfect():
    leaky = over("leak", "noise", "leaky")
    assert leaky[5000] > 0.95 and leaky[100] == facts("leak", "noise", 100)["honest"]
    assert all(low < 0.5 < high for low, high in over("leak", "noise", "interval").values())


def test_fifty_words_do_nearly_as_well_as_thousands():
    found = facts("words", "speeches", 50)
    assert found["width"] > 3000 and found["score"] > max(found["all"] - 0.04, 0.8)
    scores = over("words", "speeches-score", "score")
    assert scores["information_gain"] > scores["dfreq"] + 0.04 > scores["rand"] + 0.1


def test_fifty_words_beat_thousands_on_reuters(course):
    found = facts("words", "reuters", 50)
    assert found["score"] > max(found["all"], 0.9) and found["top"][0] == "wheat"
    scores = over("words", "reuters-score", "score")
    assert scores["bns"] > scores["dfreq"] + 0.2


def test_id3_grows_a_large_tree_for_xor_until_the_feature_is_built():
    assert facts("building", "xor", "raw") == {"leaves": 16, "true": 4}
    assert facts("building", "xor", "built")["leaves"] == 2


def test_a_phrase_says_what_its_words_cannot():
    words, phrases = (facts("building", "phrase", way) for way in ("words", "phrases"))
    assert words["score"] < 0.6 and phrases["score"] == 1
    assert phrases["weights"]["not bad"] > 1 and phrases["weights"]["not good"] < -1


def test_squares_let_a_line_part_rings():
    raw, built = (facts("building", "square", way) for way in ("raw", "built"))
    assert raw["score"] < 0.6 and built["score"] > 0.95 and "²" in built["built"][0]


def test_turning_the_axis_finds_pcas_which_mixes_both_columns():
    shares = {angle: facts("projecting", "turn", angle)["share"] for angle in (0, 30, 35, 40, 90)}
    found = scene("projecting", "turn", LESSONS["projecting"].parts["turn"].reveal)
    pca = PCA(1).fit(apart(found.setup.data)[0])
    assert max(shares.values()) == found.facts["share"] and "You have found" in found.text
    assert found.facts["share"] == pytest.approx(pca.explained_variance_ratio_[0], abs=0.002)
    assert np.abs(pca.components_).min() > 0.5


def test_only_isomap_unrolls_the_roll():
    follows = over("projecting", "roll", "follows")
    assert max(follows["columns"], follows["pca"]) < 0.6 and follows["isomap"] > 0.99


def test_the_widest_axis_can_be_the_wrong_one():
    pca, column = (facts("projecting", "wrong", way) for way in ("pca", "select"))
    assert pca["share"] > 0.8 and pca["score"] < 0.6
    assert column["share"] < 0.2 and column["score"] > 0.95
