"""How much work a search is likely to be."""

from fselect_core.searches.catalogue import Search
from fselect_core.searches.space import Space

TYPICAL_STEPS = 10


def likely_evaluations(search: Search, space: Space, budget: int | None = None) -> int:
    """Exact for an exhaustive search and for a plain one with a goal; otherwise a guide."""
    free, fixed = len(space.widths) - len(space.locked), space.size(space.locked)
    if search.name == "exhaustive":
        total = space.count()
    else:
        if search.starts_full:
            steps = free - max((space.goal or 1) - fixed, 0)
        else:
            steps = (space.goal or min(space.most, fixed + TYPICAL_STEPS)) - fixed
        steps = min(steps, free)
        total = steps * free - steps * (steps - 1) // 2 + bool(search.starts_full or fixed)
        total *= 2 if search.name.startswith("floating") else 1
    return max(1, min(total, budget or total))
