"""A plan's curves as a figure."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from .curves import ADAPTIVE, FIXED, MAJORITY


def plot_plan(curves: pd.DataFrame, tasks: int, pay: float | None) -> Figure:
    figure = Figure((7.5, 4.5), layout="constrained")
    axes, unit = figure.subplots(), tasks * (pay or 1)
    for name, style in ((ADAPTIVE, "C0-"), (FIXED, "C1s-"), (MAJORITY, "C7o--")):
        line = curves[name].dropna()
        axes.plot(line.index * unit, line, style, label=name, markersize=4)
    axes.set(
        xlabel=f"cost, at {pay:g} an answer" if pay else "answers bought", ylabel="labels right"
    )
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    top = axes.secondary_xaxis(
        "top", functions=(lambda x: np.asarray(x) / unit, lambda x: np.asarray(x) * unit)
    )
    top.set_xlabel("answers a task")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right", frameon=False)
    return figure
