"""Seeded families of linear models, in shapes that users bring. Needs only NumPy and SciPy.

    shapes.py DIR [--seed N] [NAME...]

For each shape it writes raw arrays in DIR/NAME/, and DIR/models.json lists the models with their penalties.
Cells are rounded to six decimals, so a text file would hold the same numbers.
"""

import argparse
import json
import os
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import ndtri

Array = NDArray[Any]
# A matrix, dense or sparse, and the number of its columns that matter.
Shape = tuple[Any, int]


def zipf(rng: Generator, levels: int, size: int, power: float) -> Array:
    p = 1 / np.arange(1, levels + 1) ** power
    return rng.choice(levels, size=size, p=p / p.sum())


def tall(rng: Generator) -> Shape:
    """Like covtype: ten correlated measurements in their own units, then two one-hot attributes."""
    m = 100_000
    z = rng.standard_normal((m, 3)) @ rng.standard_normal((3, 10)) + 0.7 * rng.standard_normal((m, 10))
    z /= z.std(0)
    a = np.zeros((m, 54))
    a[:, :10] = np.round(z * [280, 112, 7.5, 212, 58, 1559, 27, 20, 38, 1324] + [2959, 156, 14, 269, 46, 2350, 212, 223, 143, 1980], 2)
    a[np.arange(m), 10 + np.searchsorted([-0.2, 0, 1.5], z[:, 0] + rng.standard_normal(m))] = 1
    a[np.arange(m), 14 + (zipf(rng, 40, m, 1.0) + 5 * (z[:, 1] > 0)) % 40] = 1
    return a, 40


def standardised(a: Array) -> Array:
    cells: Array = np.round((a - a.mean(0)) / a.std(0), 6)
    return cells


def factors(rng: Generator, m: int, n: int, k: int, share: float) -> Array:
    load = rng.standard_normal((k, n)) / np.arange(1, k + 1)[:, None] ** 0.5
    common = rng.standard_normal((m, k)) @ (load / np.linalg.norm(load, axis=0))
    a = share**0.5 * common + (1 - share) ** 0.5 * rng.standard_normal((m, n))
    return standardised(a)


def wide(rng: Generator) -> Shape:
    """Like leukemia: few rows of standardised genes that share ten factors."""
    return factors(rng, 100, 10_000, 10, 0.5), 30


def square(rng: Generator) -> Shape:
    """Standardised columns that share twenty factors."""
    return factors(rng, 2_000, 1_000, 20, 0.6), 100


def text(rng: Generator, m: int = 20_000, n: int = 50_000) -> Shape:
    """Zipf words with topics, as tf-idf rows of length 1."""
    rows = np.repeat(np.arange(m), np.maximum(rng.lognormal(4.4, 0.6, m).astype(int), 5))
    words = zipf(rng, n, len(rows), 1.05)
    topical = rng.random(len(rows)) < 0.3
    words[topical] = (words[topical] + 100 + 197 * rng.integers(0, 50, m)[rows[topical]]) % n
    a = sp.csr_matrix((np.ones(len(rows)), (rows, words)), shape=(m, n))
    a = a[:, np.flatnonzero(a.getnnz(0))].tocsr()
    a.data = (1 + np.log(a.data)) * np.log((1 + m) / a.getnnz(0))[a.indices]
    a.data = np.round(a.data / np.repeat(np.sqrt(a.multiply(a).sum(1)).A1, a.getnnz(1)), 6)
    a.eliminate_zeros()
    a.sort_indices()
    return a, 1000


def onehot(rng: Generator) -> Shape:
    """Twelve categorical attributes with Zipf levels; each odd one leans on the one before."""
    m, sizes = 100_000, [2, 4, 7, 12, 24, 31, 50, 120, 250, 500, 800, 1200]
    cols, first, last = [], 0, np.zeros(m, int)
    for i, k in enumerate(sizes):
        level = zipf(rng, k, m, 0.9)
        if i % 2:
            level = np.where(rng.random(m) < 0.5, last % k, level)
        cols.append(first + level)
        first, last = first + k, level
    index = np.stack(cols, 1).ravel()
    return sp.csr_matrix((np.ones(len(index)), index, np.arange(m + 1) * len(sizes)), shape=(m, first)), 600


def tallz(rng: Generator) -> Shape:
    """As tall, but standardised, so that a lasso keeps many columns."""
    a, support = tall(rng)
    return standardised(a), support


def sensors(rng: Generator) -> Shape:
    """Heavy-tailed readings in their own units, each correlated 0.95 with its neighbour."""
    m, n, rho = 20_000, 300, 0.95
    z = rng.standard_t(5, (n, m)) / (5 / 3) ** 0.5
    for i in range(1, n):
        z[i] = rho * z[i - 1] + (1 - rho**2) ** 0.5 * z[i]
    return np.round((z.T + rng.uniform(-3, 3, n)) * 10 ** rng.uniform(-1, 2, n), 6), 30


def baskets(rng: Generator) -> Shape:
    """The quantities of about 25 items a row, whose popularity is Zipf's."""
    m, n = 50_000, 5_000
    rows = np.repeat(np.arange(m), 1 + rng.poisson(24, m))
    a = sp.csr_matrix((np.ones(len(rows)), (rows, zipf(rng, n, len(rows), 0.7))), shape=(m, n))
    a.sort_indices()
    a.data = 1.0 + rng.poisson(0.5, a.nnz)
    return a, 300


def genotypes(rng: Generator) -> Shape:
    """Counts of an allele on two chromosomes, in blocks of 20 columns whose latent correlation is 0.8."""
    m, n, block, rho = 600, 8_000, 20, 0.8
    common = np.repeat(rng.standard_normal((2, m, n // block)), block, axis=2)
    latent = rho**0.5 * common + (1 - rho) ** 0.5 * rng.standard_normal((2, m, n))
    return (latent < ndtri(rng.uniform(0.05, 0.5, n))).sum(0).astype(float), 50


def features(rng: Generator) -> Shape:
    """Standardised columns that share ten factors, for many classes."""
    return factors(rng, 5_000, 100, 10, 0.5), 20


def documents(rng: Generator) -> Shape:
    """As text, but smaller, for many classes."""
    return text(rng, 4_000, 10_000)[0], 100


# A shape's place in this list is part of its seed.
ALL: list[Callable[[Generator], Shape]] = [tall, wide, square, text, onehot, tallz, sensors, baskets, genotypes, features, documents]
SHAPES = {f.__name__: f for f in ALL}
MANY_CLASSES, CLASSES = ("features", "documents"), 10


def scores(rng: Generator, a: Any, support: int) -> Array:
    """Return the standardised predictions of a random model."""
    n = a.shape[1]
    x = np.zeros(n)
    if sp.issparse(a):
        p = a.getnnz(0) ** 0.7
        x[rng.choice(n, support, replace=False, p=p / p.sum())] = rng.standard_normal(support)
    else:
        x[rng.choice(n, support, replace=False)] = rng.standard_normal(support)
        x /= np.maximum(a.std(0), 0.3)
    z = a @ x
    standard: Array = (z - z.mean()) / z.std()
    return standard


def responses(rng: Generator, a: Any, support: int) -> dict[str, Array]:
    m, z = a.shape[0], scores(rng, a, support)
    return {
        "real": np.round(1 + z + 0.5 * rng.standard_normal(m), 6),
        "classes": np.where(rng.random(m) < 1 / (1 + np.exp(0.7 - 3 * z)), 1.0, -1.0),
        "counts": rng.poisson(np.exp(0.3 + 0.6 * np.clip(z, -4, 4))).astype(float),
    }


def labels(rng: Generator, a: Any, support: int) -> Array:
    z = np.stack([scores(rng, a, support) for _ in range(CLASSES)], 1)
    drawn: Array = np.argmax(2 * z + rng.gumbel(size=z.shape), 1).astype(float)
    return drawn


def lambda_max(a: Any, b: Array, loss: str, intercept: bool) -> float:
    if loss == "multinomial":
        return max(lambda_max(a, 1.0 * (b == k), "squares", True) for k in range(CLASSES))
    y = (b + 1) / 2 if loss == "logistic" else b
    centre = y.mean() if intercept else {"squares": 0, "logistic": 0.5, "poisson": 1}[loss]
    return float(np.abs(a.T @ (y - centre)).max())


# name, loss, λmax over l1 (0 for none), l2 (None for l1/2, glmnet's alpha = 0.5), intercept
Model = tuple[str, str, int, float | None, bool]
MODELS: list[Model] = [
    ("lasso10", "squares", 10, 0, True),
    ("lasso100", "squares", 100, 0, True),
    ("lasso1000", "squares", 1000, 0, True),
    ("lasso100-noint", "squares", 100, 0, False),
    ("enet100", "squares", 100, None, True),
    ("ridge", "squares", 0, 0.5, True),
    ("logl1-100", "logistic", 100, 0, True),
    ("logl1-20-noint", "logistic", 20, 0, False),
    ("logl2", "logistic", 0, 0.5, True),
    ("logl2-noint", "logistic", 0, 0.5, False),
    ("poisl2", "poisson", 0, 0.5, True),
    ("poisl1-30", "poisson", 30, 0, True),
]
MULTINOMIAL: list[Model] = [("l1", "multinomial", 20, 0, True), ("l2", "multinomial", 0, 0.5, True)]
KIND = {"squares": "real", "logistic": "classes", "poisson": "counts", "multinomial": "labels"}
PATH = 100


def paths(a: Any) -> list[Model]:
    """They end where glmnet's do if the data is dense with ten rows a column, and else at λmax/100."""
    over = 10_000 if not sp.issparse(a) and a.shape[0] >= 10 * a.shape[1] else 100
    return [("lasso", "squares", over, 0, True), ("logistic", "logistic", over, 0, True)]


def describe(shape: str, a: Any, bs: dict[str, Array], models: list[Model], **more: int) -> Iterator[dict[str, Any]]:
    for model, loss, over, l2, intercept in models:
        l1 = float(f"{lambda_max(a, bs[KIND[loss]], loss, intercept) / over:.4g}") if over else 0
        yield {
            "name": f"{shape}-{model}", "shape": shape, "rows": a.shape[0], "cols": a.shape[1], "sparse": sp.issparse(a),
            "kind": KIND[loss], "loss": loss, "l1": l1, "l2": l1 / 2 if l2 is None else l2, "intercept": intercept, **more,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir")
    parser.add_argument("names", nargs="*", default=list(SHAPES))
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    models: list[dict[str, Any]] = []
    for name in args.names:
        rng = np.random.default_rng([args.seed, list(SHAPES).index(name)])
        a, support = SHAPES[name](rng)
        if name in MANY_CLASSES:
            bs = {"labels": labels(rng, a, support)}
            models += describe(name, a, bs, MULTINOMIAL, classes=CLASSES)
        else:
            bs = responses(rng, a, support)
            models += [*describe(name, a, bs, MODELS), *describe(name, a, bs, paths(a), path=PATH)]
        cells = {"values": a}
        if sp.issparse(a):
            cells = {"values": a.data, "columns": a.indices.astype(np.int32), "offsets": a.indptr.astype(np.int32)}
        os.makedirs(os.path.join(args.dir, name), exist_ok=True)
        for file, values in (cells | bs).items():
            values.tofile(os.path.join(args.dir, name, file))
    with open(os.path.join(args.dir, "models.json"), "w") as out:
        json.dump(models, out, indent=1)


if __name__ == "__main__":
    main()
