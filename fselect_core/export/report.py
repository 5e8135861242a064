"""An answer as HTML: one file that opens offline, or a summary for a notebook."""

from typing import Any

import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from fselect_core.evaluation import Answer
from fselect_core.export.methods_text import methods_paragraph
from fselect_core.export.templating import TEMPLATES
from fselect_core.loading import Dataset
from fselect_core.plots import answer as plots
from fselect_core.plots import style

_REPORT_ROWS, _NOTEBOOK_ROWS, _MOST_PLOTTED = 40, 12, 9


def to_html(answer: Answer, data: Dataset | None = None) -> str:
    """The full report. Its plots hold values of the selected columns and the target."""
    figures = {"mistakes": plots.mistakes_plot(answer), "folds": plots.stability_plot(answer)}
    if len(answer.curve):
        figures["curve"] = plots.curve_plot(answer)
    return TEMPLATES.get_template("report.html").render(
        **_summary(answer, _REPORT_ROWS),
        file=data.name if data else None,
        methods=methods_paragraph(answer),
        plotly=Markup(get_plotlyjs()),
        figures={name: _embedded(figure, name) for name, figure in figures.items()},
        small=[
            _embedded(plots.column_plot(answer, name), f"column-{at}")
            for at, name in enumerate(answer.selected[:_MOST_PLOTTED])
        ],
        captions=plots.captions(answer),
    )


def notebook_html(answer: Answer) -> str:
    """Without scripts, so that it shows in an untrusted or a published notebook too."""
    return TEMPLATES.get_template("notebook.html").render(_summary(answer, _NOTEBOOK_ROWS))


def _summary(answer: Answer, rows: int) -> dict[str, Any]:
    shown = answer.columns.head(max(rows, min(len(answer.selected), 10 * rows)))
    return {
        "answer": answer,
        "sentences": answer.sentences(),
        "columns": shown.reset_index().to_dict("records"),
        "more": len(answer.columns) - len(shown),
        "loss_text": plots.loss_text,
    }


def _embedded(figure: go.Figure, name: str) -> Markup:
    """Plotly's JSON escapes `<`, and the figures have escaped their own labels."""
    figure.update_layout(template="plotly_white", font_family="system-ui, sans-serif")
    config = style.TOOLBAR | {"displayModeBar": False}
    options = {"include_plotlyjs": False, "full_html": False, "div_id": name, "config": config}
    return Markup(figure.to_html(**options, default_height=figure.layout.height))
