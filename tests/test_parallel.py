import os
import subprocess
import sys
from concurrent.futures import BrokenExecutor
from itertools import count, islice

import pytest

from medsem.parallel import ordered_map


def test_results_keep_their_order_and_an_endless_input_is_not_read_ahead():
    numbers = count()
    results = ordered_map(lambda number: (number, os.getpid()), numbers, workers=2)
    first = list(islice(results, 20))
    results.close()
    assert [number for number, _ in first] == list(range(20))
    assert os.getpid() not in {process for _, process in first}
    assert next(numbers) < 30


@pytest.mark.parametrize(
    ("fault", "error"), [(lambda: 1 / 0, ZeroDivisionError), (lambda: os._exit(1), BrokenExecutor)]
)
def test_a_failing_worker_ends_the_run(fault, error):
    with pytest.raises(error):
        list(ordered_map(lambda number: fault() if number == 7 else number, range(20), workers=2))


def test_workers_do_not_outlive_a_killed_parent():
    script = (
        "import itertools, os; from medsem.parallel import ordered_map\n"
        "for _ in ordered_map(abs, itertools.count(), workers=2): os._exit(9)"
    )
    # The workers share the parent's pipes, so this returns only when they are gone too.
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60, check=False).returncode == 9
