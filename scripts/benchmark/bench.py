"""What the parts share: the data, the clocks and the tables."""

import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import psutil

from foldsift import read_dataset
from foldsift.methods.preparation import medians

ROOT, OURS = Path(__file__).resolve().parents[2], Path(sys.prefix)


class Cost(NamedTuple):
    wall: float
    cpu: float
    gigabytes: float


@dataclass
class Bench:
    data: Path
    baseline: Path
    scratch: Path
    repeats: int

    def table(self, name: str) -> Path:
        return next(self.data.rglob(f"{name}.csv.xz"))

    def arrays(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """As read, with medians for blanks."""
        data = read_dataset(self.table(name))
        return np.ascontiguousarray(np.where(np.isnan(data.X), medians(data.X), data.X)), data.y

    def written(self, name: str, X: np.ndarray, y: np.ndarray) -> Path:
        with (path := self.scratch / f"{name}.csv").open("w") as file:
            file.write("sample,class," + ",".join(f"g{j}" for j in range(X.shape[1])) + "\n")
            for i, row in enumerate(X.round(4)):
                file.write(f"s{i},{'ab'[int(y[i])]},{pl.Series(row).cast(str).str.join(',').item()}\n")
        return path

    def run(self, venv: Path, command: str, cache: Path | None = None) -> Cost:
        """A shell command, in the scratch folder. Memory is the peak over all its processes, shared pages once."""
        environment = os.environ | {"PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        environment |= {"FOLDSIFT_CACHE": str(cache)} if cache else {}
        start, peaks, ended = time.perf_counter(), [0], threading.Event()
        process = subprocess.Popen(f"({command}) > run-$$.log 2>&1", shell=True, cwd=self.scratch, env=environment)

        def watch() -> None:
            while not ended.wait(1):
                with suppress(psutil.Error):
                    family = psutil.Process(process.pid).children(recursive=True)
                    peaks.append(sum(member.memory_full_info().pss for member in family))

        threading.Thread(target=watch, daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        ended.set()
        if status:
            sys.exit(f"{command} failed:\n{(self.scratch / f'run-{process.pid}.log').read_text()}")
        return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, max(peaks) / 1e9)


def simulate(n: int, p: int) -> tuple[np.ndarray, np.ndarray]:
    """Noise, with a shift in the first 20 features, or in half of them if they are few."""
    X, y = np.random.default_rng(n + p).normal(size=(n, p)), (np.arange(n) % 5 < 2).astype(int)
    X[:, : min(20, p // 2)] += 0.6 * y[:, None]
    return X, y


def cpu_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median over some runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return statistics.median(times)


def two_at_once(function: Callable[..., Any], *columns: Iterable[Any]) -> list[Any]:
    """For commands on one core each, of which only the CPU time counts."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(function, *columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|---|" + "--:|" * (len(titles) - 1))
