# Yu, Liu, Liu and Cao: ReliefF, class separability and total mutual information, fused with G1 weights.
datasets:
  iris: {catalog: iris, safeguards: false, k: [1, 2, 3]}
  wine: {catalog: wine, safeguards: false, k: [2, 4, 6, 8, 10]}
  ionosphere: {catalog: ionosphere, positive: good, safeguards: false, k: [5, 10, 15, 20, 25]}
selectors:
  - g1_fusion  # picks its own size
  - {name: g1_ranking, method: g1_fusion, own_size: false}
  - relieff
  - fisher
  - total_mi
classifiers: [svm_rbf]
evaluation: {test_size: 0.4, repeats: 50, metric: accuracy}
export: false
output: ../../results/papers/g1_fusion
