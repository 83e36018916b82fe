"""Estimators that tests name in a config."""

import os
import signal
import sys
import time
from pathlib import Path

from foldsift import NaiveBayes


class Contrary(NaiveBayes):
    def decision_function(self, X):
        return -super().decision_function(X)


class FailsOnOneFold(NaiveBayes):
    """Fails while the file `fault` exists, in the fold whose training samples lack the value 99."""

    def __init__(self, fault=""):
        self.fault = fault

    def fit(self, X, y):
        if Path(self.fault).exists() and X.max() < 99:
            with Path(f"{self.fault}.tries").open("a") as tries:
                tries.write("x")
            raise RuntimeError("failed on purpose")
        return super().fit(X, y)


class Waits(NaiveBayes):
    """Leaves the file `waiting` and hangs, unless the file `released` exists."""

    def fit(self, X, y):
        if not Path("released").exists():
            Path("waiting").touch()
            time.sleep(120)
        return super().fit(X, y)


class Exits(NaiveBayes):
    def fit(self, X, y):
        sys.exit(3)


class IsKilled(NaiveBayes):
    def fit(self, X, y):
        os.kill(os.getpid(), signal.SIGKILL)
