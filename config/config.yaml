# The demo: four small public datasets under the full protocol of Wald and others (2014).
datasets:
  colon: {path: ../resources/colon.csv.xz}
  lung_1543genes: {path: ../resources/lung_1543genes.csv.xz}
  shipp_dlbcl_fl: {path: ../resources/shipp_dlbcl_fl.csv.xz}
  vantveer_78: {path: ../resources/vantveer_78.csv.xz}
selectors: [greedy-knn, greedy-logistic, greedy-bayes]
learners: [knn, logistic, bayes]
difficulty: true
outer: {repeats: 4, folds: 5}
inner: {folds: 5}
