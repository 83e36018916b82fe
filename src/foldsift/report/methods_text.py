"""The methods paragraph, from the config that ran."""

from typing import Any

from foldsift.core.citations import WALD
from foldsift.methods.building import build
from foldsift.methods.estimator import describe
from foldsift.methods.registry import Spec
from foldsift.study.results import Results
from foldsift.study.stats import bootstrap, paired, stability
from foldsift.study.stats.bootstrap import N_DRAWS, WIDENING


def _listed(items: list[str], separator: str = ";") -> str:
    return f"{separator} ".join(items[:-1]) + f"{separator * (len(items) > 2)} and " * (len(items) > 1) + items[-1]


def _methods(specs: dict[str, Spec]) -> str:
    return _listed(["no selection" if spec["use"] == "all" else describe(build(spec, 0)) for spec in specs.values()])


def methods_paragraph(results: Results) -> tuple[str, list[str]]:
    """The paragraph and the references it cites."""
    design, versions, facts = results.design, results.versions, {n: o.facts for n, o in results.outcomes.items()}
    config, selectors, learners, n_methods = design.settings, design.selectors, design.learners, len(design.pairs)
    libraries = ", ".join(f"{name} {versions[name]}" for name in ("snakemake", "scikit-learn", "numba"))

    def sentence(text: str, applies: Any) -> str:
        names = [name for name, found in facts.items() if applies(found)]
        return f"{text} ({_listed(names, ',')})." if names else ""

    sentences = [
        f"Data were analysed with foldsift {versions['foldsift']} "
        f"(Python {versions['python']}, {libraries}), with seed {config['seed']}.",
        sentence("Zeros were treated as missing", lambda found: found["transform"]["zero_is_missing"]),
        sentence(
            "Values were log2-transformed, after adding 1 unless zeros were missing",
            lambda found: found["transform"]["log"],
        ),
        f"Performance was estimated by {config['outer']['repeats']} run{'s' * (config['outer']['repeats'] > 1)} "
        f"of stratified {config['outer']['folds']}-fold cross-validation.",
        sentence(
            "Related or identical samples were kept on one side of every split",
            lambda found: found["groups"] < found["samples"],
        ),
        sentence("Missing values were replaced by the training samples' medians", lambda found: found["missing"]),
        "All scaling, feature selection and model fitting were done inside each fold, on its training samples.",
        f"The selectors compared were: {_methods(selectors)}.",
        f"Each selection was used with {_methods(learners)}.",
        "The area under the ROC curve (AUC) was pooled over the folds of a run and averaged over runs.",
        (
            f"The AUC of the best of the {n_methods} combinations was corrected for that choice by"
            if n_methods > 1
            else "The AUC was estimated by"
        )
        + f" bootstrapping the held-out predictions ({N_DRAWS} draws; Tsamardinos et al. 2018).",
        "Its 95% interval spans both the bootstrap percentiles "
        f"and a score interval whose standard error was multiplied by {WIDENING}.",
        f"Its p-value came from repeating the whole procedure on {config['permutations']} permutations of the labels."
        * bool(config["permutations"]),
        "Methods were compared by the corrected resampled t-test (Nadeau and Bengio 2003)."
        * (
            len(selectors) > 1
            and any(spec["use"] == "all" or spec["use"].endswith(".TTest") for spec in selectors.values())
        ),
        "Dataset difficulty is the mean AUC of six learners on all features (Wald et al. 2014)." * config["difficulty"],
        "The reported signature was selected on all samples, "
        "and its stability across folds was measured as in Nogueira et al. 2018.",
    ]
    text = " ".join(filter(None, sentences))
    cited = {getattr(build(selectors[name], 0), "citation", None) for name in design.selecting}
    cited |= {WALD, bootstrap.CITATION, paired.CITATION, stability.CITATION}
    return text, sorted(citation.full for citation in cited if citation and citation.short in text)
