from featsieve.reporting import contents

table_files = [file for file in flow.targets if file.is_relative_to(paths.tables)]
figure_formats = sorted({file.suffix[1:] for file in flow.targets if file.is_relative_to(paths.figures)})


rule summarise:
    """Work out the means, the tests and the chosen features."""
    input:
        flow.inputs("summarise"),
    output:
        contents.summary_file(paths),
        contents.features_file(paths),
    log:
        paths.log("summarise", "{dataset}"),
    threads: flow.threads("summarise")
    resources:
        **flow.resources("summarise"),
    run:
        flow.run("summarise", wildcards, threads)


rule tables:
    """Write scores.csv, and the tables for print."""
    input:
        flow.inputs("tables"),
    output:
        [
            report(str(file), category="Tables", labels={"table": str(file.relative_to(paths.tables))})
            for file in table_files
        ],
    log:
        paths.log("tables"),
    threads: flow.threads("tables")
    resources:
        **flow.resources("tables"),
    run:
        flow.run("tables", wildcards, threads)


rule figures:
    """Draw one figure, in each format."""
    input:
        flow.inputs("figures"),
    output:
        contents.page_image(paths, "{figure}"),
        [
            report(
                str(contents.figure_file(paths, "{figure}", suffix)),
                category="Figures",
                labels={"figure": "{figure}", "format": suffix},
            )
            for suffix in figure_formats
        ],
    log:
        paths.log("figures", "{figure}"),
    wildcard_constraints:
        figure=f"(?:{NAME}/)?{NAME}",
    threads: flow.threads("figures")
    resources:
        **flow.resources("figures"),
    run:
        flow.run("figures", wildcards, threads)


rule report:
    """Write the page."""
    input:
        flow.inputs("report"),
    output:
        report(str(paths.report), category="Report"),
        paths.provenance,
    log:
        paths.log("report"),
    threads: flow.threads("report")
    resources:
        **flow.resources("report"),
    run:
        flow.run("report", wildcards, threads)
