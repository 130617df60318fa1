"""The filters, folded away. The URL holds them in the same text that the commands take."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import streamlit as st

from mapmaker.errors import OptionError
from mapmaker.places.periods import MONTHS, parse_months
from mapmaker.places.selection import LOCAL_MONTHS, WHO, Selection
from mapmaker.ui.text import plain
from mapmaker.ui.url import Parameter, TextParameter

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

_ARGUMENTS = {"from": "start", "to": "end", "month": "months", "hour": "hours"} | {
    name: name for name in ("tag", "who", "local_months")
}
_WHO = Parameter("who", {who: who for who in WHO}, "all")


class _Months(TextParameter):
    default: Any = []  # noqa: RUF012

    @property
    def value(self) -> list[int]:
        with suppress(OptionError):  # `selection_controls` shows the sentence
            return list(parse_months(super().value))
        return []

    def _spelling(self, chosen: list[int]) -> str:
        return ",".join(map(str, sorted(chosen)))


def filter_parameters() -> dict[str, str]:
    """The filters in the URL, for a link that should keep them."""
    return {name: st.query_params[name] for name in _ARGUMENTS if st.query_params.get(name)}


def selection_controls(atlas: "Atlas") -> Selection:
    """Draw the filters in an expander, say beneath it which are on, and return them."""
    selection = current_selection()
    panel = st.expander("Whose map, and when", key="filters", on_change="rerun")
    if panel.open:
        with panel:
            _controls(atlas.summary.columns, selection)
    selection_status()
    return selection


def current_selection() -> Selection:
    return _selection_and_status()[0]


def selection_status() -> None:
    """Say which filters are on, beside a button that clears them."""
    if status := _selection_and_status()[1]:
        with st.container(key="filtered", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            st.markdown(f":primary[{plain(status)}]", width="stretch")
            st.button("Clear", type="tertiary", icon=":material/close:", on_click=_clear, key="clear_filters")


def _selection_and_status() -> tuple[Selection, str]:
    try:
        selection = Selection.parse(**{_ARGUMENTS[name]: text for name, text in filter_parameters().items()})
    except OptionError as error:
        return Selection(), f"{error} No filter is applied."
    return selection, f"Only {selection.describe()}." if selection else ""


def _controls(columns: tuple[str, ...], selection: Selection) -> None:
    if "taken" not in columns:
        st.caption("These photos have no dates, so there is no choosing a time, or locals from visitors.")
    else:
        if "photographer" in columns:
            _residence(selection)
        else:
            st.caption("These photos name no photographers, so locals cannot be told from visitors.")
        st.pills(
            "Months",
            range(1, 13),
            selection_mode="multi",
            format_func=lambda month: MONTHS[month - 1][:3],
            wrap=True,
            **_Months("month").widget_arguments(),
        )
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            for label, name, example in (("From", "from", "2015"), ("To", "to", "2018-06"), ("Hours", "hour", "22-4")):
                st.text_input(label, placeholder=f"e.g. {example}", **TextParameter(name).widget_arguments())
    if "tags" in columns:
        st.text_input("Tag", placeholder="e.g. sunset", **TextParameter("tag").widget_arguments())


def _residence(selection: Selection) -> None:
    st.segmented_control(
        "Photographers",
        WHO,
        format_func=lambda who: "Everyone" if who == "all" else who.capitalize(),
        required=True,
        width="stretch",
        **_WHO.widget_arguments(),
    )
    if selection.who != "all":
        choices = sorted({*range(2, 13), selection.local_months})
        months = Parameter("local_months", {str(count): count for count in choices}, LOCAL_MONTHS)
        st.select_slider("Months that make a local", choices, **months.widget_arguments())
    st.caption(selection.rule())


def _clear() -> None:
    st.query_params.from_dict({name: text for name, text in st.query_params.items() if name not in _ARGUMENTS})
