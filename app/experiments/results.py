"""An experiment's scores as a table to print and as files."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from crowdtell.outputs.tables import write_table

from . import tables

LEVELS = {"answers": "answers_per_task", "spammers": "spammers"}


@dataclass(frozen=True)
class Results:
    """`name` is the experiment's: methods, answers, spammers or intervention."""

    name: str
    scores: pd.DataFrame
    source: str
    metric: str = "accuracy"
    published: pd.DataFrame | None = None

    @property
    def title(self) -> str:
        seeds = self.scores["seed"].nunique()
        return self.source + (f": mean ± standard deviation of {seeds} seeds" if seeds > 1 else "")

    def table(self) -> str:
        summary = tables.summarize(self.scores)
        if self.name in LEVELS:
            heading, body = self.metric, tables.curve_table(summary, LEVELS[self.name], self.metric)
        elif self.name == "intervention":
            heading = (
                "Scores" if self.published is None else "Our scores, with the paper's in brackets"
            )
            body = tables.intervention_table(summary, self.published)
        else:
            heading, body = "Scores", tables.scores_table(summary)
        return f"{self.title}\n{heading[0].upper()}{heading[1:]}, in percent\n\n{body}\n"

    def write(self, folder: Path) -> None:
        from crowdtell.outputs.figures import write_figure

        from . import plots

        summary = tables.summarize(self.scores)
        write_table(summary.round(6), folder / f"{self.name}.csv")
        write_table(self.scores.round(6), folder / f"{self.name}-seeds.csv")
        if self.name in LEVELS:
            figure = plots.curve_plot(summary, LEVELS[self.name], self.metric)
        elif self.name == "intervention":
            figure = plots.intervention_plot(summary, self.published)
        else:
            figure = plots.scores_plot(summary, self.metric)
        write_figure(figure, self.title, folder / f"{self.name}.svg")
