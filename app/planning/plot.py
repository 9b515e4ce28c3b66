"""A plan's curves as a figure."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from .curves import ADAPTIVE, FIXED, MAJORITY
from .kinds import Measure


def plot_plan(curves: pd.DataFrame, tasks: int, pay: float | None, measure: Measure) -> Figure:
    figure = Figure((7.5, 4.5), layout="constrained")
    axes, unit = figure.subplots(), tasks * (pay or 1)
    for name, style in ((ADAPTIVE, "C0-"), (FIXED, "C1s-"), (MAJORITY, "C7o--")):
        if name in curves:
            line = curves[name].dropna()
            axes.plot(line.index * unit, line, style, label=name, markersize=4)
    axes.set(
        xlabel=f"cost, at {pay:g} an answer" if pay else "answers bought", ylabel=measure.title
    )
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.yaxis.set_major_formatter(lambda value, _: measure.style.format(value))
    top = axes.secondary_xaxis(
        "top", functions=(lambda x: np.asarray(x) / unit, lambda x: np.asarray(x) * unit)
    )
    top.set_xlabel("answers a task")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    return figure
