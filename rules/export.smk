from featsieve.config.study import ExportSettings
from featsieve.export.recipe import Recipe, reader_keys
from featsieve.workflow.checks import candidates_of
from featsieve.workflow.selection_plan import threads_for

candidates = {name: candidates_of(plan) for name, plan in datasets.items()}


def export_settings(w):
    """The answer names a model even when none is exported."""
    return datasets[w.dataset].export or ExportSettings()


def recipe(w):
    plan, allowed = datasets[w.dataset], candidates[w.dataset]
    return Recipe(
        plan.name,
        export_settings(w),
        {name: plan.selectors[name] for name in allowed.selectors},
        {name: plan.classifiers[name] for name in allowed.classifiers},
        plan.text,
        plan.evaluation.seed,
        reader_keys(plan.source),
        study.language,
        plan.titles,
    )


def export_threads(w):
    """The export of a large corpus selects nothing, and each of its threads holds a piece of the counts."""
    plan = datasets[w.dataset]
    return (
        2
        if plan.survey.size > plan.studied_size
        else threads_for(recipe(w).selectors.values(), plan.survey.size)
    )


rule choose:
    """Choose a selector, a size and a classifier, and estimate the score of that choice."""
    input:
        unpack(matrix),
        key=flow.key("choose"),
        splits=paths.splits,
        usable=paths.usable,
        permutations=permutation_files,
        predictions=predictions,
    output:
        choice=paths.choice,
    log:
        paths.log("choose", "{dataset}"),
    resources:
        mem_mb=memory(per_byte=1),
        runtime=minutes(per_gb=10),
    params:
        selectors=lambda w: list(datasets[w.dataset].selectors),
        classifiers=lambda w: list(datasets[w.dataset].classifiers),
        candidates=lambda w: candidates[w.dataset],
        settings=lambda w: export_settings(w).model_copy(update={"tables": ()}),
        metric=setting("evaluation.metric"),
        is_sparse=setting("is_sparse"),
        seed=setting("evaluation.seed"),
    run:
        flow.run(input, output, params, threads)


rule export:
    """Refit the choice on all training rows, and write models/{dataset}/.

    That folder is no declared output: Snakemake would empty it before the job, the user's own files too.
    """
    input:
        unpack(matrix),
        key=flow.key("export", folder=paths.model),
        splits=paths.splits,
        audit=paths.audit,
        choice=paths.choice,
        predictions=predictions,
        usable=paths.usable,
        all_rows=paths.all_rows,
        recounts=recounts,
        selections=selection_files,
    output:
        exported=paths.export,
    log:
        paths.log("export", "{dataset}"),
    threads: lambda w: export_threads(w)
    resources:
        mem_mb=memory(per_byte=lambda w: 15 if n_recounts(w) else 5),
        runtime=minutes(per_gb=700, of="survey.size"),
    params:
        selectors=lambda w: list(datasets[w.dataset].selectors),
        classifiers=lambda w: list(datasets[w.dataset].classifiers),
        selection_shares=selection_shares,
        recipe=recipe,
        source=setting("source"),
        code=recipe_selector_code,
        classifier_code=recipe_classifier_code,
    run:
        flow.run(input, output, params, threads)
