"""The lessons, in order. Each part turns the value of one control into figures and sentences."""

from fselect_core.lessons import (
    building,
    curse,
    leak,
    learners,
    points,
    projecting,
    relevance,
    scale,
    scores,
    search,
    words,
)
from fselect_core.lessons.base import Control, Lesson, Part, Scene, Setup

_IN_ORDER = (
    points,
    learners,
    scale,
    curse,
    scores,
    search,
    relevance,
    leak,
    words,
    building,
    projecting,
)
LESSONS: dict[str, Lesson] = {module.LESSON.name: module.LESSON for module in _IN_ORDER}

__all__ = ["LESSONS", "Control", "Lesson", "Part", "Scene", "Setup"]
