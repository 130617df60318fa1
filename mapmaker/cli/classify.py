"""`train`, `classify` and `evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mapmaker import progress
from mapmaker.classify import DEFAULT_WORDS
from mapmaker.cli.app import app
from mapmaker.cli.options import Command, atlas_source
from mapmaker.cli.output import output_format, show
from mapmaker.cli.terminal import printable

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

_LEARNING = (
    click.option(
        "--features", metavar="tags,words,embedding", help="What to learn from [the best that the photos allow]."
    ),
    click.option(
        "--classes",
        default="auto",
        metavar="column|folders|places",
        help="Where the landmarks come from [a `landmark` column, else subfolders of unlocated photos, else places].",
    ),
    click.option("--per-landmark", type=int, metavar="N", help="At most N photos a landmark [1000; 100 for images]."),
    click.option("--words", default=DEFAULT_WORDS, show_default=True, metavar="N", help="The size of the codebook."),
    click.option(
        "--tag-rule",
        default="pieces",
        metavar="pieces|talk",
        help="Match tags and pieces of them, or as published only tags used more than three times [pieces].",
    ),
)


def _learning(command: Command) -> Command:
    for option in reversed(_LEARNING):
        command = option(command)
    return command


@app.command()
@click.option("-o", "--output", required=True, type=Path, metavar="MODEL", help="The model file to write.")
@click.option("--overwrite", is_flag=True, help="Replace a file that is not a model.")
@click.option("--landmarks", type=int, metavar="N", help="Learn the top N [10 places; all of a column or subfolders].")
@_learning
@atlas_source
def train(atlas: "Atlas", output: Path, overwrite: bool, **options: Any) -> None:
    """Train a landmark classifier on tags and pixels."""
    from mapmaker.atlas import learning
    from mapmaker.classify.storage import check_target

    check_target(output, overwrite=overwrite)
    model = learning.train(atlas, **options)
    model.save(output, overwrite=overwrite)
    progress.notice(f"Wrote {output}: {model.describe()}.")


@app.command()
@click.argument("model", type=Path)
@click.option(
    "--streams/--no-streams",
    default=None,
    help="Let a photographer's photos within 15 minutes inform each other [if the model learned streams].",
)
@output_format
@atlas_source
def classify(atlas: "Atlas", model: Path, streams: bool | None, format: str) -> None:
    """Say which landmark each photo shows.

    Only tags and pixels count, never a position or a file's name.
    """
    from mapmaker.atlas import learning

    answers = learning.classify(atlas, model, streams=streams)
    changed = ("alone",) if (answers["alone"] != answers["landmark"]).any() else ()
    show(answers, format, brief=("id", "landmark", "confidence", "none_of_these", *changed))


def _sizes(_context: click.Context, _option: click.Parameter, text: str) -> list[int]:
    return [click.INT(size) for size in text.replace(",", " ").split()]


@app.command()
@click.option("--landmarks", metavar="10,50,200-209", help="The top N, or a range of ranks [the talk's rows].")
@_learning
@click.option("--codebooks", default="", callback=_sizes, metavar="1000,10000", help="Also try words of these sizes.")
@click.option("--strays", metavar="SOURCE", help="Photos of none of the landmarks: count how many are refused.")
@click.option("--seed", default=0, type=click.IntRange(0), metavar="N", help="Draw another split.")
@output_format
@atlas_source
def evaluate(atlas: "Atlas", strays: str | None, format: str, **options: Any) -> None:
    """Measure the classifier's accuracy, as the talk did.

    Every landmark gets as many photos, and each photographer is only in training or only in test. Figures are
    percentages, with their 95% intervals; `photos` is training + test photos a landmark.
    """
    from mapmaker.atlas import learning, load

    evaluation = learning.evaluate(atlas, strays=load(strays) if strays else None, **options)
    if format != "table":
        show(evaluation.frame, format)
        return
    for title, table in evaluation.tables().items():
        click.echo(f"{title} (%)")
        show(table, format)
        click.echo()
    for note in evaluation.notes():
        click.echo(printable(note))
