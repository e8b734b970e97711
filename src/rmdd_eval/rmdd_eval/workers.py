"""Runs one task on many recordings in local processes, of which any may die."""

import os
import signal
from collections import Counter, deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from rmdd_common.errors import InputError

J = TypeVar("J")
R = TypeVar("R")

_MAX_DEFAULT_WORKERS = 8  # each holds its own models
_TRIES = 2


@dataclass(frozen=True)
class Failure:
    message: str


DIED = Failure("each process that read it died; check that it plays elsewhere, and the free memory")


def attempt(task: Callable[[J], R], job: J) -> R | Failure:
    try:
        return task(job)
    except InputError as error:
        return Failure(str(error))
    except OSError as error:
        return Failure(f"{error}; check the path and its permissions")
    except Exception as error:  # one strange file must not cost a night's work on the others
        return Failure(f"{type(error).__name__}: {error}")


def run_locally(
    task: Callable[[J], R], jobs: Sequence[J], workers: int | None = None
) -> Generator[tuple[int, R | Failure], None, None]:
    """Each job's index and outcome, as they finish. A job whose process dies is tried again."""
    workers = workers or min(len(os.sched_getaffinity(0)), _MAX_DEFAULT_WORKERS)
    context = get_context("spawn")
    waiting = deque(range(len(jobs)))
    tries: Counter[int] = Counter()
    processes: dict[Any, Any] = {}
    busy: dict[Any, int] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                pipe = next((pipe for pipe in processes if pipe not in busy), None)
                if pipe is None:
                    pipe, theirs = context.Pipe()
                    process = context.Process(target=_serve, args=(task, theirs), daemon=True)
                    process.start()
                    processes[pipe] = process
                    theirs.close()
                busy[pipe] = index = waiting.popleft()
                tries[index] += 1
                with suppress(ConnectionError):  # a death is noticed below
                    pipe.send(jobs[index])
            ready: list[Any] = wait(list(busy))
            for pipe in ready:
                index = busy.pop(pipe)
                try:
                    outcome = pipe.recv()
                except (EOFError, ConnectionError):
                    processes.pop(pipe).join()
                    if tries[index] < _TRIES:
                        waiting.appendleft(index)
                        continue
                    outcome = DIED
                yield index, outcome
    finally:
        for process in processes.values():
            process.terminate()
            process.join()


def _serve(task: Callable[[Any], Any], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to take
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(attempt(task, pipe.recv()))
