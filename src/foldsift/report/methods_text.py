"""The methods paragraph, from the config that ran."""

from typing import Any

from foldsift.building import build
from foldsift.registry import Spec
from foldsift.stats.bootstrap import N_DRAWS, WIDENING

REFERENCES = {
    "Wald et al. 2014": "Wald R, Khoshgoftaar TM, Napolitano A. Optimizing wrapper-based feature selection "
    "for use on bioinformatics data. Proceedings of FLAIRS, 2014.",
    "Jong et al. 2004": "Jong K, Marchiori E, Sebag M, van der Vaart A. Feature selection in proteomic pattern data "
    "with support vector machines. Proceedings of CIBCB, 2004.",
    "Tsamardinos et al. 2018": "Tsamardinos I, Greasidou E, Borboudakis G. Bootstrapping the out-of-sample predictions "
    "for efficient and accurate cross-validation. Machine Learning, 2018.",
    "Nogueira et al. 2018": "Nogueira S, Sechidis K, Brown G. On the stability of feature selection algorithms. "
    "Journal of Machine Learning Research, 2018.",
    "Nadeau and Bengio 2003": "Nadeau C, Bengio Y. Inference for the generalization error. Machine Learning, 2003.",
}
_RUNS = "SVM-RFE runs (C = {C:g}, thresholds {thresholds}, {holdout:.0%} hold-out; Jong et al. 2004)"
# By class. The fields are its parameters.
DESCRIPTIONS = {
    "KNN": "distance-weighted 5-nearest neighbours",
    "Logistic": "logistic regression",
    "NaiveBayes": "naive Bayes",
    "LinearSVM": "a linear support vector machine (C = {C:g})",
    "Ridge": "L2-penalised logistic regression (C = {C:g})",
    "MLP": "a perceptron with three hidden units",
    "PlattSVM": "a linear support vector machine with logistic output (C = {C:g})",
    "C45": "a C4.5 tree (pruning: {prune})",
    "GreedyWrapper": "greedy forward selection of up to {max_features} features "
    "by the {cv}-fold AUC of {estimator} (Wald et al. 2014)",
    "SVMRFE": "SVM-RFE (C = {C:g}, step {step}), keeping {n_features_to_select}",
    "Multistart": f"the best of several {_RUNS}",
    "Join": f"the features found by more than {{more_than}} of several {_RUNS}",
    "Ensemble": f"a vote over the subsets of several {_RUNS}",
    "TTest": "the {size} features with the largest absolute t statistic",
    "Lasso": "L1-penalised logistic regression with its penalty chosen by {cv}-fold cross-validation",
    "Consensus": "the {size} features chosen most often by naive Bayes wrappers "
    "on {n_subsamples} subsamples of {share:.0%}",
}


def _listed(items: list[str], separator: str = ";") -> str:
    return f"{separator} ".join(items[:-1]) + f"{separator * (len(items) > 2)} and " * (len(items) > 1) + items[-1]


def _described(estimator: Any) -> str:
    if not type(estimator).__module__.startswith("foldsift."):
        return " ".join(repr(estimator).split())
    values = estimator.get_params(deep=False)
    if "estimator" in values:
        values["estimator"] = _described(values["estimator"])
    if "thresholds" in values:
        values["thresholds"] = ", ".join(map(str, values["thresholds"]))
    if "n_features_to_select" in values:
        count = values["n_features_to_select"]
        values["n_features_to_select"] = (
            f"{count} features" if count else f"the subset best on a {values['holdout']:.0%} hold-out"
        )
    return DESCRIPTIONS.get(type(estimator).__name__, type(estimator).__name__).format(**values)


def _methods(specs: dict[str, Spec]) -> str:
    return _listed(["no selection" if spec["use"] == "all" else _described(build(spec, 0)) for spec in specs.values()])


def methods_paragraph(
    provenance: dict[str, Any], selectors: dict[str, Spec], learners: dict[str, Spec], facts: dict[str, dict[str, Any]]
) -> tuple[str, list[str]]:
    """The paragraph and the references it cites. `facts` are the datasets' descriptions."""
    config, versions, n_methods = provenance["config"], provenance["versions"], len(selectors) * len(learners)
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
    return text, sorted(reference for key, reference in REFERENCES.items() if key in text)
