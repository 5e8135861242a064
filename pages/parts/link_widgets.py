"""Every keyed widget as a setting of a link, with no code in the pages.

Streamlit's own `bind="query-params"` does not serve: it writes labels, which may be reworded, and
an upload's column names, and it drops a bad value in silence. This file steps in where a widget is
registered instead, which is not part of Streamlit's public interface.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from streamlit.proto.NumberInput_pb2 import NumberInput
from streamlit.proto.Slider_pb2 import Slider
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SafeSessionState
from streamlit.runtime.state.common import WidgetMetadata

from pages.parts.link_format import number, word, yes_or_no

# What a key carries only to reset its widget: digests, the task, and how many things are on offer.
_NOT_PART_OF_THE_NAME = re.compile(
    r"-[0-9a-f]{8}-(True|False)(?=-|$)|-([0-9a-f]{8}){1,2}(?=-|$)|-(classification|regression)$"
    r"|(?<=-step)-of-\d+|(?<=-tab)-\d+|(?<=-moved)-\d+-\(.*\)"
)
# These show the data's roles and preparation, which a link holds under names of their own.
_NOT_A_SETTING = re.compile(r"example|preparation-.*|(?!column-).*-[0-9a-f]{32}")
_REGISTER = SafeSessionState.register_widget


def name_of(key: str) -> str:
    name = _NOT_PART_OF_THE_NAME.sub("", re.sub(r"-[0-9a-f]{32}$", "", key))
    return name.replace(" ", "-").replace("_", "-")


@dataclass
class Widget:
    name: str
    key: str
    _metadata: WidgetMetadata[Any]

    @property
    def default(self) -> Any:
        return self._metadata.deserializer(None)

    @property
    def on_change(self) -> Callable[[], object] | None:
        if (callback := self._metadata.callback) is None:
            return None
        arguments, keywords = self._metadata.callback_args, self._metadata.callback_kwargs
        return lambda: callback(*arguments or (), **keywords or {})

    def parse(self, texts: list[str]) -> Any:
        """A value that a visitor could have chosen, or else a ValueError."""
        default = self.default
        if isinstance(default, list):
            chosen = [self._one(text) for text in dict.fromkeys(texts) if text]
            if len(chosen) > (self._metadata.max_array_length or len(chosen)):
                raise ValueError(texts)
            return chosen
        if isinstance(default, tuple) and default not in (self._options or ()):
            ends = tuple(map(self._one, texts))
            if len(ends) != 2 or (self._options is None and ends[0] > ends[1]):
                raise ValueError(texts)
            return ends
        (text,) = texts
        return None if text == "" and default is None else self._one(text)

    @property
    def _serde(self) -> Any:
        return getattr(self._metadata.deserializer, "__self__", None)

    @property
    def _options(self) -> list[Any] | None:
        options = getattr(self._serde, "options", self._metadata.formatted_options)
        return None if options is None else list(options)

    @property
    def _linkable(self) -> bool:
        """Choices, switches and numbers. Free text, files and button presses never are."""
        simple = self._metadata.value_type == "bool_value" or hasattr(self._serde, "min_value")
        return (simple or self._options is not None) and not _NOT_A_SETTING.fullmatch(self.key)

    def _one(self, text: str) -> Any:
        if self._metadata.value_type == "bool_value":
            return yes_or_no(text)
        if (options := self._options) is not None:
            return options[[*map(word, options)].index(text)]
        kinds = NumberInput if self._metadata.value_type == "double_value" else Slider
        serde = self._serde
        return number(text, serde.data_type == kinds.INT, serde.min_value, serde.max_value)


def listen(before: Callable[[Widget], None], after: Callable[[Widget, Any], None]) -> None:
    """For all sessions: `before` may still set a widget's key, and `after` is told its value."""

    def register(session: SafeSessionState, metadata: WidgetMetadata[Any], key: str | None) -> Any:
        widget = None if key is None else Widget(name_of(key), key, metadata)
        if widget is None or not widget._linkable:
            return _REGISTER(session, metadata, key)
        before(widget)
        registered = _REGISTER(session, metadata, key)
        after(widget, registered.value)
        return registered

    SafeSessionState.register_widget = register  # type: ignore[method-assign, assignment]


def put(widget: Widget, value: Any) -> None:
    """Set a widget that is being registered. `st.session_state` would refuse, as too late."""
    context = get_script_run_ctx()
    assert context is not None
    context.session_state.reset_state_value(widget.key, value)


def in_fragment() -> bool:
    context = get_script_run_ctx()
    return bool(context and context.fragment_ids_this_run)


def went_back_or_forward() -> bool:
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)
