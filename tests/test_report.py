import pytest

from mapmaker.report import counted_reason


@pytest.mark.parametrize(
    ("many", "one"),
    [
        ("videos", "video"),
        ("copies of the same file", "copy of the same file"),
        ("hidden or system files and folders", "hidden or system file or folder"),
        ("crowded stretches of time", "crowded stretch of time"),
        ("lines that are not valid JSON", "line that is not valid JSON"),
        ("photos outside Paris", "photo outside Paris"),
    ],
)
def test_a_reason_agrees_with_its_count(many, one):
    assert (counted_reason(1, many), counted_reason(1200, many)) == (f"1 {one}", f"1,200 {many}")
