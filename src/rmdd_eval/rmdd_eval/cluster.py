"""Runs one task on many recordings on a Dask cluster that already exists."""

import logging
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from rmdd_common.errors import InputError
from rmdd_eval.workers import DIED, Failure, attempt

J = TypeVar("J")
R = TypeVar("R")

_CONNECT_S = 10


def run_on_cluster(
    task: Callable[[J], R], jobs: Sequence[J], address: str, say: Callable[[str], None]
) -> Generator[tuple[int, R | Failure], None, None]:
    """Like `run_locally`. The scheduler gives a dead worker's jobs to the others."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise InputError("--scheduler needs Dask; install RMDD with its `fleet` extra") from None
    for name in ("distributed", "distributed.client"):  # whose tracebacks become one line here
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"{address}: no Dask scheduler answers; give its address, as in tcp://HOST:8786"
        ) from None
    with client:
        if not client.nthreads():
            say(f"{address} has no workers yet; waiting for some")
        places = {client.submit(attempt, task, job, pure=False): i for i, job in enumerate(jobs)}
        for future in as_completed(list(places), loop=client.loop):
            index = places.pop(future)
            if future.cancelled() or client.status != "running":
                raise InputError(f"{address}: the scheduler went away; run this again to carry on")
            try:
                outcome = future.result()
            except KilledWorker:
                outcome = DIED
            except Exception as error:  # `attempt` lets none through, so the task never began
                outcome = Failure(f"a worker could not start on it ({error}); install RMDD there")
            future.release()
            yield index, outcome
