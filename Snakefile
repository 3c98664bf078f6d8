# Compares feature selectors. Results, by default under results/:
#
#   data/{dataset}/                        what was read, counted, split, audited and measured
#   selections/{dataset}/{selector}/       the features chosen on each split
#   runs/{dataset}/{selector}/{classifier}/predictions.parquet
#   tables/, figures/, report.html, models/{dataset}/, folds/{dataset}.csv
#
# Every rule has the same two lines of featsieve's own:
#
#   key=flow.key("name")   an input that is rewritten when the job's params, input list or code change
#   flow.run(...)          calls main(input, output, params) of scripts/name.py in a warm worker process

from featsieve.config.paths import NAME
from featsieve.workflow.flow import Flow

flow = Flow(workflow, config, rules)
paths, study, datasets = flow.plan.paths, flow.plan.study, flow.plan.datasets


wildcard_constraints:
    dataset=NAME,
    selector=NAME,
    classifier=NAME,
    rival=NAME,
    shard=r"\d+",
    share=r"\d+",


include: "rules/common.smk"
include: "rules/download.smk"
include: "rules/prepare.smk"
include: "rules/teach.smk"
include: "rules/select.smk"
include: "rules/classify.smk"
include: "rules/large.smk"
include: "rules/export.smk"
include: "rules/report.smk"
include: "rules/page.smk"


rule all:
    """Fail, after all else is written, if a selector refused its data."""
    default_target: True
    input:
        key=flow.key("all", script="verdict"),
        report=paths.report,
        measures=for_each_dataset(paths.measures),
        folds=for_each_dataset(paths.folds),
        models=[paths.of(name).export for name, plan in datasets.items() if plan.export],
    output:
        complete=paths.complete,
    log:
        paths.log("verdict"),
    localrule: True
    params:
        datasets=list(datasets),
    run:
        flow.run(input, output, params, threads)


onstart:
    flow.start()


onsuccess:
    flow.finish(succeeded=True)


onerror:
    flow.finish(succeeded=False)
