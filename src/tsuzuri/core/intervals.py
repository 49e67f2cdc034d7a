"""How far a share in a sample may be from the share in the whole."""

import math

_Z_95 = 1.96


def wilson_interval(hits: float, trials: float) -> tuple[float, float]:
    """The 95% interval.

    >>> [round(end, 3) for end in wilson_interval(9, 10)]
    [0.596, 0.982]
    """
    share = hits / trials if trials else 0.0
    centre = (hits + _Z_95**2 / 2) / (trials + _Z_95**2)
    reach = _Z_95 * math.sqrt(hits * (1 - share) + _Z_95**2 / 4) / (trials + _Z_95**2)
    return centre - reach if hits else 0.0, centre + reach if hits < trials else 1.0
