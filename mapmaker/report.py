"""What an import read, how it understood it, and what it left out."""

from collections import Counter
from dataclasses import dataclass, field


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
        lines = [f"Read {self.photos:,} photos from {self.source} ({self.format})."]
        if self.columns:
            taken = (ours if ours == theirs else f"{ours} = {theirs}" for ours, theirs in self.columns.items())
            lines.append(f"Columns: {', '.join(taken)}.")
        for verb, counts in (("Skipped", self.skipped), ("Left unknown", self.emptied)):
            if reasons := [f"{count:,} {reason}" for reason, count in counts.items() if count]:
                lines.append(f"{verb}: {'; '.join(reasons)}.")
        return lines
