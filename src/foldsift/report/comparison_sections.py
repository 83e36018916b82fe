"""The sections that compare methods, and the two papers' questions."""

import pandas as pd

from foldsift.report import method_charts
from foldsift.report.blocks import Section
from foldsift.report.formats import Printed
from foldsift.report.printing import printed, printed_methods
from foldsift.report.words import Dossier, against, counted, interval
from foldsift.study.results import Results
from foldsift.study.tables.headline import LEVEL


def methods_compared(about: Dossier) -> Section | None:
    design, (best,) = about.results.design, about.table("headline").to_dict("records")
    charts = [method_charts.methods_chart(about)] if len(design.pairs) > 1 else []
    charts += [method_charts.optimism_chart(about)] if len(design.selectors_that_are("wrapper")) > 1 else []
    charts += [method_charts.null_chart(about)] if design.permutations else []
    lead = (
        "A method is a selector, which picks features, plus a learner, which uses them. Taking the best of all "
        f"{len(design.pairs)} methods, whatever its size, is a procedure of its own, with an AUC of {interval(best)}. "
        f"Here the first place went to {best['selector']} + {best['learner']}."
    ) * (len(design.pairs) > 1)
    rivals = about.rows("comparisons", "rival") if about.has_signal else {}
    titles = {"t-test": "Selection by t-test"} | (
        {} if len(about.table("sizes")) > 1 else {"all features": "The model on all features"}
    )
    others = [against(rivals[key], title) for key, title in titles.items() if key in rivals]
    return Section("compared", "The methods compared", [lead, *others, charts]) if charts else None


def _wrapper_answer(results: Results, wrappers: list[str]) -> str:
    aucs = results.tables["overall"].set_index("learner")[wrappers]
    best, winners = aucs.mean().idxmax(), aucs.idxmax(axis=1)
    inside = {name: str(results.design.selectors[name].get("estimator", {}).get("use")) for name in wrappers}
    own = [name for name in aucs.index if results.design.learners[name]["use"] in inside.values()]
    matched = sum(inside[winners[name]] == results.design.learners[name]["use"] for name in own)
    text = (
        f"{best} had the highest AUC on average, and came first for {(winners == best).sum()} of the "
        f"{counted(len(aucs), 'learner')} outside. In a name like greedy-bayes, the second half is the learner inside."
    )
    if own:
        text += f" Of {counted(len(own), 'learner')} tried in both places, {matched} did best with the same one inside."
    if "friedman" not in results.tables:
        return f"{text} The order is not tested: that takes three wrappers and several datasets."
    p = results.tables["friedman"]["p_value"].iloc[0]
    outcome = "differ by more than chance" if p <= LEVEL else "differ by no more than chance would give"
    return f"{text} Across the datasets, the wrappers {outcome} (Friedman test, p = {p:.2g})."


def _elimination_answer(methods: pd.DataFrame) -> str:
    tested = methods.dropna(subset="accuracy_p_holm")
    clear = tested[tested["accuracy_p_holm"] <= LEVEL]
    gains = [f"{row.selector} on {row.dataset}" for row in clear[clear["accuracy_difference"] > 0].itertuples()]
    return (
        f"Of {counted(len(tested), 'comparison')}, {len(gains)} showed a gain in accuracy and "
        f"{len(clear) - len(gains)} a loss, once adjusted for the number of methods."
    ) + f" The gains: {', '.join(gains)}." * bool(gains)


def papers_questions(results: Results) -> list[Section]:
    design, tables, sections = results.design, results.tables, []
    if len(wrappers := design.selectors_that_are("wrapper")) > 1:
        # With one dataset, the other tables would only repeat Table 2.
        wanted = ["datasets", "overall", "by_difficulty", "by_balance"] if len(results.outcomes) > 1 else ["overall"]
        blocks = [printed(name, tables[name]) for name in wanted if name in tables]
        caution = "The tables' AUCs are not corrected for picking the best, so the highest flatters its method."
        charts = (
            [method_charts.overall_heat_map(tables["overall"])]
            if len(results.outcomes) > 1 and len(design.learners) > 1
            else []
        )
        title = "Which learner is best inside a wrapper?"
        sections.append(Section("tables", title, [_wrapper_answer(results, wrappers), caution, *blocks, charts]))
    if design.plain_svm and design.selectors_that_are("elimination"):
        methods = tables["methods"][tables["methods"]["learner"] == design.plain_svm[1]]
        title = "Does selection beat the plain SVM?"
        sections.append(Section("proteomic", title, [_elimination_answer(methods), printed_methods(methods)]))
    return sections


def datasets_in_brief(results: Results) -> Section:
    rows = [
        [
            row["dataset"],
            row["verdict"],
            f"{row['selector']} + {row['learner']}",
            str(row["features"]),
            interval(row, label=""),
        ]
        for row in results.tables["signatures"].to_dict("records")
    ]
    caption = "Each dataset's signature. The AUC is corrected for the choice of its method, and has its 95% interval."
    return Section(
        "datasets",
        "The datasets in brief",
        [Printed.of(caption, ["Dataset", "Verdict", "Method", "Features", "AUC"], rows, 3)],
    )
