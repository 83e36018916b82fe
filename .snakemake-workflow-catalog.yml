usage:
  mandatory-flags:
    desc: Install foldsift beside Snakemake first (envs/foldsift.yaml). Jobs must run as threads of one process.
    flags: --force-use-threads --rerun-triggers mtime --scheduler greedy
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: true
