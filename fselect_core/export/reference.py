"""The reference page, from the methods' declarations: `python -m fselect_core.export.reference`."""

import sys
from collections.abc import Mapping
from pathlib import Path

from fselect_core.induction.inducer import WAYS
from fselect_core.learners import LEARNERS
from fselect_core.methods import Method
from fselect_core.metrics import METRICS
from fselect_core.objectives import OBJECTIVES
from fselect_core.scorers import SCORERS
from fselect_core.searches import SEARCHES
from fselect_core.selection.ranked import SIZE_RULES
from fselect_core.spaces.projections import PROJECTIONS
from fselect_core.splits import RESAMPLINGS

COMMAND = "python -m fselect_core.export.reference docs/methods.md"
FAMILIES: dict[str, Mapping[str, Method]] = {
    "Learners (`learner=`)": LEARNERS,
    "Scorers (`scorer=`)": SCORERS,
    "Rules for how many (`n_features=` of `RankSelector`)": SIZE_RULES,
    "Searches (`search=`)": SEARCHES,
    "Objectives (`objective=`)": OBJECTIVES,
    "Resamplings (`cv=`)": RESAMPLINGS,
    "Metrics (`scoring=`, or any other of scikit-learn's)": METRICS,
    "Ways to build features (`method=` of `FeatureInducer`)": WAYS,
    "Projections": PROJECTIONS,
}
_TARGETS = {"classification": "classes", "regression": "numbers"}


def reference() -> str:
    lines = ["# Methods", "", f"Written from the methods' declarations by `{COMMAND}`."]
    for title, family in FAMILIES.items():
        lines += ["", f"## {title}", "", "| Name | Label | For | What it does |", "|---" * 4 + "|"]
        for method in family.values():
            targets = ", ".join(_TARGETS[task] for task in method.tasks)
            lines.append(f"| `{method.name}` | {method.label} | {targets} | {method.explanation} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(reference(), encoding="utf-8", newline="\n")
