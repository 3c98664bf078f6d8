rule download:
    """Fetch a URL or a catalog entry. It stays on the submit host, since nodes may be offline."""
    input:
        flow.inputs("download"),
    output:
        paths.download,
    log:
        paths.log("download", "{dataset}"),
    localrule: True
    threads: flow.threads("download")
    resources:
        **flow.resources("download"),
    run:
        flow.run("download", wildcards, threads)
