"""The visitor's file and their settings for it, which are plain keywords for `load`.

The settings, not the widgets, hold the truth: a widget shows one and writes changes back, so
nothing is lost when it is off screen.
"""

import json
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import streamlit as st

from fselect_core.errors import InputError
from fselect_core.loading import EXAMPLES, Dataset, Table, load, read_table
from fselect_core.loading.joining import join_labels
from fselect_core.loading.load import read_companion
from pages.parts import state, text

T = TypeVar("T")
_COLUMN_ROLES = ("target", "group", "time", "split")


@dataclass
class Upload:
    name: str
    content: bytes
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass
class Source:
    """A file or an example. `table` and `data` are the last ones that could be made."""

    upload: Upload | None = None
    example: str | None = None
    reading: dict[str, Any] = field(default_factory=dict)
    roles: dict[str, Any] = field(default_factory=dict)
    companions: dict[str, Upload] = field(default_factory=dict)
    table: Table | None = None
    data: Dataset | None = None
    problem: InputError | None = None
    unreadable: bool = False
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    _made: dict[str, tuple[str, Any]] = field(default_factory=dict)

    @classmethod
    def of_example(cls, name: str) -> "Source":
        example = EXAMPLES[name]
        target = {"target": example.target} if example.target else {}
        return cls(example=name, roles={**target, **example.roles})

    @property
    def name(self) -> str:
        return self.upload.name if self.upload else EXAMPLES[str(self.example)].label

    def made(self, name: str, depends_on: object, make: Callable[[], T]) -> T:
        """The last result of this name, or its error, unless what it depends on has changed."""
        key = json.dumps(depends_on, sort_keys=True)
        if name not in self._made or self._made[name][0] != key:
            try:
                self._made[name] = key, make()
            except InputError as error:
                self._made[name] = key, error
        result = self._made[name][1]
        if isinstance(result, InputError):
            raise result.with_traceback(None)
        return cast(T, result)

    def refresh(self) -> None:
        """Redo the steps whose settings changed. Only a success replaces the current data."""
        self.problem, self.unreadable = None, True
        try:
            table = self.table = self.made("table", self.reading, self._read)
            self.unreadable = False
            second = {role: self._companion(role, table) for role in self.companions}
            digests = [table.digest, {role: other.digest for role, other in second.items()}]
            if (labels := second.get("labels")) is not None:
                on = self.roles.get("join_on")
                self.table = self.made(
                    "join", [digests, on], lambda: join_labels(table, labels, on)
                )
            self._forget_absent_columns()
            self.data = self.made("data", [digests, self.roles], lambda: self._load(table, second))
        except InputError as error:
            self.problem = error

    def _read(self) -> Table:
        file = self.upload.content if self.upload else EXAMPLES[str(self.example)].source()
        return read_table(file, name=self.name, **self.reading)

    def _companion(self, role: str, table: Table) -> Table:
        file = self.companions[role]
        return self.made(
            role,
            [table.digest, file.id],
            lambda: read_companion(file.content, role, table, file.name),
        )

    def _load(self, table: Table, second: dict[str, Any]) -> Dataset:
        data = load(table, **self.roles, **second)
        if self.example and not second:
            state.declare_example(data, state.Origin(self.example, self.roles, self.reading))
        state.set_dataset(data)
        return data

    def _forget_absent_columns(self) -> None:
        """Reading a file another way can rename its columns."""
        columns = {} if self.table is None else self.table.columns
        for role in _COLUMN_ROLES:
            if role in self.roles and self.roles[role] not in columns:
                self.change(self.roles, role, None)
        self.change(self.roles, "drop", [n for n in self.roles.get("drop", ()) if n in columns])
        kinds = self.roles.get("kinds", {})
        self.change(self.roles, "kinds", {n: kind for n, kind in kinds.items() if n in columns})

    def change(self, settings: dict[str, Any], option: str, value: Any) -> None:
        """Set or clear an option, and clear those that only made sense with its old value."""
        dependants = {
            "target": ("task", "classes", "unknown"),
            "task": ("classes",),
            "split": ("test_value",),
            "sheet": ("header", "first_line", "skip_lines", "keep_lines"),
        }
        for dependant in dependants.get(option, ()):
            settings.pop(dependant, None)
        if value in (None, "", [], {}):
            settings.pop(option, None)
        else:
            settings[option] = value

    def bind(self, settings: dict[str, Any], option: str, shown: Any = None) -> dict[str, Any]:
        """Keywords that tie a widget to an option. It shows `shown` while the option is unset."""
        return state.tied(
            f"{option}-{self.id}",
            settings.get(option, shown),
            lambda value: self.change(settings, option, value),
        )


@dataclass
class Desk:
    """The source on show, and a newer file for as long as it cannot be read."""

    current: Source
    waiting: Source | None = None
    uploads: int = 0

    def refresh(self) -> None:
        if self.waiting:
            self.waiting.refresh()
            if self.waiting.table is not None:
                self.current, self.waiting = self.waiting, None
        self.current.refresh()

    def open_upload(self, key: str) -> None:
        file = st.session_state[key]
        self.waiting = Source(Upload(file.name, file.getvalue())) if file else None

    def open_example(self, name: str | None) -> None:
        if name:
            self.discard_waiting()
            if EXAMPLES[name].is_course_file:  # like an upload, it may be unreadable
                self.waiting = Source.of_example(name)
            else:
                self.current = Source.of_example(name)

    def discard_waiting(self) -> None:
        self.waiting = None
        self.uploads += 1  # a new key empties the uploader


def desk() -> Desk:
    if "data-desk" not in st.session_state:
        st.session_state["data-desk"] = Desk(Source.of_example(next(iter(EXAMPLES))))
    return cast(Desk, st.session_state["data-desk"])


def second_file(source: Source, role: str, label: str, explanation: str) -> None:
    """An uploader for the test set or the labels, or the file that it took."""
    if file := source.companions.get(role):
        st.markdown(f"{label}: {text.code(file.name)}")
        st.button(f"Remove the {label.lower()}", on_click=_detach, args=(source, role))
    else:
        key = f"{role}-file-{source.id}"
        st.file_uploader(
            label, key=key, help=explanation, on_change=_attach, args=(source, role, key)
        )


def _attach(source: Source, role: str, key: str) -> None:
    if file := st.session_state[key]:
        source.companions[role] = Upload(file.name, file.getvalue())
        source.change(source.roles, "target" if role == "labels" else "split", None)


def _detach(source: Source, role: str) -> None:
    del source.companions[role]
    if role == "labels":
        source.change(source.roles, "join_on", None)
