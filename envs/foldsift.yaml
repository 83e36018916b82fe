# conda env create -f envs/foldsift.yaml
# The whole workflow runs in this one environment; its rules have none of their own.
name: foldsift
channels:
  - conda-forge
dependencies:
  - python >=3.11,<3.15
  - pip
  - pip:
      - -e ..[slurm]
