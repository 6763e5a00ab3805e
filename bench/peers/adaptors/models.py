"""The linear models of scikit-learn and glum as peers. The argument is a key of METHODS, or a solver of LogisticRegression."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import sklearn
from scipy.linalg import blas
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge, enet_path, lars_path, lars_path_gram

import peer

# A Fit takes a tolerance, or None for its default, and returns x and the number of iterations.
Fit = Callable[[float | None], tuple[peer.Vector, int]]

MAX_ITERATIONS = 100_000
# A dense copy of the data, and a matrix of its columns' products, are each held to 1 GiB.
MAX_CELLS = 1 << 27
# With a greater share of non-zeros, AᵀA is formed faster from a dense copy.
DENSE_SHARE = 0.05


@dataclass
class Model:
    """The libraries minimise the weighted mean loss + alpha·(r·‖w‖₁ + (1 − r)·‖w‖²/2)."""

    problem: peer.Message
    a: Any
    b: peer.Vector
    weights: peer.Vector | None
    offset: peer.Vector | None
    l1: peer.Vector

    @property
    def intercept(self) -> bool:
        return peer.has_intercept(self.problem)

    @property
    def total(self) -> float:
        return len(self.b) if self.weights is None else float(self.weights.sum())

    @property
    def alphas(self) -> peer.Vector:
        alphas: peer.Vector = (self.l1 + 2 * self.problem["l2"]) / self.total
        return alphas

    @property
    def ratios(self) -> peer.Vector:
        return self.l1 / self.total / np.where(self.alphas > 0, self.alphas, 1)

    def targets(self) -> peer.Vector:
        """Return what least squares fits."""
        if self.problem["loss"] != "squares":
            peer.refuse("it fits only least squares")
        return self.b if self.offset is None else self.b - self.offset

    def means(self, b: peer.Vector) -> tuple[peer.Vector, float]:
        """Return those of the columns and of b, or zeros if there is no intercept."""
        if not self.intercept:
            return np.zeros(self.problem["cols"]), 0
        shares = (np.ones(len(b)) if self.weights is None else self.weights) / self.total
        return shares @ self.a, float(shares @ b)

    def centred(self, b: peer.Vector, means: peer.Vector) -> tuple[Any, peer.Vector]:
        """Return dense data for plain least squares, as scikit-learn's estimators prepare it."""
        a = self.a - means if self.intercept else self.a
        if self.weights is None:
            return a, b
        roots = np.sqrt(self.weights * len(b) / self.total)
        return np.multiply(a, roots[:, None], order="F"), b * roots

    def lay_out_for_gram(self) -> None:
        rows, cols = self.a.shape
        if cols**2 > MAX_CELLS:
            peer.refuse("its matrices would pass the limit of 1 GiB")
        if not self.problem["sparse"] or self.weights is not None or self.a.nnz > DENSE_SHARE * rows * cols:
            self.densify()

    def products(self, b: peer.Vector, means: peer.Vector) -> tuple[peer.Vector, peer.Vector, peer.Vector]:
        """Return AᵀA, Aᵀb and b of plain least squares, for a centred b. Without weights, A is not copied."""
        if self.weights is not None:
            a, b = self.centred(b, means)
            return a.T @ a, a.T @ b, b
        gram = self.a.T @ self.a
        gram = gram if isinstance(gram, np.ndarray) else gram.toarray(order="C")
        if self.intercept:
            gram = blas.dger(-len(b), means, means, a=gram.T, overwrite_a=True).T
        return gram, self.a.T @ b, b

    def with_intercepts(self, x: peer.Vector, means: peer.Vector, mean: float) -> peer.Vector:
        """Take a column of coefficients for each penalty, and return their answers end to end."""
        return (np.vstack([x, mean - means @ x]) if self.intercept else x).T.ravel()

    def densify(self) -> None:
        if max(self.a.shape) * self.a.shape[1] > MAX_CELLS and self.problem["sparse"] or self.a.shape[1] ** 2 > MAX_CELLS:
            peer.refuse("its matrices would pass the limit of 1 GiB")
        self.a = self.a.toarray(order="F") if self.problem["sparse"] else np.asfortranarray(self.a)


def tolerance(name: str, value: float | None) -> dict[str, float]:
    return {} if value is None else {name: value}


def coordinate_descent(m: Model, gram: bool) -> Fit:
    """Centring and the Gram matrix are part of its solve."""
    targets, sparse = m.targets(), m.problem["sparse"] and not gram
    if m.alphas[0] == 0:
        peer.refuse("it needs a penalty")
    if gram:
        m.lay_out_for_gram()
    else:
        m.a = m.a.tocsc() if sparse else np.asfortranarray(m.a)
    # Under an L2 term each penalty has a ratio of its own.
    stages = [slice(k, k + 1) for k in range(len(m.l1))] if m.problem["l2"] else [slice(None)]

    def fit(tol: float | None) -> tuple[peer.Vector, int]:
        means, mean = m.means(targets)
        options: dict[str, Any] = {"precompute": False, "max_iter": MAX_ITERATIONS, **tolerance("tol", tol)}
        if gram:
            options["precompute"], options["Xy"], b = m.products(targets - mean, means)
            a = np.empty(m.a.shape, order="F")  # Only its shape is read.
        else:
            a, b = (m.a, targets - mean) if sparse else m.centred(targets - mean, means)
        if sparse and m.intercept:
            options |= {"X_offset": means, "X_scale": np.ones(len(means))}
        if sparse and m.weights is not None:
            options["sample_weight"] = m.weights * len(b) / m.total
        answers, passes = [], 0
        for stage in stages:
            _, x, _, iterations = enet_path(
                a, b, alphas=m.alphas[stage], l1_ratio=m.ratios[stage][0], copy_X=False, check_input=False, return_n_iter=True, **options
            )
            answers.append(x)
            passes, options["coef_init"] = passes + sum(iterations), x[:, -1].copy()
        return m.with_intercepts(np.hstack(answers), means, mean), passes

    return fit


def least_angle(m: Model) -> Fit:
    """The lasso is linear in its penalty between the knots that LARS finds."""
    targets = m.targets()
    if m.problem["l2"] > 0 or m.l1[0] == 0:
        peer.refuse("it fits only the lasso")
    rows, cols = m.a.shape
    if rows > cols:
        m.lay_out_for_gram()
    elif m.problem["sparse"]:
        peer.refuse("it takes sparse data only with more rows than columns")
    else:
        m.a = np.asfortranarray(m.a)

    def fit(_: float | None) -> tuple[peer.Vector, int]:
        means, mean = m.means(targets)
        options = {"method": "lasso", "alpha_min": m.alphas[-1], "max_iter": 10 * min(rows, cols), "return_path": len(m.l1) > 1}
        if rows > cols:
            gram, correlations, _b = m.products(targets - mean, means)
            knots, _active, x, steps = lars_path_gram(correlations, gram, n_samples=rows, copy_Gram=False, return_n_iter=True, **options)
        else:
            a, b = m.centred(targets - mean, means)
            knots, _active, x, steps = lars_path(a, b, copy_X=a is m.a, return_n_iter=True, **options)
        x = np.array([np.interp(-m.alphas, -knots, row) for row in x]) if len(m.l1) > 1 else x[:, None]
        return m.with_intercepts(x, means, mean), steps

    return fit


def ridge(m: Model, solver: str) -> Fit:
    """It minimises the sum of squares + alpha·‖w‖²."""
    targets = m.targets()
    if m.l1[0] > 0:
        peer.refuse("it takes no L1 term")
    if solver == "cholesky" and min(m.a.shape) ** 2 > MAX_CELLS:
        peer.refuse("its matrices would pass the limit of 1 GiB")
    if solver == "cholesky" and m.problem["sparse"] and m.intercept:  # It would not centre sparse data.
        m.densify()

    def fit(tol: float | None) -> tuple[peer.Vector, int]:
        options = {"solver": solver, "max_iter": MAX_ITERATIONS, **tolerance("tol", tol)}
        model = Ridge(alpha=2 * m.problem["l2"], fit_intercept=m.intercept, **options).fit(m.a, targets, m.weights)
        return peer.coefficients(model, m.problem), 1 if model.n_iter_ is None else model.n_iter_[0]

    return fit


def smooth(m: Model, solver: str) -> Fit:
    """LogisticRegression minimises C·Σloss + ‖w‖²/2. For counts, an offset is an exposure that goes into the weights."""
    loss, l2 = m.problem["loss"], m.problem["l2"]
    if loss not in ("logistic", "multinomial", "poisson") or m.l1[0] > 0:
        peer.refuse("it fits only logistic, multinomial and Poisson models with no L1 term")
    if solver == "newton-cholesky" and m.problem["n"] ** 2 > MAX_CELLS:
        peer.refuse("its Hessian would pass the limit of 1 GiB")
    if loss == "poisson" and solver == "newton-cg" or loss != "poisson" and m.offset is not None or m.problem.get("classes") == 2:
        peer.refuse("it takes an offset only for counts, no counts by truncated Newton, and two classes only under the logistic loss")
    if m.offset is not None:
        m.b, m.weights = m.b / np.exp(m.offset), np.exp(m.offset) * (1 if m.weights is None else m.weights)
    make = partial(PoissonRegressor, alpha=m.alphas[0]) if loss == "poisson" else partial(LogisticRegression, C=1 / (2 * l2) if l2 else np.inf)

    def fit(tol: float | None) -> tuple[peer.Vector, int]:
        model = make(fit_intercept=m.intercept, solver=solver, max_iter=MAX_ITERATIONS, **tolerance("tol", tol)).fit(m.a, m.b, m.weights)
        return peer.coefficients(model, m.problem), np.max(model.n_iter_)

    return fit


def generalised(m: Model) -> Fit:
    """tabmat chooses the layout of each column."""
    import glum
    import tabmat

    family = {"logistic": "binomial", "squares": "normal", "poisson": "poisson"}.get(m.problem["loss"])
    if family is None:
        peer.refuse("it fits only least-squares, logistic and Poisson models")
    if m.problem["n"] ** 2 > MAX_CELLS:
        peer.refuse("its Hessian would pass the limit of 1 GiB")
    if len(m.l1) > 1 and m.problem["l2"] > 0:
        peer.refuse("along its paths the L2 term falls too")
    a = tabmat.from_csc(m.a.tocsc()) if m.problem["sparse"] else np.asfortranarray(m.a)
    b = (m.b + 1) / 2 if family == "binomial" else m.b
    penalty = {"alpha": list(m.alphas), "alpha_search": True} if len(m.l1) > 1 else {"alpha": m.alphas[0]}

    def fit(tol: float | None) -> tuple[peer.Vector, int]:
        options = {"check_input": False, "copy_X": False, "l1_ratio": m.ratios[0], **penalty, **tolerance("gradient_tol", tol)}
        model = glum.GeneralizedLinearRegressor(family=family, fit_intercept=m.intercept, **options)
        model.fit(a, b, sample_weight=m.weights, offset=m.offset)
        if len(m.l1) == 1:
            return peer.coefficients(model, m.problem), model.n_iter_
        x = np.column_stack([model.coef_path_, model.intercept_path_]) if m.intercept else model.coef_path_
        return x.ravel(), model.n_iter_

    return fit


METHODS: dict[str, Callable[[Model], Fit]] = {
    "cd": partial(coordinate_descent, gram=False),
    "gram": partial(coordinate_descent, gram=True),
    "lars": least_angle,
    "cholesky": partial(ridge, solver="cholesky"),
    "lsqr": partial(ridge, solver="lsqr"),
    "sparse_cg": partial(ridge, solver="sparse_cg"),
    "glum": generalised,
}


def main(method: str) -> None:
    version = f"scikit-learn {sklearn.__version__}"
    if method == "glum":
        try:
            import glum
        except ImportError as error:
            peer.send("absent", reason=str(error))
            return
        version = f"glum {glum.__version__}"
    for problem in peer.problems(version, control="tolerance", kinds=["linear"], takes=["weights", "offset", "classes", "path"]):
        serve(method, problem)


def serve(method: str, problem: peer.Message) -> None:
    if peer.load("start")[: problem["penalised"]].any():
        peer.refuse("it starts only from zero")
    peer.skip_checks(sklearn)
    offset = peer.load("row_offsets") if problem.get("offset") else None
    model = Model(problem, peer.matrix(problem), peer.load("b"), peer.row_weights(problem), offset, peer.l1_weights(problem))
    fit, seconds = peer.timed(METHODS.get(method, partial(smooth, solver=method)), model)
    for request in peer.requests(seconds=seconds):
        tol = request.get("tolerance", None if request.get("own") else 1e-14)
        (x, iterations), seconds = peer.timed(fit, tol)
        peer.done(x, status=f"stopped at a tolerance of {tol or 'its own'}", seconds=seconds, iterations=int(iterations))


if __name__ == "__main__":
    main(sys.argv[1])
