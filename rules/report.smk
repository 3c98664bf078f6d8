rule tables:
    """Write the tables."""
    input:
        flow.inputs("tables"),
    output:
        paths.scores,
    log:
        paths.log("tables"),
    threads: flow.threads("tables")
    resources:
        **flow.resources("tables"),
    run:
        flow.run("tables", wildcards, threads)


rule report:
    """Write the page."""
    input:
        flow.inputs("report"),
    output:
        paths.report,
    log:
        paths.log("report"),
    threads: flow.threads("report")
    resources:
        **flow.resources("report"),
    run:
        flow.run("report", wildcards, threads)
