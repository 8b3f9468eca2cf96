"""The one executor: a pool of processes, with bounded work in flight and results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import TypeVar

from medsem.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_IN_FLIGHT_A_WORKER = 3
# Workers whose parent was killed leave after this long.
_IDLE_SECONDS = 60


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
        yield from map(function, items)
        return
    # Unlike multiprocessing, loky does not run the user's script again in each worker.
    import loky

    pool = loky.ProcessPoolExecutor(
        workers, timeout=_IDLE_SECONDS, env={"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    )
    try:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) >= workers * _IN_FLIGHT_A_WORKER:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(kill_workers=True)
