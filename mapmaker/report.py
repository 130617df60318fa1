"""What an import read, how it understood it, and what it left out."""

import re
from collections import Counter
from dataclasses import dataclass, field

_AFTER_THE_NOUN = re.compile(r"(?= (?:that|whose|with|without|in|of|inside|outside) )|$")


@dataclass
class Report:
    """One source's import. Reasons are plural phrases that follow a count: "12 " + "repeated ids"."""

    source: str
    format: str
    photos: int = 0
    columns: dict[str, str] = field(default_factory=dict)  # our name -> the source's
    available: list[str] = field(default_factory=list)  # every column that the source has
    skipped: Counter[str] = field(default_factory=Counter)  # rows or files that became no photo
    emptied: Counter[str] = field(default_factory=Counter)  # values that became unknown in a photo that was kept

    def lines(self) -> list[str]:
        lines = [f"Read {counted_reason(self.photos, 'photos')} from {self.source} ({self.format})."]
        if self.columns:
            taken = (ours if ours == theirs else f"{ours} = {theirs}" for ours, theirs in self.columns.items())
            lines.append(f"Columns: {', '.join(taken)}.")
        for verb, counts in (("Skipped", self.skipped), ("Left unknown", self.emptied)):
            if reasons := [counted_reason(count, reason) for reason, count in counts.items() if count]:
                lines.append(f"{verb}: {'; '.join(reasons)}.")
        return lines


def counted_reason(count: int, reason: str) -> str:
    """The reason after its count: "12 files that are empty", "1 file that is empty"."""
    if count == 1:
        nouns, rest = _AFTER_THE_NOUN.split(reason, maxsplit=1)
        nouns = re.sub(r"(?<=ch)es\b|s\b", "", nouns.replace("ies", "y")).replace(" and ", " or ")
        reason = nouns + rest.replace(" that are ", " that is ")
    return f"{count:,} {reason}"
