"""Scores over seeds as a mean and a spread, for files and for the terminal."""

import pandas as pd

KEYS = ("alpha", "method", "threshold", "answers_per_task", "spammers")


def summarize(scores: pd.DataFrame) -> pd.DataFrame:
    """Each score's mean, and as `*_sd` its standard deviation over the seeds."""
    keys = [key for key in KEYS if key in scores]
    numbers = [name for name in scores.select_dtypes("number") if name not in ("seed", *keys)]
    groups = scores.groupby(keys, sort=False, dropna=False)[numbers]
    both = groups.mean().join(groups.std().add_suffix("_sd"))
    return both[[f"{name}{end}" for name in numbers for end in ("", "_sd")]].reset_index()


def row_names(summary: pd.DataFrame) -> pd.Series:
    thresholds = summary.reindex(columns=["threshold"])["threshold"]
    return summary["method"] + [f" at {at:g}" if pd.notna(at) else "" for at in thresholds]


def scores_table(summary: pd.DataFrame) -> str:
    """A row for each method and a column for each score."""
    return _text(_score_cells(summary).set_axis(row_names(summary)))


def curve_table(summary: pd.DataFrame, level: str, metric: str) -> str:
    """A row for each method and a column for each level."""
    cells = summary.assign(row=row_names(summary), cell=_cells(summary, metric))
    table = cells.pivot(index="row", columns=level, values="cell").loc[cells["row"].unique()]
    return _text(table.rename_axis(columns=level.replace("_", " ")))


def intervention_table(summary: pd.DataFrame, published: pd.DataFrame | None) -> str:
    table = _score_cells(summary)
    if published is not None:
        theirs = summary[["alpha", "method"]].merge(published, how="left")[table.columns]
        table += theirs.map(lambda share: f" ({100 * share:.3g})" if pd.notna(share) else "")
    return _text(table.set_axis(summary["alpha"].map("alpha {:g}: ".format) + summary["method"]))


def _score_cells(summary: pd.DataFrame) -> pd.DataFrame:
    metrics = [name for name in summary if f"{name}_sd" in summary]
    return pd.DataFrame({name: _cells(summary, str(name)) for name in metrics})


def _cells(summary: pd.DataFrame, metric: str) -> list[str]:
    pairs = zip(100 * summary[metric], 100 * summary[f"{metric}_sd"], strict=True)
    return [f"{mean:.1f}" + (f" ±{sd:.1f}" if pd.notna(sd) else "") for mean, sd in pairs]


def _text(table: pd.DataFrame) -> str:
    return table.rename_axis(index=None).to_string()
