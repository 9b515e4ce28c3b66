"""Figures as SVG files that are the same in every run."""

from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from .atomic import replacing


def write_figure(figure: Figure, title: str, path: Path) -> None:
    figure.suptitle(title, size="medium", parse_math=False, wrap=True)
    with mpl.rc_context({"svg.hashsalt": "", "svg.fonttype": "none"}), replacing(path) as file:
        figure.savefig(file, format="svg", metadata={"Date": None})
