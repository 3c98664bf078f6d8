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
