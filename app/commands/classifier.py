from pathlib import Path
from typing import Any

import click

from crowdtell.schema import InputError

from ._options import COUNT, FILE, NEW_FILE, several
from ._reading import read_people


@click.group("classifier")
def command() -> None:
    """Learn from a pilot how poor workers behave, then score new workers.

    \b
    Example:
      crowdtell classifier train pilot.csv --out model.json
      crowdtell classifier score new.csv --model model.json --out scores.csv
    """


@command.command()
@click.argument("file", type=FILE)
@click.option("--out", type=NEW_FILE, required=True, help="The model, as JSON.")
@click.option("--gold", type=FILE, help="Judge workers by these labels, not by the majority.")
@several("--trusted", metavar="WORKER", help="Judge workers by these workers' answers.")
@several("--scale", metavar="POINT", help="The points of a rating's scale, lowest first.")
@click.option(
    "--features",
    type=click.Choice(["auto", "baseline", "limited", "proposed"]),
    default="auto",
    help="The paper's sets, or by default whichever behaviors were recorded.",
)
@click.option("--alpha", default=10.0, show_default=True, help="Percent who count as low quality.")
@click.option("--min-tasks", type=COUNT, default=20, show_default=True)
@click.option("--seed", "random_state", type=click.IntRange(0, 2**32 - 1), default=0)
def train(
    file: Path,
    out: Path,
    gold: Path | None,
    trusted: list[str] | None,
    scale: list[str] | None,
    **settings: Any,
) -> None:
    """Train on a pilot, and say how well that does on held-out workers.

    \b
    Example:
      crowdtell classifier train pilot.csv --gold gold.csv --alpha 15 --out model.json
    """
    from crowdtell.estimators import BehaviorClassifier
    from crowdtell.estimators.readers import read_answers, read_gold
    from crowdtell.outputs.atomic import replacing

    answers = read_answers(file) if trusted else read_people(file)  # a machine may be trusted
    classifier = BehaviorClassifier(**settings)
    reference = read_gold(gold) if gold else None, trusted or None, scale or None
    classifier.fit(answers, *reference)
    with replacing(out) as saved:
        saved.write(classifier.to_json())
    click.echo(f"Wrote {out}. Low quality is an accuracy of {classifier.model_.cut:.1%} or less.")
    click.echo(f"Most important features: {', '.join(classifier.feature_importances_.index[:5])}")
    try:
        held_out = classifier.cross_validate(answers, *reference)
    except InputError as error:
        click.echo(f"The model is untested: {error}")
        return
    click.echo(f"\nOn held-out workers:\n{held_out.confusion}")
    click.echo(
        f"Precision {held_out.precision:.2f}, recall {held_out.recall:.2f}, F {held_out.f1:.2f}. "
        f"Flagging at random has precision {held_out.workers['low'].mean():.2f}."
    )


@command.command()
@click.argument("file", type=FILE)
@click.option("--model", type=FILE, required=True, help="What `train` wrote.")
@click.option("--out", type=NEW_FILE, required=True, help="A CSV file with a row for each worker.")
def score(file: Path, model: Path, out: Path) -> None:
    """Score workers by behavior alone. Nobody else need have answered their tasks.

    \b
    Example:
      crowdtell classifier score new.csv --model model.json --out scores.csv
    """
    from crowdtell.estimators import BehaviorClassifier
    from crowdtell.outputs.tables import write_table

    scores = BehaviorClassifier.load(model).score_workers(read_people(file))
    write_table(scores.sort_values("score", ascending=False).round(3), out)
    click.echo(f"Flagged {scores['flagged'].sum()} of {scores['score'].count()} workers in {out}")
    for note, count in scores.loc[scores["score"].isna(), "note"].value_counts().items():
        click.echo(f"{count} not scored: {note}")
    click.echo("A flag calls for a look at the work. Many flagged workers are good ones.")
