"""The jobs of a local batch that has no record yet. None can be out of date, so they are called in order.

Snakemake would spend longer on planning and tracking most of them than they take.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from foldsift.core.files import on_disk
from foldsift.jobs import folds
from foldsift.jobs.logs import JobError
from foldsift.jobs.notes import Note
from foldsift.jobs.permutations import permute
from foldsift.study.design import Design


@dataclass
class Steps:
    """`patterns` holds each rule's output and log. `members` are folds by name, or permutations by number."""

    design: Design
    patterns: dict[str, tuple[str, str]]
    name: str
    dataset: str
    is_prepared: bool
    members: list[Any]
    _unmade: set[str] = field(default_factory=set)

    def run(self, marker: str) -> bool:
        """Whether all succeeded. As with --keep-going, a failure stops only the steps that need its record."""
        for member in Note(marker).following(self.members):
            if isinstance(member, int):
                self._step("permute", {"number": member}, {}, permute, self.dataset, self.design, member)
            else:
                self._fold(member)
        return not self._unmade

    def _fold(self, fold: str) -> None:
        """What rules/folds.smk asks for."""
        design, inputs = self.design, {"dataset": self.dataset, "preparation": ""}

        def step(rule: str, function: Callable[..., None], spec: Any, more: dict[str, str], **names: str) -> str:
            return self._step(rule, {"fold": fold, **names}, inputs | more, function, inputs | more, spec)

        place = design.seed, design.folds[fold], design.n_folds
        split = inputs["split"] = self._step("split", {"fold": fold}, inputs, folds.split, self.dataset, *place)
        if self.is_prepared:
            inputs["preparation"] = self._step("prepare", {"fold": fold}, inputs, folds.prepare, self.dataset, split)
        chains = {name: step("chains", folds.chains, spec, {}, search=name) for name, spec in design.searches.items()}
        for selector, spec in design.selectors.items():
            search = chains.get(design.search_of.get(selector, ""), "")
            selection = step("select", folds.select, spec, {"chains": search}, selector=selector)
            for name, learner in design.learners.items():
                step("evaluate", folds.evaluate, learner, {"selection": selection}, selector=selector, learner=name)
        for name, learner in design.raters.items():
            step("rate_difficulty", folds.evaluate, learner, {}, rater=name)

    def _step(
        self, rule: str, names: dict[str, Any], inputs: dict[str, str], function: Callable[..., None], *arguments: Any
    ) -> str:
        """Gives the path of its record."""
        wildcards = {key: on_disk(name) for key, name in (names | {"dataset": self.name}).items()}
        out, log = (pattern.format(**wildcards) for pattern in self.patterns[rule])
        Path(log).unlink(missing_ok=True)
        try:
            if self._unmade.isdisjoint(inputs.values()):
                function(*arguments, out=out, log=log)
                return out
        except JobError:
            pass  # its log has the cause
        self._unmade.add(out)
        return out
