# Any scheduler, through the `cluster` extra. Add its command with --cluster-generic-submit-cmd.
# docs/clusters.md explains each line.
executor: cluster-generic
jobs: 50
cores: 8
local-cores: 1
retries: 2
latency-wait: 60
groups: [read=read, safeguard=read, segment=segment, vectorize=matrix, split=matrix, audit=matrix,
  pool=pool, embed=embed,
  score=score, fuse=fuse, classify=classify, permute=permute, recount=recount,
  measure=summary, choose=summary, summarise=summary, columns=report, tables=report, figures=report, report=report]
group-components: [segment=8, score=8, fuse=8, classify=24, permute=8, recount=8]
