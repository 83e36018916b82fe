# The wrapper study of Wald, Khoshgoftaar and Napolitano (2014), on its grid of difficulty by balance.
# docs/wrapper-study.md says which datasets are the paper's, and where the others are published.
datasets:
  chen_liver: {path: ../resources/chen_liver.csv.xz, prepare: none}          # stands in for BCancer 50k
  lung_1543genes: {path: ../resources/lung_1543genes.csv.xz, prepare: none}  # the paper's Lung samples, with fewer genes
  gordon_lung: {path: ../resources/gordon_lung.csv.xz, prepare: none}        # stands in for ALL
  colon: {path: ../resources/colon.csv.xz, prepare: none}                    # the paper's Colon
  shipp_dlbcl_fl: {path: ../resources/shipp_dlbcl_fl.csv.xz, prepare: none}  # stands in for Brain Tumor
  dlbcl_nih: {path: ../resources/dlbcl_nih.csv.xz, prepare: none}            # the paper's DLBCL NIH
  nki_280_5y: {path: ../resources/nki_280_5y.csv.xz, prepare: none}          # stands in for Pawitan 2005
  # These two fill the grid, but cannot be redistributed. Put them in data/ and remove the marks.
  # prostate: {path: ../data/prostate.csv.xz, prepare: none}                 # the paper's Prostate, in the R package SIS
  # pomeroy_cns: {path: ../data/pomeroy_cns.csv.xz, prepare: none}           # for Chanrion 2008, in the R package datamicroarray
selectors: [greedy-knn, greedy-logistic, greedy-bayes]
learners: [knn, logistic, bayes]
difficulty: true
outer: {repeats: 4, folds: 5}
inner: {folds: 5}
output: results-wald2014
