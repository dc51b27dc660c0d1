"""Means, shares and their changes, with 95% intervals for which the dialogue is the unit."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FEWEST_DIALOGUES = 5
"""With fewer, a table gives no interval."""


class Estimate(NamedTuple):
    value: float | None
    variance: float | None = None
    size: int = 0

    def interval(self) -> tuple[float | None, float | None]:
        if self.value is None or self.variance is None:
            return None, None
        reach = _student_t(self.size - 1) * self.variance**0.5
        return self.value - reach, self.value + reach

    def minus(self, other: "Estimate") -> "Estimate":
        if self.value is None or other.value is None:
            return Estimate(None)
        if self.variance is None or other.variance is None:
            return Estimate(self.value - other.value)
        variance = self.variance + other.variance
        spread = self.variance**2 / (self.size - 1) + other.variance**2 / (other.size - 1)
        freedom = variance**2 / spread if spread else self.size  # Welch and Satterthwaite
        return Estimate(self.value - other.value, variance, round(freedom) + 1)


def ratio_of_sums(part: NDArray[np.float64], whole: NDArray[np.float64]) -> Estimate:
    """A ratio of sums, with its variance when dialogues are the independent samples (the delta method)."""
    count, total = len(part), float(whole.sum())
    if not total:
        return Estimate(None, None, count)
    ratio = float(part.sum()) / total
    if count < FEWEST_DIALOGUES:
        return Estimate(ratio, None, count)
    return Estimate(ratio, float(np.var(part - ratio * whole, ddof=1)) * count / total**2, count)


def _student_t(freedom: int) -> float:
    """Student's 97.5% point by the Cornish-Fisher series: within 0.01 from four degrees of freedom."""
    z = NormalDist().inv_cdf(0.975)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
