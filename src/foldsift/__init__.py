"""Fast, leak-free feature selection for two-class omics data."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that the command line and a finished workflow start without numba.
_HOMES = {
    "C45": "learners.c45",
    "KNN": "learners.knn",
    "Logistic": "learners.logistic",
    "MLP": "learners.mlp",
    "NaiveBayes": "learners.bayes",
    "PlattSVM": "learners.svm_platt",
    "GreedyWrapper": "selectors.greedy",
    "LinearSVM": "learners.svm",
    "SVMRFE": "selectors.svm_rfe",
    "Multistart": "selectors.multistart",
    "Join": "selectors.join",
    "Ensemble": "selectors.ensemble",
    "SubsetVote": "vote",
    "Ridge": "learners.ridge",
    "TTest": "selectors.ttest",
    "Lasso": "selectors.lasso",
    "Consensus": "selectors.consensus",
    "predict": "prediction",
    "InputError": "errors",
    "read_dataset": "readers.load",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'foldsift' has no attribute {name!r}")
    return getattr(import_module(f"foldsift.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
