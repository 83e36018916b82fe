"""The names a config can use. Each stands for a class and its parameters, and imports nothing."""

from typing import Any

Spec = dict[str, Any]  # {"use": import path, parameter: value, ...}; a value may be a Spec itself

LEARNERS: dict[str, Spec] = {
    "knn": {"use": "foldsift.methods.learners.knn.KNN"},
    "logistic": {"use": "foldsift.methods.learners.logistic.Logistic"},
    "bayes": {"use": "foldsift.methods.learners.bayes.NaiveBayes"},
    "svm": {"use": "foldsift.methods.learners.svm.LinearSVM"},
    "ridge": {"use": "foldsift.methods.learners.ridge.Ridge"},
    "lda": {"use": "foldsift.methods.learners.lda.LDA"},
    "mlp": {"use": "foldsift.methods.learners.mlp.MLP"},
    "svm-platt": {"use": "foldsift.methods.learners.svm_platt.PlattSVM"},
    "c45": {"use": "foldsift.methods.learners.c45.C45"},
    "c45-unpruned": {"use": "foldsift.methods.learners.c45.C45", "prune": False, "laplace": True},
}

GREEDY = "foldsift.methods.selectors.greedy.GreedyWrapper"
NO_SELECTION = "all"

SELECTORS: dict[str, Spec] = {
    "all": {"use": NO_SELECTION},
    "panel": {"use": "foldsift.methods.selectors.panel.Panel"},
    "greedy": {"use": GREEDY},
    "greedy-knn": {"use": GREEDY, "estimator": LEARNERS["knn"]},
    "greedy-logistic": {"use": GREEDY, "estimator": LEARNERS["logistic"]},
    "greedy-bayes": {"use": GREEDY, "estimator": LEARNERS["bayes"]},
    "svm-rfe": {"use": "foldsift.methods.selectors.svm_rfe.SVMRFE"},
    "multistart": {"use": "foldsift.methods.selectors.multistart.Multistart"},
    "join": {"use": "foldsift.methods.selectors.join.Join"},
    "ensemble": {"use": "foldsift.methods.selectors.ensemble.Ensemble"},
    "ttest": {"use": "foldsift.methods.selectors.ttest.TTest"},
    "lasso": {"use": "foldsift.methods.selectors.lasso.Lasso"},
    "consensus": {"use": "foldsift.methods.selectors.consensus.Consensus"},
}

DIFFICULTY_LEARNERS = ("knn", "mlp", "bayes", "svm-platt", "c45", "c45-unpruned")
PANEL_SIZES = (1, 2, 3, 5, 8, 10, 15, 20, 30)  # the plain name `panel` stands for all of these
