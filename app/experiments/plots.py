"""The experiments as figures. Bars and bands are one standard deviation over the seeds."""

from itertools import cycle
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from .tables import row_names

MARKERS = "osD^vPX<>*"


def scores_plot(summary: pd.DataFrame, metric: str) -> Figure:
    figure = Figure((7, 1.4 + 0.3 * len(summary)), layout="constrained")
    axes = figure.subplots()
    axes.errorbar(summary[metric], row_names(summary), xerr=summary[f"{metric}_sd"], fmt="o")
    axes.set(xlabel=_words(metric), ylim=(len(summary) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    return figure


def curve_plot(summary: pd.DataFrame, level: str, metric: str) -> Figure:
    """A panel for each of RAkEL's thresholds; the other methods are the same in all."""
    threshold = summary.reindex(columns=["threshold"])["threshold"]
    panels = threshold.dropna().unique().tolist() or [None]
    columns = min(len(panels), 2)
    rows = ceil(len(panels) / columns)
    figure = Figure((3 + 4 * columns, 1 + 3 * rows), layout="constrained")
    for place, at in enumerate(panels, 1):
        axes = figure.add_subplot(rows, columns, place)
        shown = summary[threshold.isna() | (threshold == at)]
        for number, (method, line) in enumerate(shown.groupby("method", sort=False)):
            mean, sd = line[metric], line[f"{metric}_sd"]
            marker, color = MARKERS[number % len(MARKERS)], f"C{number}"
            axes.plot(line[level], mean, marker=marker, markersize=4, color=color, label=method)
            axes.fill_between(line[level], mean - sd, mean + sd, color=color, alpha=0.1, lw=0)
        axes.set(xlabel=_words(level), ylabel=_words(metric))
        axes.set_title("" if at is None else f"RAkEL at θ = {at:g}", size="medium")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


def intervention_plot(summary: pd.DataFrame, published: pd.DataFrame | None) -> Figure:
    figure = Figure((10, 3.8), layout="constrained")
    alphas = summary["alpha"].unique()
    for axes, metric in zip(
        figure.subplots(1, 3, sharey=True), ("precision", "recall", "f1"), strict=True
    ):
        methods = summary.groupby("method", sort=False)
        for number, (method, ours) in enumerate(methods):
            places = np.arange(len(alphas)) + 0.27 * (number - (len(methods) - 1) / 2)
            axes.bar(places, ours[metric], 0.25, yerr=ours[f"{metric}_sd"], label=method)
            if published is not None:
                theirs = ours[["alpha", "method"]].merge(published, how="left")[metric]
                axes.plot(places, theirs, "kD", mfc="white", label=None if number else "published")
        axes.set_xticks(range(len(alphas)), [f"α = {alpha:g}" for alpha in alphas])
        axes.set(title=_words(metric), ylim=(0, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


def dropout_plot(dropout: pd.DataFrame) -> Figure:
    figure = Figure((6, 3.5), layout="constrained")
    axes = figure.subplots()
    for (variant, curve), line in zip(dropout.items(), cycle(["-", "--", ":", "-."])):
        axes.step(curve.index, curve * 100, line, where="post", label=variant)
    axes.set(
        xscale="log", xlabel="tasks", ylabel="% of workers who do this many or more", ylim=(0, 102)
    )
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.legend(frameon=False)
    return figure


def _words(column: str) -> str:
    return column.replace("_", " ").replace("f1", "F1")
