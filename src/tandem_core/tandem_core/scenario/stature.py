"""Body heights given as a percentile by sex."""

import re
from statistics import NormalDist
from typing import NewType

# Metres. A file may write it as a percentile, which is resolved as the file is read.
Stature = NewType("Stature", float)

PERCENTILE_FORM = "a percentile from 1 to 99 and a sex, such as 'P5 female' or 'P95 male'"
PERCENTILE_PATTERN = r"^[Pp]([1-9][0-9]?(?:\.[0-9]+)?)[\s_]+((?:fe)?male)$"
# The 4,221 women and 4,081 men of 18 and over whom NHANES measured from 2017 to March 2020.
_ADULTS = {"female": NormalDist(1.6014, 0.0706), "male": NormalDist(1.7383, 0.0766)}


def stature_of(text: str) -> float | None:
    """Metres for a text such as `P5 female`; None for any other text."""
    match = re.fullmatch(PERCENTILE_PATTERN, text.lower())
    if match is None or float(match[1]) > 99:
        return None
    return round(_ADULTS[match[2]].inv_cdf(float(match[1]) / 100), 3)
