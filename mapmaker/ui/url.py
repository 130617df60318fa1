"""Widgets whose value lives in the URL, and belongs to the page and place that the URL names.

Streamlit's own binding follows the visitor from page to page, which would open a city at the world's scale.
"""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

import streamlit as st

Value = TypeVar("Value")


class Parameter(Generic[Value]):
    """A query parameter with a few spellings. Any other spelling, or none, means the default."""

    def __init__(self, name: str, spellings: Mapping[str, Value], default: Value) -> None:
        self.name, self.spellings, self.default = name, spellings, default

    @property
    def value(self) -> Value:
        return self.spellings.get(st.query_params.get(self.name, ""), self.default)

    def widget_arguments(self) -> dict[str, Any]:
        """The `key` and `on_change` that tie a widget to this parameter."""
        st.session_state[self.name] = self.value
        return {"key": self.name, "on_change": self._store}

    def _store(self) -> None:
        chosen = st.session_state[self.name]
        if chosen == self.default:
            st.query_params.pop(self.name, None)
        else:
            st.query_params[self.name] = next(text for text, value in self.spellings.items() if value == chosen)
