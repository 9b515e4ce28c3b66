"""A plan's curves as a figure."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from .curves import FIXED, MAJORITY
from .kinds import Planner

STYLES = {FIXED: "C1s-", MAJORITY: "C7o--"}


def plot_plan(curves: pd.DataFrame, tasks: int, pay: float | None, planner: Planner) -> Figure:
    figure = Figure((7.5, 4.5), layout="constrained")
    axes, unit = figure.subplots(), tasks * (pay or 1)
    for name in reversed(curves.columns):
        line = curves[name].dropna()
        axes.plot(line.index * unit, line, STYLES.get(name, "C0-"), label=name, markersize=4)
    axes.set(
        xlabel=f"cost, at {pay:g} an answer" if pay else "answers bought", ylabel=planner.title
    )
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.yaxis.set_major_formatter(lambda value, _: planner.style.format(value))
    if planner.repeats_tasks:
        conversions = (lambda x: np.asarray(x) / unit, lambda x: np.asarray(x) * unit)
        axes.secondary_xaxis("top", functions=conversions).set_xlabel("answers per task")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    return figure
