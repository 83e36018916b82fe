"""Estimators that tests name in a config."""

from foldsift import NaiveBayes


class Contrary(NaiveBayes):
    def decision_function(self, X):
        return -super().decision_function(X)
