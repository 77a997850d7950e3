"""Confidence intervals for a share."""

import math


def wilson(hits: float, total: float, z: float = 1.96) -> tuple[float, float]:
    """The Wilson score interval, 95% by default. With no observations it is 0 to 1."""
    if total <= 0:
        return 0.0, 1.0
    centre = hits + z * z / 2
    margin = z * math.sqrt(hits * (total - hits) / total + z * z / 4)
    scale = total + z * z
    low = 0.0 if hits == 0 else (centre - margin) / scale
    high = 1.0 if hits == total else (centre + margin) / scale
    return low, high
