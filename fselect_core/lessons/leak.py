"""Lesson 8: the wrong way to cross-validate."""

from fselect_core.evaluation import evaluate
from fselect_core.lessons.base import Lesson, Part, Scene, Setup, slider
from fselect_core.lessons.tools import HEIGHT, apart, share_axis
from fselect_core.loading.generated import pure_noise
from fselect_core.plots import style
from fselect_core.selection import RankSelector

KEPT = 100
WIDTHS = (100, 200, 500, 1000, 2000, 5000)


def wrong_way(width: int) -> Scene:
    frame = pure_noise(width)
    result = evaluate(RankSelector("f_test", KEPT, n_jobs=1), *apart(frame), leaky=True)
    leaky, honest, (low, high) = result.leaky_score or 0.0, result.score, result.interval
    figure = style.new_figure(HEIGHT, yaxis=share_axis("Cross-validated score"), showlegend=False)
    figure.add_bar(
        x=[
            f"<b>Wrong way: {leaky:.0%}</b><br>select on all rows,<br>then cross-validate",
            f"<b>Right way: {honest:.0%}</b><br>select again<br>inside each fold",
        ],
        y=[leaky, honest],
        width=0.5,
        marker_color=[style.PALETTE[4], style.ACCENT],
        hoverinfo="skip",
    )
    truth = {"annotation_text": "the truth", "annotation_position": "top"}
    figure.add_hline(result.chance_score, line={"dash": "dot", "color": style.INK}, **truth)
    reason = (
        "With nothing to choose between, the two ways agree."
        if width == KEPT
        else "The wrong way chose columns that happen to fit the very rows it then tests on."
    )
    text = (
        f"{len(frame)} rows, {width:,} columns of pure noise. Keep the {KEPT} with the best "
        f"F-test, and cross-validate kNN.\n\nThe wrong way claims **{leaky:.0%}**. The right way "
        f"gives **{honest:.0%}**, with a 95% interval of {low:.0%} to {high:.0%}.\n\n{reason}"
    )
    data = "noise" if width == WIDTHS[-1] else frame
    setup = Setup("Rank", data, settings={"scorer": "f_test", "n_features": KEPT, "learner": "knn"})
    facts = {"leaky": leaky, "honest": honest, "interval": (low, high)}
    return Scene([figure.update_xaxes(tickfont_size=16)], text, facts, setup)


LESSON = Lesson(
    "leak",
    "The wrong way",
    (
        Part(
            "noise",
            "Pure noise",
            "Can pure noise pass cross-validation?",
            "Choose from 5,000 noise columns on all rows, then cross-validate. What score?",
            slider("Noise columns to choose from", WIDTHS, KEPT),
            WIDTHS[-1],
            wrong_way,
            "Ambroise and McLachlan 2002; Hastie, Tibshirani and Friedman 2009, section 7.10.2.",
        ),
    ),
)
