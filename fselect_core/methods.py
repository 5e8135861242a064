"""How a method is declared. Menus, help texts and family tests all read these declarations."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from fselect_core.errors import InputError

Task = Literal["classification", "regression"]
BOTH_TASKS: tuple[Task, ...] = ("classification", "regression")
CLASSES_ONLY: tuple[Task, ...] = ("classification",)
NUMBERS_ONLY: tuple[Task, ...] = ("regression",)


@dataclass(frozen=True)
class Method:
    """What every learner, scorer, search, objective and metric says about itself."""

    name: str
    label: str
    explanation: str
    tasks: tuple[Task, ...]


M = TypeVar("M", bound=Method)


class Catalogue(Mapping[str, M], Generic[M]):
    """One family of methods, by name, in menu order."""

    def __init__(self, family: str, *methods: M) -> None:
        self.family = family
        self._methods = {method.name: method for method in methods}

    def __getitem__(self, name: str) -> M:
        return self._methods[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._methods)

    def __len__(self) -> int:
        return len(self._methods)

    def suited_to(self, task: Task) -> list[str]:
        return [name for name, method in self.items() if task in method.tasks]

    def find(self, name: str, task: Task | None = None) -> M:
        """The named method, or an `InputError` that lists those that would do."""
        choices = ", ".join(self if task is None else self.suited_to(task))
        if name not in self:
            raise InputError(f"There is no {self.family} called {name!r}. Choose from: {choices}.")
        if task is not None and task not in self[name].tasks:
            raise InputError(
                f"The {self.family} {name!r} does not apply to {task}. Choose from: {choices}."
            )
        return self[name]
