"""Wall time and peak memory of `read_dataset` beside library readers, each in a fresh process."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
from bench import Bench, header, row

# Each must end with a matrix of samples by features. The libraries are told where the numbers are.
READERS = {
    "wide": {
        "foldsift": "read_dataset(path).X",
        "numpy": "np.loadtxt(path, delimiter=',', skiprows=1, usecols=range(2, p + 2))",
        "polars": "pl.read_csv(path, infer_schema_length=1)[:, 2:].to_numpy()",
    },
    "tall": {
        "foldsift": "read_dataset(path).X",
        "numpy": "np.loadtxt(path, delimiter=',', skiprows=2, usecols=range(1, n + 1)).T",
        "polars": "pl.read_csv(path, skip_rows=2, has_header=False)[:, 1:].to_numpy().T",
    },
}
TIMED = """
import re, time, numpy as np, polars as pl
from foldsift import read_dataset
peak = lambda: int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) * 1024
path, n, p, before, start = {path!r}, {n}, {p}, peak(), time.perf_counter()
assert {reader}.shape == (n, p)
print(time.perf_counter() - start, (peak() - before) / (8 * n * p))
"""


def write_table(path: Path, n: int, p: int) -> None:
    rng, samples, genes = np.random.default_rng(0), [f"s{i}" for i in range(n)], [f"g{j}" for j in range(p)]
    classes = ["ab"[i % 2] for i in range(n)]
    if path.stem == "wide":
        top, starts, width = [["sample", "class", *genes]], [*map(",".join, zip(samples, classes, strict=True))], p
    else:
        top, starts, width = [["gene", *samples], ["class", *classes]], genes, n
    with path.open("w") as file:
        file.writelines(",".join(cells) + "\n" for cells in top)
        for start in starts:
            file.write(f"{start},{pl.Series(rng.normal(8, 2, width).round(4)).cast(str).str.join(',').item()}\n")


def against_libraries(bench: Bench, n: int = 400, p: int = 55_000) -> None:
    header("Layout", "Reader", "Seconds", "Peak memory / matrix")
    for layout, readers in READERS.items():
        write_table(path := bench.scratch / f"{layout}.csv", n, p)
        for name, reader in readers.items():
            command = [sys.executable, "-c", TIMED.format(path=str(path), n=n, p=p, reader=reader)]
            seconds, memory = np.median([[*map(float, subprocess.check_output(command).split())] for _ in range(3)], 0)
            row(layout, name, f"{seconds:.2f}", f"{memory:.1f}")
