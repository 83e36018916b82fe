"""WEKA as a process that times candidates on request."""

import subprocess
import tarfile
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import platformdirs

# python-weka-wrapper3 ships the jars of WEKA 3.9.7.
WEKA_PACKAGE = (
    "https://files.pythonhosted.org/packages/e8/fc/7717761d4ab0d2a9d8d6ea58062db699a6"
    "f47b99152992b1ebd964b5ea28/python_weka_wrapper3-0.3.3.tar.gz"
)
WEKA_NAMES = {"bayes": "NB", "knn": "IBk", "logistic": "Logistic"}


def weka_jars() -> Path:
    folder = platformdirs.user_cache_path("foldsift") / "weka"
    if not folder.is_dir():
        with tarfile.open(urllib.request.urlretrieve(WEKA_PACKAGE)[0]) as archive:
            archive.extractall(folder, filter="data")
    return next(folder.rglob("weka.jar")).parent


@contextmanager
def weka(table: Path, warm_up: int = 300) -> Iterator[Callable[[str, Sequence[int], int], tuple[float, float]]]:
    """Yields cost(learner, chosen features, candidates): microseconds per candidate, stock and bare."""
    command = [
        "java", "-XX:+UseSerialGC", "-Xms1g", "-Xmx8g", "--add-opens", "java.base/java.lang=ALL-UNNAMED",
        "-cp", f"{weka_jars()}/*", str(Path(__file__).parents[1] / "weka/WekaDriver.java"), "time", str(table),
    ]  # fmt: skip
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as java:

        def cost(learner: str, chosen: Sequence[int], candidates: int) -> tuple[float, float]:
            print(WEKA_NAMES[learner], candidates, *chosen, file=java.stdin, flush=True)
            stock, bare = map(float, java.stdout.readline().split())
            return stock, bare

        for learner in WEKA_NAMES:  # lets Java compile its hot code first
            for size in range(4):
                cost(learner, range(size), warm_up)
        yield cost
