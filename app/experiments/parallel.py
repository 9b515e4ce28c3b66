"""Many fits at once, on this machine or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import joblib
import pandas as pd
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from crowdtell.schema import InputError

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
            parallel = joblib.Parallel(self.jobs or -1, return_as="generator")
            results = parallel(joblib.delayed(_rows)(*fit) for fit in fits)
            tables = list(progress.track(results, total, description="Fitting"))
        return pd.concat(tables, ignore_index=True)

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
