"""A place's year and day as two small bar charts. Plain HTML: a charting library would cost more than the page."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from mapmaker.photos import Photos
from mapmaker.places.periods import MONTHS
from mapmaker.places.rhythm import rhythm
from mapmaker.ui.text import counted

_ENOUGH_FOR_A_PEAK = 20
_STYLE = """<style>
.rhythm { display: flex; flex-wrap: wrap; gap: 0.6rem 1.2rem; }
.rhythm figure { flex: 1 1 9rem; max-width: 22rem; margin: 0; }
.rhythm figcaption { font: 0.9rem var(--serif); color: var(--faint); white-space: nowrap; }
.rhythm .bars { display: flex; align-items: end; gap: 1.5px; height: 3.4rem; margin-top: 0.3rem;
                border-bottom: 1px solid var(--faint); }
.rhythm .bars div { flex: 1; border-radius: 2px 2px 0 0; background: var(--ember); opacity: 0.42; }
.rhythm .bars .peak, .rhythm .bars div:hover { opacity: 1; }
.rhythm .ticks { display: flex; font-size: 0.68rem; color: var(--faint); }
.rhythm .ticks span { flex: 1; }
.rhythm .year .ticks { text-align: center; }
.rhythm p { flex-basis: 100%; margin: 0; font-size: 0.8rem; color: var(--faint); }
</style>"""


def show_rhythm(photos: Photos) -> None:
    year, day = rhythm(photos)
    if not year.any():
        st.caption("These photos have no dates, so there is no year or day to show.")
        return
    charts = _chart("year", year, [f"in {month}" for month in MONTHS], [month[0] for month in MONTHS])
    note = f"From {counted(int(year.sum()), 'visit')}, each one photographer on one day."
    if day.any():
        charts += _chart("day", day, [f"at {hour:02}:00" for hour in range(24)], ["00", "06", "12", "18"])
    else:
        note += " The photos have no times of day."
    st.html(f'{_STYLE}<div class="rhythm">{charts}<p>{note}</p></div>')


def _chart(period: str, counts: np.ndarray, names: Sequence[str], ticks: Sequence[str]) -> str:
    most = counts.max()
    readings = [f"{counted(count, 'visit')} {name}" for count, name in zip(counts, names, strict=True)]
    bars = "".join(
        f'<div class="{"peak" * int(count == most)}" style="height: {count / most:.0%}" title="{reading}"></div>'
        for count, reading in zip(counts, readings, strict=True)
    )
    has_peak = counts.sum() >= _ENOUGH_FOR_A_PEAK and np.count_nonzero(counts == most) == 1
    caption = f"<b>{period.capitalize()}</b>" + (f" · busiest {names[int(counts.argmax())]}" if has_peak else "")
    return (
        f'<figure class="{period}"><figcaption>{caption}</figcaption>'
        f'<div class="bars" role="img" aria-label="{", ".join(readings)}">{bars}</div>'
        f'<div class="ticks" aria-hidden="true">{"".join(f"<span>{tick}</span>" for tick in ticks)}</div></figure>'
    )
