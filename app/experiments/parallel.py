"""Many fits at once, on this machine or on a Dask cluster."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain

import joblib
import pandas as pd
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from crowdtell.schema import InputError

STARTING_SECONDS = 2  # about what a process takes to load the libraries
Fit = tuple[dict, Callable[[], pd.DataFrame]]  # columns that say which fit it is, and the work


@dataclass(frozen=True)
class Runner:
    """`jobs` processes, by default one a core; or the Dask scheduler at the address `dask`."""

    jobs: int | None = None
    dask: str | None = None

    def run(self, fits: Iterable[Fit], total: int) -> pd.DataFrame:
        """The rows of all fits, in their order, with a progress bar on standard error."""
        progress = Progress(
            *Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)
        )
        with self._backend(), progress:
            tables = list(progress.track(self._results(iter(fits)), total, description="Fitting"))
        return pd.concat(tables, ignore_index=True)

    def _results(self, fits: Iterator[Fit]) -> Iterator[pd.DataFrame]:
        """Unless told where to fit, it starts here, as a small job ends before others load."""
        started = time.monotonic()
        for fit in fits:
            if self.jobs or self.dask or time.monotonic() - started > STARTING_SECONDS:
                parallel = joblib.Parallel(self.jobs or -1, return_as="generator")
                yield from parallel(joblib.delayed(_rows)(*each) for each in chain([fit], fits))
                return
            yield _rows(*fit)

    @contextmanager
    def _backend(self) -> Iterator[None]:
        if self.dask is None:
            yield
            return
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("--dask needs: pip install 'crowdtell[dask]'") from error
        try:
            client = Client(self.dask, timeout=10)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {self.dask}: {error}") from error
        with client, joblib.parallel_config("dask") as config:
            # Told of a cluster with one thread, joblib would quietly fit here instead.
            threads = config["backend"].effective_n_jobs
            config["backend"].effective_n_jobs = lambda jobs: max(threads(jobs), 2)
            yield


def _rows(columns: dict, work: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    rows = work()
    return pd.DataFrame(columns, rows.index).join(rows)
