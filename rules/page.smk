figure_named = {figure.name: figure for figure in figures}
# Beside its pictures, a figure has its data as CSV.
figure_formats = [*dict.fromkeys(study.report.figures), "csv"] if study.report.figures else []
FIGURE_KEYS = {"focus", "curves", "selectors", "color", "score_range", "width"}


def figure_file(suffix):
    file = (paths.figures / f"{{figure}}.{suffix}").as_posix()
    return report(file, category="Figures", labels={"figure": "{figure}", "format": suffix})


def summaries_drawn(w):
    dataset = figure_named[w.figure].dataset
    return [paths.of(dataset).summary] if dataset else for_each_dataset(paths.summary)


def sheet_drawn(w):
    figure = figure_named[w.figure]
    return paths.of(figure.dataset).column_sheet if figure.kind in contents.COLUMN_FIGURES else []


rule figures:
    """Draw one figure, in each format."""
    input:
        key=flow.key("figures"),
        summaries=summaries_drawn,
        sheet=sheet_drawn,
    output:
        image=paths.page_image(),
        files=[figure_file(suffix) for suffix in figure_formats],
    log:
        paths.log("figures", "{figure}"),
    wildcard_constraints:
        figure=f"(?:{NAME}/)?{NAME}",
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        figure=lambda w: figure_named[w.figure],
        language=study.language,
        settings=lambda w: study.report.model_dump(include=FIGURE_KEYS),
    run:
        flow.run(input, output, params, threads)


rule report:
    """Write the page and the Word file, and remove the tables and figures that the study no longer has."""
    input:
        key=flow.key("report"),
        summaries=for_each_dataset(paths.summary),
        exports=[paths.of(name).export for name, plan in datasets.items() if plan.export],
        column_sheets=column_sheets,
        audits=for_each_dataset(paths.audit),
        images=[paths.page_image(name) for name in figure_named],
        figures=expand(rules.figures.output.files, figure=figure_named),
        tables=rules.tables.output,
    output:
        page=report(paths.report.as_posix(), category="Report"),
        word=[table_file("tables.docx")] if "docx" in table_formats else [],
        provenance=paths.provenance,
    log:
        paths.log("report"),
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        plans=datasets,
        tabular=tabular,
        excerpts=study.report.excerpts,
        bilingual=study.report.bilingual,
        tables=tables,
        figures=figures,
        for_a_paper=contents.for_a_paper(datasets, study.report),
        title=lambda w: study.report.title,  # a function, or braces in it would be read as wildcards
        language=study.language,
        decimals=study.report.decimals,
    run:
        flow.run(input, output, params, threads)
        flow.receipts.withdraw(
            [paths.tables, paths.figures], keep=[*input.tables, *input.figures, *output.word]
        )
