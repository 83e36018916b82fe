"""The answer in a few lines, for the terminal."""

from typing import Any

from foldsift.report.printing import printed
from foldsift.study.design import Design
from foldsift.study.results import Results

LEVEL = 0.05


def has_signal(headline: dict[str, Any], n_permutations: int) -> bool:
    """By the permutation test if it has enough permutations to reach the level, and else by the interval."""
    return headline["p_value"] <= LEVEL if 1 / (n_permutations + 1) <= LEVEL else headline["auc_low"] > 0.5


def interval(estimate: dict[str, Any]) -> str:
    return f"{estimate['auc']:.2f} (95% interval {estimate['auc_low']:.2f} to {estimate['auc_high']:.2f})"


def _in_brief(design: Design, headline: dict[str, Any], signature: dict[str, Any]) -> str:
    verdict = "signal" if has_signal(headline, design.permutations) else "no evidence of signal"
    p = f", p = {headline['p_value']:.3g}" if design.permutations else ""
    method = f"{headline['selector']} + {headline['learner']}"
    lead = f"{headline['dataset']}: {verdict}. AUC {interval(headline)}{p}, by {method}."
    small = f"{signature['features']:,} feature(s), by {signature['selector']} + {signature['learner']}"
    if (signature["selector"], signature["learner"]) != (headline["selector"], headline["learner"]):
        small += f", at a cost of {signature['cost']:.2f} in AUC"
    no_selection_won = "No selection beat using all features. " * (headline["selector"] not in design.selecting)
    return f"{lead}\n  {no_selection_won if design.selecting else ''}Signature: {small}."


def closing_words(results: Results) -> str:
    answers = zip(*(results.tables[name].to_dict("records") for name in ("headline", "signatures")), strict=True)
    paragraphs = [
        "Table 2. Mean held-out AUC over all datasets, by learner and selector.",
        printed("overall", results.tables["overall"]).plain(),
        "The best method of each dataset. Its AUC is corrected for having picked it, and describes the procedure.",
        "\n".join(_in_brief(results.design, *answer) for answer in answers),
    ]
    return "\n\n".join(paragraphs)
