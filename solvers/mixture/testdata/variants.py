"""Print seeded data, and what other code makes of it: python variants.py > variants.json

tied holds scikit-learn's iterates. student is the maximum that SciPy finds for the
likelihood itself, with no EM. squarem is the paper's loop around scikit-learn's step.
"""

import json
import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.stats import multivariate_normal, multivariate_t
from sklearn.mixture import GaussianMixture

Vector = NDArray[np.float64]

RANDOM = np.random.default_rng(3)
DATA = np.round(RANDOM.standard_t(3, (120, 2)) @ [[1, 0.4], [0, 0.8]] + np.outer(np.arange(120) % 3 == 0, [4, -3]), 2)
START = [0.5, 0.5, 0, 1, 2, -2]


def fit(kind: str, x: Vector, steps: int) -> Vector:
    covariances = x[6:].reshape((2, 2) if kind == "tied" else (2, 2, 2))
    model = GaussianMixture(2, covariance_type=kind, reg_covar=0, tol=0, max_iter=steps, weights_init=x[:2])
    model.set_params(means_init=x[2:6].reshape(2, 2), precisions_init=np.linalg.inv(covariances)).fit(DATA)
    return np.concatenate([model.weights_, model.means_.ravel(), model.covariances_.ravel()])


def likelihood(x: Vector) -> float:
    covariances = x[6:].reshape(2, 2, 2)
    if min(x[:2].min(), np.linalg.eigvalsh(covariances).min()) <= 0:
        return -np.inf
    each = [x[k] * multivariate_normal.pdf(DATA, x[2 + 2 * k : 4 + 2 * k], covariances[k]) for k in range(2)]
    return float(np.log(sum(each)).sum())


def squarem(x: Vector, steps: int) -> Vector:
    for _ in range(steps):
        r = fit("full", x, 1) - x
        v = fit("full", x, 2) - x - 2 * r
        alpha = min(-float(np.linalg.norm(r) / np.linalg.norm(v)), -1)
        while likelihood(x - 2 * alpha * r + alpha**2 * v) < likelihood(x):
            alpha = (alpha - 1) / 2
        x = fit("full", x - 2 * alpha * r + alpha**2 * v, 1)
    return x


def student() -> Vector:
    def unpack(p: Vector) -> Vector:
        roots = [np.array([[a, 0], [b, c]]) for a, b, c in p[5:11].reshape(2, 3)]
        return np.concatenate([[p[0], 1 - p[0]], p[1:5], *[(r @ r.T).ravel() for r in roots], np.exp(p[11:])])

    def objective(p: Vector) -> float:
        x = unpack(p)
        parts = zip(x[:2], x[2:6].reshape(2, 2), x[6:14].reshape(2, 2, 2), x[14:])
        return -float(np.log(sum(w * multivariate_t.pdf(DATA, mu, s, nu) for w, mu, s, nu in parts)).sum())

    first = [0.66, 0, 0, 4, -3, 1, 0.4, 0.8, 1, 0.4, 0.8, 1, 1]
    return unpack(minimize(objective, first, method="BFGS", jac="3-point", tol=1e-8).x)


def main() -> None:
    warnings.simplefilter("ignore")
    tied, full = np.array([*START, 2, 0, 0, 2]), np.array([*START, 2, 0, 0, 2, 2, 0, 0, 2])
    answers = {"data": DATA.ravel(), "tied": fit("tied", tied, 10), "squarem": squarem(full, 3), "student": student()}
    print(json.dumps({name: values.tolist() for name, values in answers.items()}))


if __name__ == "__main__":
    main()
