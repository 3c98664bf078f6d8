from featsieve.reporting import contents
from featsieve.target.forms import FORMS

tables, figures = contents.exhibits_of(datasets, study.report)
table_formats = list(dict.fromkeys(study.report.tables))
# Each table has a file of its own in these formats. LaTeX, Markdown and Excel have one of every table.
single_files = [
    (table, suffix)
    for table in tables
    for suffix in table_formats
    if suffix == "csv" or (suffix == "tex" and table.kind not in contents.COLUMN_TABLES)
]
tabular = [name for name, plan in datasets.items() if not plan.is_sparse]
has_class_scores = any(FORMS[plan.target].tables for plan in datasets.values())
column_sheet = paths.column_sheet
column_sheets = expand(column_sheet.as_posix(), dataset=tabular)


def table_file(name):
    return report((paths.tables / name).as_posix(), category="Tables", labels={"table": name})


def exported(wildcards):
    return paths.of(wildcards.dataset).export if datasets[wildcards.dataset].export else []


rule summarise:
    """Work out the means, the tests and the chosen features."""
    input:
        unpack(matrix),
        key=flow.key("summarise"),
        splits=paths.splits,
        usable=paths.usable,
        selections=selection_files,
        predictions=predictions,
        measures=paths.measures,
        choice=paths.choice,
        exported=lambda w: exported(w) if "labels" in FORMS[datasets[w.dataset].target].tables else [],
    output:
        summary=paths.summary,
        features=paths.features,
    log:
        paths.log("summarise", "{dataset}"),
    resources:
        mem_mb=memory(per_byte=3),
        runtime=minutes(per_gb=10),
    params:
        plan=lambda w: datasets[w.dataset],
        shares=selection_shares,
        focus=study.report.focus,
        metrics=study.report.metrics,
        k=study.report.k,
    run:
        flow.run(input, output, params, threads)


rule columns:
    """Work out why each column of a table is kept or not."""
    input:
        unpack(matrix),
        key=flow.key("columns"),
        splits=paths.splits,
        usable=paths.usable,
        choice=paths.choice,
        exported=exported,
        features=paths.features,
    output:
        sheet=column_sheet,
    log:
        paths.log("columns", "{dataset}"),
    resources:
        mem_mb=memory(per_byte=8),
        runtime=minutes(per_gb=10),
    params:
        selectors=setting("selectors"),
        seed=setting("evaluation.seed"),
    run:
        flow.run(input, output, params, threads)


rule tables:
    """Write scores.csv, and the tables for print."""
    input:
        key=flow.key("tables"),
        measures=for_each_dataset(paths.measures),
        summaries=for_each_dataset(paths.summary),
        features=for_each_dataset(paths.features),
        column_sheets=column_sheets,
    output:
        scores=table_file("scores.csv"),
        class_scores=[table_file("class_scores.csv")] if has_class_scores else [],
        features=table_file("features.csv"),
        documents=[
            table_file(f"tables.{suffix}") for suffix in table_formats if suffix not in ("csv", "docx")
        ],
        single=[table_file(f"{table.name}.{suffix}") for table, suffix in single_files],
    log:
        paths.log("tables"),
    resources:
        mem_mb=doubling(1000),
        runtime=doubling(10),
    params:
        tables=tables,
        single=[table for table, _ in single_files],
        tabular=tabular,
        metrics=study.report.metrics,
        bilingual=study.report.bilingual,
        language=study.language,
        decimals=study.report.decimals,
    run:
        flow.run(input, output, params, threads)
