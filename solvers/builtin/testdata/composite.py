"""Print the first iterates of the methods for penalties, bounds, rows and coordinates, with no use of optbench.

python composite.py > composite.json

Each is worked out from its paper, or is SciPy's or scikit-learn's own. The file also has the
points that the example methods must reach, which are minima where a method gets that far.
"""

import json
import warnings
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from numpy.linalg import lstsq, norm, solve
from numpy.typing import NDArray
from scipy.optimize import lsq_linear, minimize, nnls, rosen, rosen_der
from scipy.special import expit, xlogy
from sklearn.linear_model import Lasso

Vector = NDArray[np.float64]
Iterates = Iterator[Vector]

ROWS, N, STEPS = 12, 5, 8
RANDOM = np.random.RandomState(3)
A = np.round(RANDOM.normal(size=(ROWS, N)) + 0.5 * RANDOM.normal(size=(ROWS, 1)), 2)
B = np.round(A @ [1.5, -1, 0, 0.3, 0] + 0.7 * RANDOM.normal(size=ROWS), 2)
CLASSES = np.sign(B + RANDOM.normal(size=ROWS))
ZERO, EYE = np.zeros(N), np.eye(N)
VALLEY = np.array([-1.2, 1.0, 0.4, 1.5, -0.3])


def squares(x: Vector) -> float:
    return float(norm(A @ x - B) ** 2 / 2)


def logistic(x: Vector) -> float:
    return float(np.logaddexp(0, -CLASSES * (A @ x)).sum())


def slopes(x: Vector) -> Vector:
    """The logistic loss's derivative in each row's score."""
    return np.asarray(-CLASSES * expit(-CLASSES * (A @ x)))


def soft(v: Vector, t: float) -> Vector:
    return np.asarray(np.sign(v) * np.maximum(abs(v) - t, 0))


def admm(weight: float, rho: float, relax: float, groups: list[list[int]]) -> Iterates:
    """Boyd et al., sections 6.4 and 6.4.2, with the relaxation of 3.4.3. The iterate is their z."""
    z, u = ZERO, ZERO
    while True:
        x = solve(A.T @ A + rho * EYE, A.T @ B + rho * (z - u))
        relaxed = relax * x + (1 - relax) * z
        z = relaxed + u
        for group in groups:
            z[group] *= max(1 - weight / rho / float(norm(z[group])), 0)
        u = u + relaxed - z
        yield z


def frank_wolfe(corners: Vector, start: Vector, away: bool, lipschitz: float) -> Iterates:
    """Pedregosa et al.'s algorithms 1 and 2, with the share of every atom held explicitly. They start at an atom, so the start is one."""
    atoms, shares = np.vstack([corners, start]), np.append(np.zeros(len(corners)), 1.0)
    while True:
        x = shares @ atoms
        g = A.T @ (A @ x - B)
        vertices = np.eye(len(atoms))
        move, most = vertices[np.argmin(atoms @ g)] - shares, 1.0
        worst = np.argmax(np.where(shares > 1e-14, atoms @ g, -np.inf))
        if away and g @ (x - atoms[worst]) < g @ (move @ atoms):
            move, most = shares - vertices[worst], shares[worst] / (1 - shares[worst])
        d = move @ atoms
        while True:
            t = min(-(g @ d) / (lipschitz * d @ d), most)
            if squares(x + t * d) <= squares(x) + t * g @ d + t * t * lipschitz * d @ d / 2:
                break
            lipschitz *= 2
        shares, lipschitz = shares + t * move, 0.9 * lipschitz
        yield shares @ atoms


def lasso(weight: float, passes: int, a: Vector = A, b: Vector = B, positive: bool = False) -> Vector:
    """scikit-learn's cyclic coordinate descent, from 0."""
    model = Lasso(alpha=weight / len(b), fit_intercept=False, max_iter=passes, tol=0, positive=positive, precompute=a.T @ a)
    return np.asarray(model.fit(a, b).coef_)


def bounded_cd(weight: float) -> Iterates:
    """Shalev-Shwartz and Tewari's step, in turn, with the logistic loss's greatest curvature of 1/4."""
    x = ZERO.copy()
    while True:
        for j in range(N):
            beta = float(A[:, j] @ A[:, j]) / 4
            x[j] = soft(x[j] - A[:, j] @ slopes(x) / beta, weight / beta)
        yield x.copy()


def prox_newton(weight: float, x: Vector) -> Iterates:
    """Lee, Sun and Saunders's algorithm 1, with each subproblem solved exactly as a lasso."""
    while True:
        g, p = A.T @ slopes(x), expit(A @ x)
        root = np.linalg.cholesky(A.T @ (A * (p * (1 - p))[:, None])).T
        d, t = lasso(weight, 20000, root, root @ x - solve(root.T, g)) - x, 1.0
        predicted = g @ d + weight * (norm(x + d, 1) - norm(x, 1))
        while logistic(x + t * d) + weight * norm(x + t * d, 1) > logistic(x) + weight * norm(x, 1) + 1e-4 * t * predicted:
            t /= 2
        x = x + t * d
        yield x


def sdca(l2: float, step: Callable[[int, float, float, float], float]) -> Iterates:
    """Shalev-Shwartz and Zhang's procedure SDCA, on the rows in turn. Their λn is 2·l2."""
    alpha = np.zeros(ROWS)
    while True:
        for i in range(ROWS):
            alpha[i] += step(i, alpha[i], A[i] @ (A.T @ alpha) / (2 * l2), A[i] @ A[i] / (2 * l2))
        yield A.T @ alpha / (2 * l2)


def ridge_step(i: int, alpha: float, score: float, size: float) -> float:
    """The exact maximum of the dual in one row."""
    return float((B[i] - score - alpha) / (1 + size))


def logistic_step(i: int, alpha: float, score: float, size: float) -> float:
    """The closed-form step for a loss that is 1/4-smooth."""
    share = CLASSES[i] * alpha
    q = CLASSES[i] * expit(-CLASSES[i] * score) - alpha
    gap = np.logaddexp(0, -CLASSES[i] * score) + xlogy(share, share) + xlogy(1 - share, 1 - share) + score * alpha
    return float(q * min(1, (gap + 2 * q * q) / (q * q * (4 + size))))


def splitmix(state: int) -> Iterator[int]:
    """Steele, Lea and Flood's generator. A solve draws from the stream that its seed's first number starts."""
    while True:
        z = state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield z ^ z >> 31


def l_svrg(weight: float, rate: float, chance: float) -> Iterates:
    """Kovalev, Horváth and Richtárik's algorithm 1, on the rows in turn, with a proximal step."""
    x, w = ZERO, ZERO
    coins = ((bits >> 11) / 2**53 for bits in splitmix(next(splitmix(1))))
    while True:
        for i, coin in enumerate(islice(coins, ROWS)):
            g = (slopes(x)[i] - slopes(w)[i]) * A[i] + A.T @ slopes(w) / ROWS
            x, w = soft(x - rate * g, rate * weight / ROWS), x if coin < chance else w
        yield x


def lbfgsb(lower: float, upper: float, memory: int) -> Iterates:
    """SciPy's own, on the chained Rosenbrock function."""
    xs: list[Vector] = []
    minimize(rosen, VALLEY, jac=rosen_der, method="L-BFGS-B", bounds=[(lower, upper)] * N, options={"maxcor": memory},
             callback=lambda x: xs.append(x.copy()))
    return iter(xs)


def hard_thresholding(count: int) -> Vector:
    """Where Blumensath and Davies's iteration comes to rest, which need not be the best subset."""
    x = ZERO
    for _ in range(2000):
        x = x + A.T @ (B - A @ x) / norm(A, 2) ** 2
        x[np.argsort(abs(x))[:-count]] = 0
    return x


def dual_averaging(weight: float, epochs: int) -> Vector:
    """Xiao's algorithm 1, on the rows in turn, with βₜ = γ√t and γ the greatest curvature of a row."""
    xs, mean, gamma = [ZERO], ZERO, max(a @ a for a in A)
    for t in range(1, epochs * ROWS + 1):
        i = (t - 1) % ROWS
        mean = (t - 1) / t * mean + (A[i] @ xs[-1] - B[i]) * A[i] / t
        xs.append(-np.sqrt(t) / gamma * soft(mean, weight / ROWS))
    return np.asarray(np.mean(xs, axis=0))


def scad(weight: float, a: float = 3.7) -> Vector:
    """Zou and Li's local linear approximation, to its fixed point. It needs only the penalty's slope."""
    x = ZERO
    for _ in range(200):
        weights = np.clip((a * weight - abs(x)) / (a - 1), 0, weight)
        x = x.copy()
        for j in list(range(N)) * 20:
            size = A[:, j] @ A[:, j]
            x[j] = soft(x[j] - A[:, j] @ (A @ x - B) / size, weights[j] / size)
    return x


def steps() -> list[tuple[dict[str, object], Iterates]]:
    alone, grouped = [[j] for j in range(N)], [[0, 1], [2, 4], [3]]
    simplex, ball = np.full(N, 1 / N), np.array([0.1, 0.2, 0.3, 0, 0.2, 0, 0, 0, 0.2, 0])
    signed, far, classes = np.vstack([EYE, -EYE]), np.array([3.0, 2, -2, 1, -3]), {"loss": "logistic"}
    cases: list[tuple[dict[str, object], Iterates]] = [
        ({"solver": "admm", "set": {"rho": 4}, "l1": 2}, admm(2, 4, 1, alone)),
        # So great a weight holds z at 0 for the first steps.
        ({"solver": "admm", "set": {"rho": 0.5}, "l1": 2}, admm(2, 0.5, 1, alone)),
        ({"solver": "admm", "set": {"rho": 4, "relax": 1.6}, "penalty": "group-lasso", "params": {"weight": 3}, "groups": [1, 1, 2, 3, 2]},
         admm(3, 4, 1.6, grouped)),
        ({"solver": "cd", "l1": 2}, (lasso(2, k + 1) for k in range(STEPS))),
        ({"solver": "cd", "l1": 0.5, **classes}, bounded_cd(0.5)),
        ({"solver": "prox-newton", "set": {"forcing": 0}, "l1": 0.5, "start": far.tolist(), **classes}, islice(prox_newton(0.5, far), 5)),
        ({"solver": "sdca", "set": {"order": "given", "gamma": 1}, "l2": 1.5}, sdca(1.5, ridge_step)),
        ({"solver": "sdca", "set": {"order": "given", "gamma": 4}, "l2": 0.2, **classes}, sdca(0.2, logistic_step)),
        ({"solver": "l-svrg", "set": {"order": "given", "rate": 0.2, "chance": 0.15}, "l1": 0.5, **classes},
         l_svrg(0.5, 0.2, 0.15)),
    ]
    for away in ("no", "yes"):
        for name, atoms, shares in (("simplex", EYE, simplex), ("l1-ball", signed, ball)):
            case = {"solver": "frank-wolfe", "set": {"away": away}, "penalty": name, "start": (shares @ atoms).tolist()}
            cases.append((case, frank_wolfe(atoms, shares @ atoms, away == "yes", float(norm(A, 2) ** 2))))
    for lower, upper, memory in ((-1, 0.9, 3), (-1.1, 1e3, 10), (0.2, 0.7, 10)):
        case = {"solver": "lbfgs-cauchy", "set": {"memory": memory}, "loss": "valley", "bounds": [lower, upper], "start": VALLEY.tolist()}
        cases.append((case, lbfgsb(lower, upper, memory)))
    return cases


def minima() -> list[tuple[dict[str, object], Vector]]:
    plain, sparse = lstsq(A, B, rcond=None)[0], lasso(2, 20000)
    return [
        ({"solver": "davis-yin", "l1": 2}, lasso(2, 20000, positive=True)),
        ({"solver": "davis-yin"}, nnls(A, B)[0]),
        ({"solver": "random-search", "iterations": 8000}, plain),
        ({"solver": "polyak", "optimum": squares(plain)}, plain),
        ({"solver": "polyak", "l1": 2, "optimum": squares(sparse) + 2 * norm(sparse, 1)}, sparse),
        ({"solver": "dual-averaging", "set": {"order": "given"}, "l1": 2}, dual_averaging(2, 300)),
        ({"solver": "prox-bfgs", "l1": 2}, sparse),
        ({"solver": "hard-thresholding"}, hard_thresholding(2)),
        ({"solver": "over-relaxation", "bounds": [-0.5, 1]}, lsq_linear(A, B, (-0.5, 1), method="bvls").x),
        ({"solver": "cd", "penalty": "scad", "params": {"weight": 0.8}}, scad(0.8)),
    ]


def main() -> None:
    warnings.simplefilter("ignore")  # scikit-learn says that a few passes have not converged

    def digits(x: Vector) -> list[float]:
        return [float(f"{v:.10g}") for v in x]

    def lines(cases: list[dict[str, object]]) -> str:
        return "[\n" + ",\n".join(map(json.dumps, cases)) + "\n]"

    first = lines([{**case, "iterates": [digits(x) for x in islice(xs, STEPS)]} for case, xs in steps()])
    last = lines([{"iterations": 300, **case, "iterates": [digits(x)]} for case, x in minima()])
    print(f'{{"a": {A.ravel().tolist()},\n"b": {B.tolist()},\n"classes": {CLASSES.tolist()},\n"steps": {first},\n"minima": {last}}}')


if __name__ == "__main__":
    main()
