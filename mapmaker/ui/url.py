"""Widgets whose value lives in the URL, and belongs to the page and place that the URL names.

Streamlit's own binding follows the visitor from page to page, which would open a city at the world's scale.
"""

from collections.abc import Mapping
from typing import Any

import streamlit as st


class TextParameter:
    """A query parameter that holds any text."""

    default: Any = ""

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def value(self) -> Any:
        return st.query_params.get(self.name, "")

    def widget_arguments(self) -> dict[str, Any]:
        """The `key` and `on_change` that tie a widget to this parameter."""
        st.session_state[self.name] = self.value
        return {"key": self.name, "on_change": self._store}

    def _store(self) -> None:
        chosen = st.session_state[self.name]
        if chosen == self.default:
            st.query_params.pop(self.name, None)
        else:
            st.query_params[self.name] = self._spelling(chosen)

    def _spelling(self, chosen: Any) -> str:
        return chosen


class Parameter(TextParameter):
    """A query parameter with a few spellings. Any other spelling, or none, means the default."""

    def __init__(self, name: str, spellings: Mapping[str, Any], default: Any) -> None:
        super().__init__(name)
        self.spellings, self.default = spellings, default

    @property
    def value(self) -> Any:
        return self.spellings.get(super().value, self.default)

    def _spelling(self, chosen: Any) -> str:
        return next(text for text, value in self.spellings.items() if value == chosen)
