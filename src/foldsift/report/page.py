"""The order of the report's sections, and the page made of them."""

import base64
from pathlib import Path

import jinja2

from foldsift.core.files import on_disk
from foldsift.report import comparison_sections, evidence_sections, signature_sections
from foldsift.report.blocks import Items, Section
from foldsift.report.canvas import Chart, house_style
from foldsift.report.methods_text import methods_paragraphs
from foldsift.report.words import Dossier, interval
from foldsift.study.nested import Mapper
from foldsift.study.results import Results

MEDIA = {"svg": "image/svg+xml", "pdf": "application/pdf", "tsv": "text/tab-separated-values"}


@house_style()
def _sections(about: Dossier) -> list[Section]:
    """Without signal there is nothing to order and nowhere to cut."""
    data, sections = about.results.data(about.name), [signature_sections.sizes(about)]
    if about.has_panel:
        sections += [
            signature_sections.panel(about, data),
            signature_sections.cutoffs(about, data),
            signature_sections.formula(about),
        ]
    sections += [
        evidence_sections.samples(about, data),
        evidence_sections.batches(about, data),
        evidence_sections.baselines(about),
        evidence_sections.validation(about),
        comparison_sections.methods_compared(about),
        evidence_sections.what_was_read(about),
    ]
    return [*filter(None, sections)]


def build_report(results: Results, each: Mapper = map) -> dict[str, bytes]:
    """The page and the figures' files, by their place in the output folder. `each` may draw in other processes."""
    files: dict[str, bytes] = {}

    def links(chart: Chart, dataset: str | None) -> dict[str, tuple[str, str]]:
        """For each kind of file, its name and its content as an address."""
        place, saved = [on_disk(dataset)] if dataset else [], chart.files
        files.update({"/".join(["figures", *place, f"{chart.name}.{kind}"]): saved[kind] for kind in MEDIA})
        return {
            kind: (
                "-".join([*place, f"{chart.name}.{kind}"]),
                f"data:{media};base64,{base64.b64encode(saved[kind]).decode()}",
            )
            for kind, media in MEDIA.items()
        }

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.globals.update(links=links, interval=interval)
    dossiers = [Dossier(results, name) for name in results.outcomes]
    sections = each(_sections, [Dossier(results.about(name), name) for name in results.outcomes])
    paragraphs, references = methods_paragraphs(dossiers)
    closing = [Section("methods", "Methods, for your paper", [*paragraphs, Items(references)])]
    with house_style():
        questions, is_single = comparison_sections.papers_questions(results), len(dossiers) == 1
        page = environment.get_template("page.html").render(
            opening=[] if is_single else [*questions, comparison_sections.datasets_in_brief(results)],
            datasets=list(zip(dossiers, sections, strict=True)),
            closing=[*questions, *closing] if is_single else closing,
            names=list(results.outcomes),
        )
    return files | {"report.html": page.encode()}
