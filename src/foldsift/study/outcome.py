"""What a study found on one dataset."""

from collections.abc import Mapping
from dataclasses import dataclass

from foldsift.study.procedure import Record
from foldsift.study.scores import Evaluations, FoldRecords


@dataclass
class Outcome:
    """Each field is what one step returned, or what its job stored."""

    facts: Record
    folds: FoldRecords
    difficulty: Mapping[str, Evaluations]
    permutations: list[Record]
    headline: Record
    signature: Record
    validation: Record | None = None

    @property
    def null(self) -> list[float]:
        """The best method's AUC on each shuffle of the labels."""
        return [record["best_auc"] for record in self.permutations]

    def chosen(self, selector: str) -> list[set[int]]:
        return self.folds.chosen(selector, self.facts["features"])
