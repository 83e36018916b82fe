$schema: https://json-schema.org/draft/2020-12/schema
description: A config lists at least one dataset under `datasets`.
type: object
additionalProperties: false
required: [datasets]
properties:
  datasets:
    description: Give each dataset a name, and under it the `path` of its file.
    type: object
    minProperties: 1
    additionalProperties:
      description: A dataset needs one of `path`, `geo`, `openml` and `url`.
      type: object
      additionalProperties: false
      properties:
        path: &path
          description: The data file, relative to the config file.
          type: string
        geo: &geo
          description: A GEO series such as GSE19161, with its platform if it has several, as in GSE1456-GPL96.
          type: string
          pattern: "^[Gg][Ss][Ee][0-9]+(-[Gg][Pp][Ll][0-9]+)?$"
        openml: &openml
          description: The number of an OpenML dataset.
          type: integer
          minimum: 1
        url: &url
          description: An http or https address that ends in the file's name.
          type: string
          pattern: "^https?://"
        sha256: &sha256
          description: The 64 hexadecimal digits of the download's SHA-256.
          type: string
          pattern: "^[0-9a-fA-F]{64}$"
        samples: &samples
          description: A sample sheet or CLS file, relative to the config file.
          type: string
        classes:
          description: The two classes to keep, as in [tumour, normal].
          type: array
          minItems: 2
          maxItems: 2
          items: {type: [string, number]}
        id: &id
          description: The name of the column of IDs, which are the features' if samples are in columns.
          type: [string, number]
        exclude: &exclude
          description: A list of columns, features or samples to leave out, as in [site].
          type: array
          items: {type: [string, number]}
        include:
          description: A list of columns that are features after all, whatever their name or place, as in [AGE].
          type: array
          items: {type: [string, number]}
        quantity: &quantity
          description: Which of each sample's several columns to read, as in MaxLFQ Intensity.
          type: string
        long: &long
          description: "The columns of a long table's sample, feature and value, as in [SampleID, Assay, NPX]."
          type: array
          minItems: 3
          maxItems: 3
          items: {type: [string, number]}
        missing: &missing
          description: A list of more words for a missing value, as in [ND].
          type: array
          items: {type: [string, number]}
        names:
          description: A column of the file, or an annotation file, with labels to show beside the feature IDs.
          type: string
        samples_in: &samples_in
          description: Where the samples are.
          enum: [rows, columns]
        worksheet: &worksheet
          description: The name of a worksheet.
          type: [string, number]
        decimal: &decimal
          description: The decimal mark, in quotes.
          enum: [".", ","]
        log: &log
          description: Whether to take log2(x + 1), or log2(x) if zero means missing.
          type: boolean
        zero_is_missing: &zero_is_missing
          description: Whether a zero is a missing value. By default only in MaxQuant files.
          type: boolean
        label: &label
          description: The name of the class column.
          type: [string, number]
        positive:
          description: The name of the positive class. By default the disease if the names tell, and else the smaller.
          type: [string, number]
        group:
          description: The name of a column, such as the patient, whose samples must stay together.
          type: [string, number]
        prepare:
          description: Whether values are scaled, logged, filled and clipped inside each fold, or only filled.
          enum: [auto, none]
        batch:
          description: The column of batches, or none. By default, one named like a batch, plate, site or centre.
          type: [string, number]
        covariates:
          description: A list of clinical columns, as in [age, sex].
          type: array
          items: {type: [string, number]}
        validation:
          description: "Another cohort to test the model on, as in {path: berlin.csv, samples: sheet.csv}."
          type: object
          additionalProperties: false
          properties:
            path: *path
            geo: *geo
            openml: *openml
            url: *url
            sha256: *sha256
            samples: *samples
            label: *label
            id: *id
            exclude: *exclude
            quantity: *quantity
            long: *long
            missing: *missing
            samples_in: *samples_in
            worksheet: *worksheet
            decimal: *decimal
            log: *log
            zero_is_missing: *zero_is_missing
            recentre: {description: Whether to align the cohort to the training values., type: boolean}
        published:
          description: Where to get the file, shown when it is missing.
          type: string
  selectors:
    description: List at least one selector, as in [greedy-bayes].
    type: array
    minItems: 1
    items: &method
      description: "An entry is a name, or a mapping such as {name: short, use: greedy-bayes, max_features: 5}."
      type: [string, object]
      anyOf: [{required: [use]}, {required: [name]}]
      properties:
        name: {type: string, description: The name in tables and paths.}
        use: {type: string, description: A built-in name or an import path.}
    default: [greedy-knn, greedy-logistic, greedy-bayes]
  learners:
    description: List at least one learner, as in [bayes].
    type: array
    minItems: 1
    items: *method
    default: [knn, logistic, bayes]
  difficulty:
    description: Whether six learners rate each dataset on all features, for Tables 1 and 3.
    type: boolean
    default: true
  outer:
    description: "The cross-validation that measures performance, as in {repeats: 4, folds: 5}."
    type: object
    additionalProperties: false
    default: {}
    properties:
      repeats: {description: Give 1 to 100 repeats., type: integer, minimum: 1, maximum: 100, default: 4}
      folds: &folds {description: Give 2 to 100 folds., type: integer, minimum: 2, maximum: 100, default: 5}
  inner:
    description: "The cross-validation inside a selector, as in {folds: 5}."
    type: object
    additionalProperties: false
    default: {}
    properties:
      folds: *folds
  permutations:
    description: How often to repeat the whole study on shuffled labels, for a p-value. From 0 to 10000.
    type: integer
    minimum: 0
    maximum: 10000
    default: 0
  signature:
    description: "Which method gives the final signature, as in {selector: consensus, learner: ridge}."
    type: object
    additionalProperties: false
    default: {}
    properties:
      selector: {description: The name of one of the study's selectors., type: string}
      learner: {description: The name of one of the study's learners., type: string}
      size: {description: Give the panel's number of features., type: integer, minimum: 1}
      specificity:
        description: Give the specificity for the cut-off as a share, as in 0.9.
        type: number
        exclusiveMinimum: 0
        exclusiveMaximum: 1
      max_features:
        description: The most features that the signature may have.
        type: integer
        minimum: 1
        default: 50
  batch:
    description: "How much work one cluster submission gets, as in {folds: 5}."
    type: object
    additionalProperties: false
    default: {}
    properties:
      folds: {description: Give 1 or more folds., type: integer, minimum: 1, default: 5}
      permutations: {description: Give 1 or more permutations., type: integer, minimum: 1, default: 10}
  seed:
    description: A whole number from which every random choice follows.
    type: integer
    default: 1
  output:
    description: >-
      The results folder, relative to the working directory, or null for the folder of the config file.
      Its path cannot hold { } < or >.
    type: [string, "null"]
    pattern: "^[^{}<>]+$"
    default: results
  overwrite:
    description: Whether to replace another study's results in that folder, and results that have been edited.
    type: boolean
    default: false
  save_config:
    description: Whether to write the settings to config.yaml beside the results, as `foldsift run DATA` does.
    type: boolean
    default: false
