# A slow selector's splits are shared out among several jobs: that is the wildcard {share}.

from featsieve.workflow.keys import selector_code


def selector_run(w):
    return selections[w.dataset].runs[w.selector]


def selection_files(w):
    """Those of every selector of a data set, in the study's order."""
    return [file for run in selections[w.dataset].of_selector.values() for file in run.files]


def selection_shares(w):
    """How many of those files each selector has."""
    return [len(run.files) for run in selections[w.dataset].of_selector.values()]


rule score:
    """Run a selector on the training rows of each split."""
    input:
        unpack(matrix),
        key=flow.key("score"),
        splits=paths.splits,
        parts=[],
    output:
        selection=paths.selection("score"),
    log:
        paths.log("score", "{dataset}", "{selector}", "{share}"),
    priority: 10**6  # before any classifier, since each unblocks several
    threads: lambda w: selector_run(w).threads
    resources:
        mem_mb=memory(per_byte=5),
        runtime=minutes(per_gb=lambda w: selector_run(w).minutes_per_gb),
    params:
        spec=lambda w: selector_run(w).spec,
        code=lambda w: selector_code(selector_run(w).spec.walk(parts=False)),
        sizes=lambda w: selector_run(w).sizes,
        share=lambda w: (int(w.share), len(selector_run(w).files)),
        part_shares=lambda w: [len(part.files) for part in selector_run(w).parts],
        min_df=setting("min_df"),
        seed=setting("evaluation.seed"),
    run:
        flow.run(input, output, params, threads)


# A fusion or a chain reads the stored results of its parts. It has a name of its own, or a cluster would
# batch it with them, and run them all in one job.
use rule score as fuse with:
    input:
        unpack(matrix),
        key=flow.key("fuse", script="score"),
        splits=paths.splits,
        parts=lambda w: [file for part in selector_run(w).parts for file in part.files],
    output:
        selection=paths.selection("fuse"),
    log:
        paths.log("fuse", "{dataset}", "{selector}", "{share}"),
