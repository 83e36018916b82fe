"""What a name suggests. A column's content and place come first; these are the last resort."""

import re

from foldsift.readers.names import words

PERSON = {
    *("patient", "pat", "pt", "subject", "subj", "usubj", "donor", "participant", "individual", "person", "volunteer"),
    *("mouse", "rat", "animal", "pair", "twin", "family", "litter", "household", "pid", "mrn"),
}  # fmt: skip
NUMBERING = {
    "id",
    "ids",
    "no",
    "nr",
    "num",
    "number",
    "code",
    "barcode",
    "name",
    "identifier",
    "identification",
    "external",
}
BATCH = {"batch", "plate", "site", "centre", "center", "hospital"}
CLINICAL = BATCH | {
    *("age", "sex", "gender", "bmi", "stage", "grade", "weight", "height", "smoker", "smoking", "race", "ethnicity"),
    *("survival", "surv", "os", "pfs", "dfs", "rfs", "dss", "dmfs", "efs", "followup", "follow", "futime", "survtime"),
    *("time", "timepoint", "visit", "day", "days", "week", "weeks", "month", "months", "year", "years", "yrs", "date"),
    *("event", "status", "censored", "censor", "death", "dead", "relapse", "recurrence", "response", "treatment"),
    *("braak", "cdr", "gleason", "mmse", "ecog", "kps", "karnofsky", "dx"),
    *("class", "label", "target", "outcome", "diagnosis", "group", "cohort", "replicate", "fold", "split"),
}  # fmt: skip
ALSO_GENES = {"efs", "dss", "rfs", "os"}
_FILLERS = NUMBERING | {
    *("at", "of", "to", "in", "up", "last", "overall", "free", "disease", "progression", "vital", "tumor", "tumour"),
    *("t", "n", "m", "tnm", "clinical", "pathologic", "dx", "kg", "cm", "y", "d", "order", "run", "injection"),
}  # fmt: skip
# Finds the few names among many that are worth a closer look.
ANY_WORD = "(?i)" + "|".join(
    sorted(CLINICAL | PERSON | {"sample", "id", "index", "order", "unnamed", "row", r"^no\.$"})
)

SAMPLE_ID = re.compile(
    r"(sample|specimen|array)s?[ ._-]?(ids?|name|number|no\.?|identifi\w+)?|id|name|geo_accession", re.I
)
ROW_NUMBER = re.compile(r"unnamed: \d+|index|idx|row[ ._]?(names?|number)?|n[or]\.|((run|injection)[ ._]?)?order", re.I)
FEATURE_ID = re.compile(r".*(\bids?|_ids?|geneid|accessions?)", re.I)
FEATURE_NAME = re.compile(
    r"(\w+\.)?(genes|(hugo|hgnc|gene)?[ ._]?symbols?|(external_)?gene[ ._]?names?|assay|description)", re.I
)
ABOUT_A_FEATURE = re.compile(
    r".*(length|entrez|\bid$|m/z|retention|\bmass|\bscore|\bion\b|probability|coverage|peptides)|mz$|rt$|start$|end$|chr(om)?$",
    re.I,
)
COUNTER = re.compile(
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|no_feature|not_aligned|unmapped|total|sum", re.I
)
SUMMARY = re.compile(r"(grand )?total|sum|mean|average|median|sd|l?lo[dq]", re.I)
ASSAY_CONTROL = re.compile(r"(incubation|amplification|extension|detection) (control|ctrl)", re.I)
UNKNOWN = re.compile(r"\[.*\]|unknown|missing|not (available|reported|applicable|known)|--", re.I)
DECOY_FLAG = re.compile(r"reverse|decoy|(potential.)?contaminant|only.identified.by.site", re.I)

CONTROL = re.compile(
    r"(.* )?(controls?|ctrls?|ctl|con|normals?|healthy|hc|benign|adjacent|wt|wild ?type|untreated|placebo|sham|mock|"
    r"vehicle|baseline|censored|unaffected|témoin|kontrolle)( .*)?|(alive|living|survived|survivors?)( .*)?|"
    r".* free|neg(ative)?|no|n|false|0|-1|-|none|other|rest"
)
DISEASE = re.compile(
    r"(.* )?(tumou?rs?|cancer|carcinoma|malignant|cases?|diseased?|patients?|pos(itive)?|dead|died)( .*)?"
)


def is_clinical(name: str, wholly: bool) -> bool:
    """`wholly` asks that the name say nothing else, as `os_months` does and `age_enroll` does not."""
    found = set(words(name))
    is_plain = found <= CLINICAL | _FILLERS if wholly else len(found) <= 4 and not any(map(str.isdigit, found))
    return is_plain and bool(found & CLINICAL)


def is_person(name: str) -> bool:
    """As `patient_barcode`, `subjid` or `case_id`, and not `family_history` or `case`."""
    found = {part for word in words(name) for part in re.split(r"(?<=..)(id)$", word) if part}
    rest = found - NUMBERING - {"bcr", "submitter", "matched"}
    return bool(rest) and (rest <= PERSON or (rest == {"case"} and found != rest))


def is_batch(name: str) -> bool:
    """As `plate_id` or `collection site`, and not `tumor site`."""
    found = {part for word in words(name) for part in re.split(r"(?<=..)(id)$", word) if part}
    about = {"collection", "recruitment", "study", "clinical", "source", "sample", "assay", "attribute", "of", "tissue"}
    lab = {"run", "processing", "sequencing", "seq", "extraction", "ms", "tmt", "analysis", "library", "prep", "bar"}
    return bool(found & BATCH) and found <= BATCH | NUMBERING | about | lab and found != {"tissue", "site"}
