"""The names a config can use. Each stands for a class and its parameters, and imports nothing."""

from typing import Any

Spec = dict[str, Any]  # {"use": import path, parameter: value, ...}; a value may be a Spec itself

LEARNERS: dict[str, Spec] = {
    "knn": {"use": "foldsift.learners.knn.KNN"},
    "logistic": {"use": "foldsift.learners.logistic.Logistic"},
    "bayes": {"use": "foldsift.learners.bayes.NaiveBayes"},
    "svm": {"use": "foldsift.learners.svm.LinearSVM"},
    "ridge": {"use": "foldsift.learners.ridge.Ridge"},
    "mlp": {"use": "foldsift.learners.mlp.MLP"},
    "svm-platt": {"use": "foldsift.learners.svm_platt.PlattSVM"},
    "c45": {"use": "foldsift.learners.c45.C45"},
    "c45-unpruned": {"use": "foldsift.learners.c45.C45", "prune": False, "laplace": True},
}

GREEDY = "foldsift.selectors.greedy.GreedyWrapper"
NO_SELECTION = "all"

SELECTORS: dict[str, Spec] = {
    "all": {"use": NO_SELECTION},
    "greedy": {"use": GREEDY},
    "greedy-knn": {"use": GREEDY, "estimator": LEARNERS["knn"]},
    "greedy-logistic": {"use": GREEDY, "estimator": LEARNERS["logistic"]},
    "greedy-bayes": {"use": GREEDY, "estimator": LEARNERS["bayes"]},
    "svm-rfe": {"use": "foldsift.selectors.svm_rfe.SVMRFE"},
    "multistart": {"use": "foldsift.selectors.multistart.Multistart"},
    "join": {"use": "foldsift.selectors.join.Join"},
    "ensemble": {"use": "foldsift.selectors.ensemble.Ensemble"},
    "ttest": {"use": "foldsift.selectors.ttest.TTest"},
    "lasso": {"use": "foldsift.selectors.lasso.Lasso"},
    "consensus": {"use": "foldsift.selectors.consensus.Consensus"},
}

CROSS_VALIDATING = (GREEDY, SELECTORS["lasso"]["use"], SELECTORS["consensus"]["use"])  # they take inner.folds
DIFFICULTY_LEARNERS = ("knn", "mlp", "bayes", "svm-platt", "c45", "c45-unpruned")


def chain_settings(selector: Spec) -> Spec | None:
    """The SVM-RFE runs that this selector combines, if it is one that does."""
    if selector["use"] not in (SELECTORS[name]["use"] for name in ("multistart", "join", "ensemble")):
        return None
    shared: Spec = {key: selector[key] for key in ("thresholds", "C", "holdout", "random_state") if key in selector}
    return {"use": "foldsift.selectors.runs.MultiRunSelector", **shared}
