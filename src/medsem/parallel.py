"""The one executor: a pool of processes, with bounded work in flight and results in order."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import TypeVar

from medsem.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_IN_FLIGHT_A_WORKER = 3


def worker_count(requested: int | None, worthwhile: int) -> int:
    """All cores unless a number is requested, but no more than there is work for."""
    if requested is not None and requested < 1:
        raise InputError(f"--workers is {requested}. Give 1 or more.")
    if worthwhile <= 1:
        return 1
    import loky

    return min(requested or int(loky.cpu_count()), worthwhile)


def ordered_map(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    if workers == 1:
        yield from (_uninterrupted(function, item) for item in items)
        return
    # Unlike multiprocessing, loky does not run the user's script again in each worker.
    import loky

    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pool = loky.ProcessPoolExecutor(workers, initializer=_follow, initargs=(os.getpid(),), env=one_thread)
    try:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(_uninterrupted, function, item))
            if len(pending) >= workers * _IN_FLIGHT_A_WORKER:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(kill_workers=True)


def _uninterrupted(function: Callable[[Item], Result], item: Item) -> Result:
    """A batch's many small objects die with it, and searching them for cycles would take a tenth of its time."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return function(item)
    finally:
        if was_collecting:
            gc.enable()


def _follow(parent: int) -> None:
    """Leaves Ctrl-C to the parent, and ends this worker if the parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Windows gives an orphan no new parent.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
