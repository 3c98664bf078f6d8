# A large corpus is studied on a sample. These rules count the chosen terms in all its rows, and `export` fits
# the model to those counts. They do nothing if the corpus proves small enough to be studied whole.

from math import ceil

RECOUNT_BYTES, MAX_RECOUNTS = 48_000_000, 500


def n_recounts(w):
    """With fixed numbers of training rows, the user wants no more."""
    plan = datasets[w.dataset]
    is_wanted = plan.may_be_sampled and not plan.evaluation.train_per_class
    count = 2 * ceil(plan.survey.size / RECOUNT_BYTES / 2) if plan.survey.size > RECOUNT_BYTES / 4 else 1
    return min(count, MAX_RECOUNTS) if is_wanted else 0


def recounts(w):
    return [paths.of(w.dataset).recount(shard) for shard in range(n_recounts(w))]


rule recount:
    """Count the chosen terms in one shard of all the rows, without the rows that would give a test row away."""
    input:
        unpack(matrix),
        key=flow.key("recount"),
        splits=paths.splits,
        all_rows=paths.all_rows,
        all_content=paths.all_content,
        choice=paths.choice,
        selections=selection_files,
    output:
        counts=paths.recount(),
    log:
        paths.log("recount", "{dataset}", "{shard}"),
    priority: 1
    resources:
        mem_mb=memory(per_byte=lambda w: 20 / n_recounts(w), of="survey.size"),
        runtime=minutes(per_gb=lambda w: 20 * slowdown(w) / n_recounts(w), of="survey.size"),
    params:
        source=setting("source"),
        text=segmenting,
        selectors=lambda w: list(datasets[w.dataset].selectors),
        selection_shares=selection_shares,
        shard=lambda w: int(w.shard),
        n_shards=n_recounts,
    run:
        flow.run(input, output, params, threads)
