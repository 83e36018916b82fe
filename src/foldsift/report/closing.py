"""The answer in a few lines, for the terminal."""

from foldsift.report.printing import printed
from foldsift.report.words import Dossier, counted, interval
from foldsift.study.prediction import in_words
from foldsift.study.results import Results


def _in_brief(about: Dossier) -> str:
    row = about.row
    lines = [f"{about.name}: {row['verdict']}. {about.evidence}"]
    method = f"{row['selector']} + {row['learner']}"
    lines += [f"Signature: AUC {interval(row)}, from {counted(row['features'], 'feature')} by {method}."]
    lines += [about.named_features] * about.has_panel
    lines += about.caveats
    if about.outcome.validation:
        lines += [f"Validation: {in_words(about.outcome.validation['figures'])}"]
    return "\n  ".join(lines)


def closing_words(results: Results) -> str:
    paragraphs = ["Each AUC is corrected for the choice of its method, and describes the procedure."]
    if len(results.design.selectors_that_are("wrapper")) > 1:
        title = "Table 2. Mean held-out AUC over all datasets, by learner and selector."
        paragraphs[:0] = [title, printed("overall", results.tables["overall"]).plain()]
    return "\n\n".join([*paragraphs, *(_in_brief(Dossier(results, name)) for name in results.outcomes)])
