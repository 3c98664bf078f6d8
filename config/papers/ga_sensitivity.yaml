# Zhang, Shan, Duan and Zhang: a GA with sensitivity-guided operators, against a simple GA and PCA.
# Their split ratios are lost. gamma = 1 / (2 x 10.6²).
datasets:
  german: {catalog: german, safeguards: false}
  ionosphere: {catalog: ionosphere, positive: good, safeguards: false}
  sonar: {catalog: sonar, safeguards: false}
selectors: [ga_sensitivity, ga, pca]
classifiers: [{name: svm_rbf, C: 13.7, gamma: 0.00445}]
k: [10, 20]
evaluation: {test_size: 0.3, repeats: 10, metric: accuracy}
export: false
output: ../../results/papers/ga_sensitivity
