# The demo: four small public datasets under the full protocol of Wald and others (2014).
datasets:
  colon: {path: ../resources/colon.csv.xz, prepare: none}
  lung_1543genes: {path: ../resources/lung_1543genes.csv.xz, prepare: none}
  shipp_dlbcl_fl: {path: ../resources/shipp_dlbcl_fl.csv.xz, prepare: none}
  vantveer_78: {path: ../resources/vantveer_78.csv.xz, prepare: none}
selectors: [greedy-knn, greedy-logistic, greedy-bayes]
learners: [knn, logistic, bayes]
difficulty: true
outer: {repeats: 4, folds: 5}
inner: {folds: 5}
