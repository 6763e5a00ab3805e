"""Does the dense work that each line of standard input names, and prints its processor seconds and a check.

A line is the work, n, and a file of float64 values.
"""

import sys
import time
from collections.abc import Callable

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.linalg import blas, cho_factor, cho_solve, lapack
from scipy.optimize import OptimizeResult, minimize
from threadpoolctl import threadpool_info, threadpool_limits

Array = NDArray[np.float64]
STEPS = 5


def gram(a: Array, transposed: bool, lower: bool) -> tuple[float, float]:
    a = np.asfortranarray(a.T if transposed else a)
    h = np.ones((a.shape[not transposed],) * 2, order="F")
    began = time.thread_time()
    blas.dsyrk(1.0, a, beta=1.0, c=h, trans=not transposed, lower=lower, overwrite_c=True)
    return time.thread_time() - began, float(np.trace(h))


def cholesky(h: Array, lower: bool) -> tuple[float, float]:
    h = h.copy(order="F")
    began = time.thread_time()
    lapack.dpotrf(h, lower=lower, clean=False, overwrite_a=True)
    return time.thread_time() - began, float(np.trace(h))


class Quartic:
    """x'Qx/2 + sum(x^4/4 - x), with a clock that stops while it is evaluated."""

    def __init__(self, q: Array) -> None:
        self.q, self.spent = q, 0.0

    def clock(self) -> float:
        return time.thread_time() - self.spent

    def value(self, x: Array) -> tuple[float, Array]:
        began = time.thread_time()
        image = self.q @ x
        result = float(x @ image / 2 + np.sum(x**4 / 4 - x)), image + x**3 - 1
        self.spent += time.thread_time() - began
        return result

    def hessian(self, x: Array) -> Array:
        began = time.thread_time()
        h = self.q.copy()
        h[np.diag_indices_from(h)] += 3 * x**2
        self.spent += time.thread_time() - began
        return h


def newton(q: Array) -> tuple[float, float]:
    """Takes full steps, since SciPy has no line search around a dense Hessian."""
    p, x = Quartic(q), np.full(len(q), 10.0)
    began = p.clock()
    for _ in range(STEPS):
        factor = cho_factor(p.hessian(x).T, lower=True, overwrite_a=True, check_finite=False)
        x = x - cho_solve(factor, p.value(x)[1], check_finite=False)
    return (p.clock() - began) / STEPS, p.value(x)[0]


def trust_exact(q: Array) -> tuple[float, float]:
    p, start = Quartic(q), np.zeros(len(q))
    values = {0.0}

    def count(intermediate_result: OptimizeResult) -> None:
        values.add(intermediate_result.fun)  # a rejected step repeats one
        if len(values) > STEPS:
            raise StopIteration

    began = p.clock()
    result = minimize(p.value, start, jac=True, hess=p.hessian, method="trust-exact", callback=count, options={"gtol": 0})
    return (p.clock() - began) / STEPS, result.fun if len(values) > STEPS else float("nan")


BOTH = (False, True)
# OpenBLAS is timed in each layout and on each triangle, and the fastest counts.
WORK: dict[str, Callable[[Array], tuple[float, float]]] = {
    "Gram": lambda a: min(gram(a, transposed, lower) for transposed in BOTH for lower in BOTH),
    "Cholesky": lambda h: min(cholesky(h, lower) for lower in BOTH),
    "Newton": newton,
    "TrustExact": trust_exact,
}

with threadpool_limits(1):
    print(f"SciPy {scipy.__version__}", flush=True)
    print("; ".join(f"{i['internal_api']} {i['version']} {i.get('architecture')}" for i in threadpool_info() if i["user_api"] == "blas"), flush=True)
    for line in sys.stdin:
        work, n, path = line.rstrip("\n").split(" ", 2)
        print(*WORK[work](np.fromfile(path).reshape(-1, int(n))), flush=True)
