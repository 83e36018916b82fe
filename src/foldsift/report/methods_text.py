"""The methods, as they were run."""

from foldsift.core.citations import WALD
from foldsift.methods.building import build
from foldsift.methods.estimator import describe
from foldsift.methods.registry import NO_SELECTION, Spec
from foldsift.report.words import Dossier, counted, interval
from foldsift.study.baselines import BOTH, TECHNICAL
from foldsift.study.results import Results
from foldsift.study.stats import bootstrap, paired, stability
from foldsift.study.stats.bootstrap import N_DRAWS, WIDENING_DOWN, WIDENING_UP


def _listed(items: list[str], separator: str = ";") -> str:
    return f"{separator} ".join(items[:-1]) + f"{separator * (len(items) > 2)} and " * (len(items) > 1) + items[-1]


def _in_words(spec: Spec) -> str:
    return "no selection" if spec["use"] == NO_SELECTION else describe(build(spec, 0))


def _study(results: Results) -> list[str]:
    design, versions, outer = results.design, results.versions, results.design.settings["outer"]
    libraries = ", ".join(f"{name} {versions[name]}" for name in ("snakemake", "scikit-learn", "numba"))
    sizes = _listed([*map(str, design.panels.values())] or [""], ",")
    selectors = [f"panels of {sizes} features"] * bool(design.panels)
    selectors += [_in_words(spec) for name, spec in design.selectors.items() if name not in design.panels]
    return [
        f"Data were analysed with foldsift {versions['foldsift']} "
        f"(Python {versions['python']}, {libraries}), with seed {design.seed}.",
        f"Performance was estimated by {counted(outer['repeats'], 'run')} "
        f"of stratified {outer['folds']}-fold cross-validation.",
        "All preparation, feature selection and model fitting were done inside each fold, on its training samples.",
        f"The selectors were: {_listed(selectors)}.",
        f"Each selection was used with {_listed([*map(_in_words, design.learners.values())])}.",
        "The area under the ROC curve (AUC) was pooled over the folds of a run and averaged over runs.",
        f"It was corrected for any choice of method by bootstrapping the held-out predictions ({N_DRAWS} draws; "
        "Tsamardinos et al. 2018).",
        "Its 95% interval spans both the bootstrap percentiles and a score interval whose standard error was "
        f"multiplied by {WIDENING_DOWN} below and {WIDENING_UP} above.",
        f"The whole procedure was repeated on {design.permutations} permutations of the labels."
        * bool(design.permutations),
        "Methods were compared with the plain SVM by the corrected resampled t-test (Nadeau and Bengio 2003)."
        * bool(design.plain_svm and design.selectors_that_are("elimination")),
        "Dataset difficulty is the mean AUC of six learners on all features (Wald et al. 2014)." * bool(design.raters),
        "Stability across folds was measured as in Nogueira et al. 2018." * bool(design.selecting),
    ]


def _preparation(about: Dossier) -> list[str]:
    facts, signature = about.outcome.facts, about.outcome.signature
    is_auto, transform = facts["prepare"] == "auto", facts["transform"]
    filling = (
        "the training median, or a low value where a feature was often missing" if is_auto else "the training median"
    )
    return [
        "Zeros were treated as missing." * transform["zero_is_missing"],
        f"Values were log2-transformed{'' if transform['zero_is_missing'] else ' after adding 1'}." * transform["log"],
        f"Each sample was scaled by {len(signature['references'])} reference features." * bool(signature["references"]),
        "Values were put on an inverse hyperbolic sine scale." * signature["is_abundance"],
        f"Missing values ({facts['missing']:,}) were replaced by {filling}." * bool(facts["missing"]),
        "Extreme values were clipped to limits from the training samples." * is_auto,
        f"The {facts['groups']} groups of related samples were never split." * (facts["groups"] < facts["samples"]),
        f"AUCs and permutations stayed within the {len(facts['batches'])} batches given by “{facts['batch']}”."
        * bool(facts["batch"] and about.results.data(about.name).batches is not None),
    ]


def _findings(about: Dossier) -> list[str]:
    design, row, n_candidates = about.results.design, about.row, about.outcome.headline["signature"]["candidates"]
    method = f"{_in_words(design.selectors[row['selector']])}, with {_in_words(design.learners[row['learner']])}"
    choice = "the smallest panel within 0.01 of the best" if design.signature_panels else "the best"
    said = [
        f"The signature's method was {method}"
        + f", as {choice} of {n_candidates} candidates" * (n_candidates > 1)
        + ".",
        f"On all samples it selected {counted(row['features'], 'feature')}, "
        f"and its cross-validated AUC was {interval(row)}.",
        f"The verdict was “{row['verdict']}”. {about.evidence}",
    ]
    if technical := about.rows("baselines", "model").get(TECHNICAL):
        said.append(f"Measures of sample quality alone gave an AUC of {interval(technical)}.")
    if both := about.rows("baselines", "model").get(BOTH):
        covariates = _listed(about.outcome.facts["covariates"], ",")
        said.append(
            f"The final model also used {covariates}; its gain in AUC over those alone was {interval(both, 'gain')}."
        )
    if about.has_panel:
        said.append(
            f"Held-out scores were calibrated by logistic regression. At a probability of {row['cutoff']:.3f}, "
            f"sensitivity was {row['sensitivity']:.2f} and specificity {row['specificity']:.2f}."
        )
    for found in about.table("validation").to_dict("records"):
        said.append(
            f"In {found['samples']} independent samples, the frozen model's AUC was {interval(found)}, with "
            f"sensitivity {found['sensitivity']:.2f} and specificity {found['specificity']:.2f}."
        )
    said += about.outcome.validation["notes"] if about.outcome.validation else []
    return said


def methods_paragraphs(dossiers: list[Dossier]) -> tuple[list[str], list[str]]:
    """One paragraph on the study and one on each dataset, and the references that they cite."""
    design, paragraphs = dossiers[0].results.design, [_study(dossiers[0].results)]
    for about in dossiers:
        size = f"The dataset {about.name} had {counted(about.outcome.facts['features'], 'feature')} and {about.counts}."
        paragraphs.append([size, *_preparation(about), *_findings(about)])
    texts = [" ".join(filter(None, sentences)) for sentences in paragraphs]
    cited = {getattr(build(design.selectors[name], 0), "citation", None) for name in design.selecting}
    cited |= {WALD, bootstrap.CITATION, paired.CITATION, stability.CITATION}
    return texts, sorted(citation.full for citation in cited if citation and citation.short in " ".join(texts))
