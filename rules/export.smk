rule choose:
    """Choose a selector, a size and a classifier, and estimate the score of that choice."""
    input:
        flow.inputs("choose"),
    output:
        paths.choice,
    log:
        paths.log("choose", "{dataset}"),
    threads: flow.threads("choose")
    resources:
        **flow.resources("choose"),
    run:
        flow.run("choose", wildcards, threads)


rule export:
    """Refit the choice on all training rows, and write models/{dataset}/."""
    input:
        flow.inputs("export"),
    output:
        paths.export,
    log:
        paths.log("export", "{dataset}"),
    threads: flow.threads("export")
    resources:
        **flow.resources("export"),
    run:
        flow.run("export", wildcards, threads)
        if reason := Path(output[0]).read_text(encoding="utf-8"):
            logger.warning(f"No model for {wildcards.dataset}: {reason}")
