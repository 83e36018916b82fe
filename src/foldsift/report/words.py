"""What there is to say about one dataset, in plain words. Every number comes from a table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from foldsift.study.baselines import BOTH, CLINICAL, TECHNICAL
from foldsift.study.outcome import Outcome
from foldsift.study.results import Results
from foldsift.study.tables.headline import CONFOUNDED, LEVEL, SIGNAL, has_full_test

Row = Mapping[str, Any]
VERDICTS = {SIGNAL: "There is signal", CONFOUNDED: "Confounded: do not report this signature"}
RATES, MUCH_WORSE, FEW_IN_BATCH = ("sensitivity", "specificity"), 0.15, 8
MUCH_BETTER, FEW_SAMPLES, UNSTABLE, MOST_NAMED = 0.05, 15, 0.4, 15


def interval(estimate: Row, name: str = "auc", label: str = "95% interval ") -> str:
    value, low, high = [
        f"{estimate[key]:{'+z' * (name == 'gain')}.2f}" for key in (name, f"{name}_low", f"{name}_high")
    ]
    return f"{value} ({label}{low} to {high})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def short_id(feature: str) -> str:
    """A protein group is known by its first member."""
    return re.sub(r";.*", ";…", feature) if len(feature) > 24 else feature


def feature_label(row: Row) -> str:
    return f"{row['name']} ({short_id(row['feature'])})" if row["name"] else short_id(row["feature"])


def against(rival: Row, title: str) -> str:
    """A row of the comparisons. Both sides are corrected for the choice of their method."""
    outcome = (
        "clearly ahead"
        if rival["gain_low"] > 0
        else "clearly behind"
        if rival["gain_high"] < 0
        else "not clearly different"
    )
    return f"{title} reaches {rival['auc']:.2f}. The signature is {outcome}, at {interval(rival, 'gain')}."


@dataclass
class Dossier:
    results: Results
    name: str

    @property
    def outcome(self) -> Outcome:
        return self.results.outcomes[self.name]

    def table(self, title: str) -> pd.DataFrame:
        """This dataset's rows of a table; none if the study has no such table."""
        table = self.results.tables.get(title, pd.DataFrame({"dataset": []}))
        return table[table["dataset"] == self.name]

    def rows(self, title: str, by: str) -> dict[Any, Row]:
        return {row[by]: row for row in self.table(title).to_dict("records")}

    @cached_property
    def row(self) -> Row:
        return self.table("signatures").to_dict("records")[0]

    @property
    def classes(self) -> list[str]:
        """The negative and the positive."""
        return list(self.outcome.facts["classes"])

    @property
    def has_signal(self) -> bool:
        return self.row["verdict"] == SIGNAL

    @property
    def has_panel(self) -> bool:
        """Whether there are features worth reporting."""
        return self.has_signal and self.row["features"] > 0

    @property
    def counts(self) -> str:
        by_class = " and ".join(f"{count} {name}" for name, count in self.outcome.facts["classes"].items())
        return f"{counted(self.outcome.facts['samples'], 'sample')}: {by_class}"

    @property
    def named_features(self) -> str:
        features = self.outcome.signature["features"]
        more = f" and {len(features) - MOST_NAMED} more" * (len(features) > MOST_NAMED)
        return ", ".join(map(feature_label, features[:MOST_NAMED])) + more

    @property
    def verdict(self) -> str:
        if self.has_signal and self.row["auc_low"] <= 0.5:
            return "There is signal, but it is weak"
        return VERDICTS.get(self.row["verdict"], "No evidence of signal")

    @property
    def shuffles(self) -> int:
        return (
            len(self.outcome.null) if has_full_test(self.outcome) else self.outcome.signature["quick_test"]["shuffles"]
        )

    @property
    def evidence(self) -> str:
        row = self.row
        if row["verdict"] == CONFOUNDED:
            return f"The cause: {row['confounder']}."
        by_interval = "The whole interval lies above chance (0.5)."
        if pd.isna(row["p_value"]):
            return by_interval
        is_its_own = has_full_test(self.outcome) or row["selector"] in self.results.design.panels
        tested = "" if is_its_own else ", with small panels in place of this method"
        test = f"(p = {row['p_value']:.2g}, {self.shuffles} shuffles{tested})"
        if row["p_value"] <= LEVEL:
            return f"Shuffled labels rarely did as well {test}."
        return (
            f"{by_interval} A permutation test is less sure {test}."
            if self.has_signal
            else f"Shuffled labels often did as well {test}."
        )

    @cached_property
    def caveats(self) -> list[str]:
        """What undermines the verdict, or a signature that has signal."""
        found, row, baselines = [], self.row, self.rows("baselines", "model")
        comparable = sum(sum(counts) for counts in self.outcome.facts["batches"].values() if min(counts))
        if 0 < comparable < self.outcome.facts["samples"] / 2:
            found.append(
                f"Class and batch mostly coincide. The AUC rests on the {comparable} samples in mixed batches."
            )
        if not self.has_signal:
            return found
        if row["auc_low"] <= 0.5:
            found.append("The signature's own interval reaches down to chance, so it may be of no use.")
        rival = self.rows("comparisons", "rival").get("all features")
        if rival and rival["gain"] < -MUCH_BETTER:
            found.append(f"The signal seems spread thin: a model on all features reaches {rival['auc']:.2f}.")
        if TECHNICAL in baselines and baselines[TECHNICAL]["auc_low"] > 0.5:
            found.append(
                f"The classes differ in sample quality too, which alone reaches {baselines[TECHNICAL]['auc']:.2f}."
            )
        if BOTH in baselines and baselines[BOTH]["gain_low"] <= 0:
            found.append(
                f"It adds nothing clear to the covariates, which alone reach {baselines[CLINICAL]['auc']:.2f}."
            )
        for batch in self.table("batches").to_dict("records"):
            for rate, size in zip(RATES, (batch["positive"], batch["negative"]), strict=True):
                if size >= FEW_IN_BATCH and batch[rate] < row[rate] - 2 * MUCH_WORSE:
                    found.append(
                        f"One cut-off does not suit every batch: {rate} is {batch[rate]:.2f} in {batch['batch']}."
                    )
        if self.outcome.validation:
            figures = self.outcome.validation["figures"]
            if figures["auc_low"] <= 0.5 or figures["auc_high"] < row["auc"]:
                found.append(f"It did less well in the validation cohort, with an AUC of {figures['auc']:.2f}.")
            if figures["auc_low"] > 0.5 and any(figures[rate] < row[rate] - MUCH_WORSE for rate in RATES):
                found.append("Its cut-off does not carry over to the validation cohort.")
            found += self.outcome.validation["notes"]
        stability = self.rows("stability", "selector").get(row["selector"])
        if stability and stability["nogueira"] < UNSTABLE:
            found.append(
                f"The list is unstable (index {stability['nogueira']:.2f}): new samples would give another list."
            )
        if (fewest := min(self.outcome.facts["classes"].values())) < FEW_SAMPLES:
            found.append(f"One class has only {fewest} samples, so the cut-off is rough.")
        return found
