"""Fast, leak-free feature selection for two-class omics data."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Loaded on first use, so that the command line starts without numba.
_HOMES = {
    "C45": "methods.learners.c45",
    "KNN": "methods.learners.knn",
    "Logistic": "methods.learners.logistic",
    "MLP": "methods.learners.mlp",
    "NaiveBayes": "methods.learners.bayes",
    "PlattSVM": "methods.learners.svm_platt",
    "GreedyWrapper": "methods.selectors.greedy",
    "LinearSVM": "methods.learners.svm",
    "SVMRFE": "methods.selectors.svm_rfe",
    "Multistart": "methods.selectors.multistart",
    "Join": "methods.selectors.join",
    "Ensemble": "methods.selectors.ensemble",
    "SubsetVote": "methods.voting",
    "Ridge": "methods.learners.ridge",
    "TTest": "methods.selectors.ttest",
    "Lasso": "methods.selectors.lasso",
    "Consensus": "methods.selectors.consensus",
    "LDA": "methods.learners.lda",
    "Panel": "methods.selectors.panel",
    "Prepare": "methods.preparation",
    "predict": "study.prediction",
    "InputError": "core.errors",
    "run_study": "report.notebook",
    "read_dataset": "readers.load",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'foldsift' has no attribute {name!r}")
    return getattr(import_module(f"foldsift.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
