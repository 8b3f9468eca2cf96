"""Time and peak memory of `medsem index` on 5,000 and 50,000 reviews, and of the commands that read the result.

python -m benchmarks.scale DATA [csv|xlsx]
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.data import rudrec, save_table, varied_copies


def measure(name: str, *arguments: object) -> None:
    started, peaks = time.perf_counter(), {}
    line = [sys.executable, "-m", "medsem", *map(str, arguments)]
    with psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as main:
        while main.poll() is None:
            with suppress(psutil.Error):
                for process in (main, *main.children()):
                    peaks[process.pid] = max(peaks.get(process.pid, 0), process.memory_info().rss / 1e6)
            time.sleep(0.1)
    if main.returncode:
        sys.exit(f"{name} failed: {' '.join(line)}")
    own, worker = peaks.pop(main.pid), max(peaks.values(), default=0)
    print(f"{name:24}{time.perf_counter() - started:8.1f} s   main {own:4.0f} MB   worker {worker:4.0f} MB", flush=True)


if __name__ == "__main__":
    reviews, ending = rudrec(Path(sys.argv[1])), sys.argv[2] if len(sys.argv) > 2 else "xlsx"
    for count in (5_000, 50_000):
        with tempfile.TemporaryDirectory() as name:
            table, index = save_table(Path(name, f"a.{ending}"), varied_copies(reviews, count)), Path(name, "index")
            measure(f"index {count:,}", "index", table, "--into", index)
            measure("  fast", "index", table, "--into", Path(name, "fast"), "--model", "fast")
            measure("  again", "index", table, "--into", index)
            measure("  search", "search", index, "головная боль")
            measure("  signals", "signals", index)
            for report in (Path(name, "report.html"), Path(name, "report.xlsx")):
                measure(f"  {report.name}", "report", index, "--output", report)
                print(f"    {report.stat().st_size / 1e6:.1f} MB")
