# The proteomic study of Jong, Marchiori, Sebag and van der Vaart (2004).
# These data cannot be redistributed. docs/proteomic-study.md says how to get them into data/.
datasets:
  ovarian:
    path: ../data/ovarian.csv.xz
    positive: cancer
    prepare: none
    published: Ovarian 8-7-02, NCI-FDA Clinical Proteomics Program; see docs/proteomic-study.md
  ovarian_4_3_02:
    path: ../data/ovarian_4_3_02.csv.xz
    positive: cancer
    prepare: none
    published: Ovarian 4-3-02, NCI-FDA Clinical Proteomics Program; see docs/proteomic-study.md
  prostate_seldi_peaks:
    path: ../data/prostate_seldi_peaks.csv.xz
    positive: cancer
    prepare: none
    group: group
    published: the R package msProstate 1.0.3; see docs/proteomic-study.md
  arcene:
    path: ../data/arcene.csv.xz
    positive: cancer
    prepare: none
    published: Arcene, UCI Machine Learning Repository; see docs/proteomic-study.md
selectors:
  - all
  - svm-rfe
  - multistart
  - {name: join-1, use: join, more_than: 1}
  - {name: join-2, use: join, more_than: 2}
  - {name: join-3, use: join, more_than: 3}
  - {name: join-4, use: join, more_than: 4}
  - {name: join-5, use: join, more_than: 5}
  - ensemble
learners: [svm]
difficulty: false
output: results-jong2004
