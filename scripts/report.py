"""Write the page, the Word file and the provenance file."""

from pydantic_core import to_json

from featsieve.audit.findings import Audit
from featsieve.evaluation.choice import Exported
from featsieve.files import atomic, write_text
from featsieve.reporting import paper
from featsieve.reporting.column_sheet import read_column_sheets
from featsieve.reporting.exhibits import Exhibits
from featsieve.reporting.page.rendering import Section, render
from featsieve.reporting.provenance import provenance
from featsieve.reporting.summary import read_summaries
from featsieve.reporting.words import Words
from featsieve.storage import Named


def main(input: Named, output: Named, params: Named) -> None:
    plans, words = params.plans, Words(params.language, params.decimals, params.bilingual)
    audits = {
        name: Audit.model_validate_json(file.read_bytes())
        for name, file in zip(plans, input.audits, strict=True)
    }
    exporting = [name for name, plan in plans.items() if plan.export]
    exports = {
        name: Exported.model_validate_json(file.read_bytes())
        for name, file in zip(exporting, input.exports, strict=True)
    }
    sheets = read_column_sheets(params.tabular, input.column_sheets)
    vectors = [file for file in input.figures if file.suffix in (".pdf", ".svg")]
    images = {
        figure: [image, *(file for file in vectors if file.with_suffix("").match(f"figures/{figure.name}"))]
        for figure, image in zip(params.figures, input.images, strict=True)
    }
    exhibits = Exhibits(words, read_summaries(input.summaries), sheets, params.tables, images)
    sections = [
        Section(plan, audits[name], exports.get(name), exhibits, params.excerpts)
        for name, plan in plans.items()
    ]
    record = provenance(plans, audits)
    write_text(output.page, render(params.title, sections, exhibits, record["versions"]))
    write_text(output.provenance, to_json(record, indent=1).decode())
    for file in output.word:  # none if the study does not ask for it
        from featsieve.reporting.formats.word import write_document

        tables, figures = params.for_a_paper
        with atomic(file) as partial:
            write_document(partial, paper.tables(exhibits, tables), paper.figures(exhibits, figures), words)
