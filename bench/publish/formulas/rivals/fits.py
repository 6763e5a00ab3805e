"""Four fits by MINPACK through SciPy, with Jacobians written out. It answers as fits.cpp does."""

import sys
import time
from collections.abc import Callable

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.optimize import leastsq

Vector = NDArray[np.float64]
# A Model returns its values without the background, which is the last unknown, and a function for its other slopes.
Model = Callable[[Vector, Vector], tuple[Vector, Callable[[], list[Vector]]]]


def decay(x: Vector, t: Vector) -> tuple[Vector, Callable[[], list[Vector]]]:
    fast, slow = np.exp(-x[1] * t), np.exp(-x[3] * t)
    return x[0] * fast + x[2] * slow, lambda: [fast, -x[0] * t * fast, slow, -x[2] * t * slow]


def peaks(x: Vector, t: Vector) -> tuple[Vector, Callable[[], list[Vector]]]:
    u, v = (t - x[1]) / x[2], (t - x[4]) / x[5]
    first, second = np.exp(-u * u), np.exp(-v * v)

    def slopes() -> list[Vector]:
        p, q = 2 * x[0] / x[2] * first * u, 2 * x[3] / x[5] * second * v
        return [first, p, p * u, second, q, q * v]

    return x[0] * first + x[3] * second, slopes


def hill(x: Vector, t: Vector) -> tuple[Vector, Callable[[], list[Vector]]]:
    logarithm = np.log(x[1] / t)
    share = 1 / (1 + np.exp(x[2] * logarithm))

    def slopes() -> list[Vector]:
        bend = x[0] * share * (share - 1)
        return [share, x[2] / x[1] * bend, logarithm * bend]

    return x[0] * share, slopes


def ringing(x: Vector, t: Vector) -> tuple[Vector, Callable[[], list[Vector]]]:
    fall, angle = np.exp(-x[1] * t), x[2] * t + x[3]
    wave = fall * np.sin(angle)

    def slopes() -> list[Vector]:
        turned = x[0] * fall * np.cos(angle)
        return [wave, -x[0] * t * wave, t * turned, turned]

    return x[0] * wave, slopes


def fit(model: Model, tolerance: float) -> None:
    start, (t, y) = np.fromfile("x"), np.fromfile("columns").reshape(2, -1)
    ones = np.ones(len(t))
    last: dict[bytes, tuple[Vector, Callable[[], list[Vector]]]] = {}

    def at(x: Vector) -> tuple[Vector, Callable[[], list[Vector]]]:
        if x.tobytes() not in last:
            last.clear()
            last[x.tobytes()] = model(x.copy(), t)
        return last[x.tobytes()]

    began = time.perf_counter()
    x, _ = leastsq(lambda x: at(x)[0] + x[-1] - y, start, Dfun=lambda x: np.array([*at(x)[1](), ones]), col_deriv=True, ftol=tolerance)
    seconds = time.perf_counter() - began
    print(seconds, np.sum((at(x)[0] + x[-1] - y) ** 2), flush=True)


MODELS: dict[str, Model] = {"decay": decay, "peaks": peaks, "hill": hill, "ringing": ringing}
print("SciPy", scipy.__version__, flush=True)
for line in sys.stdin:
    name, tolerance = line.split()
    fit(MODELS[name], float(tolerance))
