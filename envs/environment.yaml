# From the checkout:  conda env create --file envs/environment.yaml
name: featsieve
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - matplotlib-base
  - numba
  - numpy
  - pandas
  - pyarrow
  - scikit-learn
  - scipy
  - pip
  # featsieve itself, and what conda-forge lacks, such as Snakemake. The path is relative to this file.
  - pip:
      - --editable ..[example]
