"""Print the first iterates of each method, worked out from its paper with no use of optbench.

python papers.py > papers.jsonl

The problem is the chained Rosenbrock function, as residuals. Where a spec uses a
recursion or a compact form, this builds the whole matrix.
"""

import json
from collections.abc import Callable, Iterator
from itertools import islice, pairwise

import numpy as np
from numpy.linalg import norm, solve
from numpy.typing import NDArray
from scipy.optimize import brentq, leastsq, minimize, rosen, rosen_der, rosen_hess

Vector = NDArray[np.float64]
Iterates = Iterator[Vector]
Bracket = tuple[float, float]

START = np.array([-1.2, 1.0, 0.4, 1.5, -0.3])
LOWER, UPPER = -1.0, 0.9
STEPS, MEMORY = 8, 3
EYE = np.eye(len(START))


def residuals(x: Vector) -> Vector:
    return np.concatenate([10 * (x[1:] - x[:-1] ** 2), 1 - x[:-1]])


def jacobian(x: Vector) -> Vector:
    return np.vstack([10 * EYE[1:] - 20 * x[:-1, None] * EYE[:-1], -EYE[:-1]])


def system(x: Vector) -> Vector:
    """The first n residuals, which make a square system."""
    return residuals(x)[: len(x)]


def clip(x: Vector) -> Vector:
    return np.clip(x, LOWER, UPPER)


def halving(x: Vector, d: Vector, alpha: float = 1, project: Callable[[Vector], Vector] = np.copy) -> Vector:
    while rosen(project(x + alpha * d)) > rosen(x) + 1e-4 * alpha * rosen_der(x) @ d:
        alpha /= 2
    return project(x + alpha * d)


def lsr1() -> Iterates:
    x, gamma = START, 1 / norm(rosen_der(START))
    pairs: list[tuple[Vector, Vector]] = []
    while True:
        g, h = rosen_der(x), gamma * EYE
        for s, y in pairs[-MEMORY:]:
            h = h + np.outer(s - h @ y, s - h @ y) / ((s - h @ y) @ y)
        new = halving(x, -h @ g if g @ h @ g > 0 else -gamma * g)
        s, y, x = new - x, rosen_der(new) - g, new
        pairs.append((s, y))
        gamma = (s @ y) / (y @ y) / 2 if s @ y > 0 else gamma
        yield x


def anderson() -> Iterates:
    """Walker and Ni's algorithm AA: the affine combination of past maps whose residuals are least."""
    xs, mixing = [START], 1e-3
    while True:
        past = np.array(xs[-MEMORY - 1 :]).T
        gaps = -mixing * np.array([rosen_der(x) for x in past.T]).T
        weights = solve(gaps.T @ gaps, np.ones(past.shape[1]))
        d = (past + gaps) @ weights / weights.sum() - xs[-1]
        xs.append(halving(xs[-1], d if d @ gaps[:, -1] > 0 else gaps[:, -1]))
        yield xs[-1]


def lbfgs_box() -> Iterates:
    x, gamma = clip(START), 1.0
    pairs: list[tuple[Vector, Vector]] = []
    for k in range(STEPS):
        g, h = rosen_der(x), gamma * EYE
        for s, y in pairs[-MEMORY:]:
            v = EYE - np.outer(y, s) / (s @ y)
            h = v.T @ h @ v + np.outer(s, s) / (s @ y)
        free = ~((x <= LOWER) & (g > 0) | (x >= UPPER) & (g < 0))
        d = -(h * np.outer(free, free)) @ g
        d[(x <= LOWER) & (d < 0) | (x >= UPPER) & (d > 0)] = 0
        new = halving(x, d, 1 if k else float(1 / norm(d)), clip)
        s, y, x = new - x, (rosen_der(new) - g) * (d != 0), new
        if s @ y > 0:
            pairs.append((s, y))
            gamma = (s @ y) / (y @ y)
        yield x


def spg() -> Iterates:
    x = clip(START)
    values, spectral = [rosen(x)], float(1 / norm(clip(x - rosen_der(x)) - x, np.inf))
    while True:
        g = rosen_der(x)
        d, t = clip(x - spectral * g) - x, 1.0
        while rosen(x + t * d) > max(values[-MEMORY - 1 :]) + 1e-4 * t * g @ d:
            least = -t * t * (g @ d) / (2 * (rosen(x + t * d) - values[-1] - t * g @ d))
            t = least if 0.1 <= least <= 0.9 * t else t / 2
        s, y, x = t * d, rosen_der(x + t * d) - g, x + t * d
        spectral = (s @ s) / (s @ y) if s @ y > 0 else 1e30
        values.append(rosen(x))
        yield x


class Found(Exception):
    """Ends Hager and Zhang's search, with the step length."""


def approximate_wolfe(x: Vector, d: Vector, c: float, sigma: float) -> float:
    """Steps L0 to L3 of algorithm 851, with its procedures bracket, secant² and update."""
    f, first = rosen(x), rosen_der(x) @ d
    ceiling = f + 1e-6 * abs(f)

    def slope(t: float) -> float:
        return float(rosen_der(x + t * d) @ d)

    def rises(t: float) -> bool:
        value = rosen(x + t * d)
        if slope(t) >= sigma * first and (value - f <= 0.1 * t * first or slope(t) <= -0.8 * first and value <= ceiling):
            raise Found(t)
        return slope(t) >= 0

    def update(a: float, b: float, c: float) -> Bracket:
        if not a < c < b:
            return a, b
        if rises(c):
            return a, c
        if rosen(x + c * d) <= ceiling:
            return c, b
        while not rises(middle := (a + c) / 2):
            a, c = (middle, c) if rosen(x + middle * d) <= ceiling else (a, middle)
        return a, middle

    def secant(a: float, b: float) -> float:
        return (a * slope(b) - b * slope(a)) / (slope(b) - slope(a))

    try:
        a, b = update(0, np.inf, c)
        while b == np.inf:
            a, b = update(a, b, 5 * a)
        while True:
            c = secant(a, b)
            low, high = update(a, b, c)
            low, high = update(low, high, secant(b, high) if c == high else secant(a, low))
            a, b = update(low, high, (low + high) / 2) if high - low > 0.66 * (b - a) else (low, high)
    except Found as found:
        return float(found.args[0])


def hager_zhang(sigma: float) -> Iterates:
    x, g = START, rosen_der(START)
    d, t = -g, float(0.01 * norm(x, np.inf) / norm(g, np.inf))
    while True:
        t = approximate_wolfe(x, d, t, sigma)
        x = x + t * d
        new = rosen_der(x)
        y = new - g
        beta = (y - 2 * d * (y @ y) / (d @ y)) @ new / (d @ y)
        d, g = -new + max(beta, -1 / (norm(d) * min(0.01, norm(g)))) * d, new
        near = rosen(x + t / 10 * d)
        bend = (near - rosen(x) - t / 10 * g @ d) / (t / 10) ** 2
        t = -(g @ d) / (2 * bend) if near <= rosen(x) and bend > 0 else 2 * t
        yield x


def newton_cg() -> Iterates:
    """Conjugate gradients minimise the model over a growing Krylov space."""
    x = START
    while True:
        g, h = rosen_der(x), rosen_hess(x)
        d = -g
        for size in range(1, len(x) + 1):
            basis = np.linalg.qr(np.array([np.linalg.matrix_power(h, j) @ g for j in range(size)]).T)[0]
            if np.linalg.eigvalsh(basis.T @ h @ basis)[0] <= 0:
                break
            d = -basis @ solve(basis.T @ h @ basis, basis.T @ g)
            if norm(h @ d + g) <= min(0.5, np.sqrt(norm(g))) * norm(g):
                break
        x = halving(x, d)
        yield x


def trust_exact() -> Iterates:
    x, radius = START, 1.0

    def step(shift: float) -> Vector:
        return np.asarray(-solve(rosen_hess(x) + shift * EYE, rosen_der(x)))

    def overshoot(shift: float) -> float:
        return float(norm(step(shift)) - radius)

    while True:
        least = max(1e-9 - np.linalg.eigvalsh(rosen_hess(x))[0], 0)
        shift = brentq(overshoot, least, 1e9, xtol=1e-13) if overshoot(least) > 0 else 0
        d = step(shift)
        rho = (rosen(x + d) - rosen(x)) / (rosen_der(x) @ d + d @ rosen_hess(x) @ d / 2)
        radius *= 0.25 if rho < 0.25 else 2 if rho > 0.75 and shift > 0 else 1
        if rho > 0.15:
            x = x + d
            yield x


def trust_cg() -> Iterates:
    """SciPy's, which calls back after a refused step too."""
    xs = [START]
    minimize(rosen, START, jac=rosen_der, hess=rosen_hess, method="trust-ncg", callback=xs.append)
    return (new for old, new in pairwise(xs) if any(old != new))


def lm() -> Iterates:
    """MINPACK's own, which takes the Jacobian at each iterate."""
    xs: list[Vector] = []

    def noted(x: Vector) -> Vector:
        xs.append(x.copy())
        return jacobian(x)

    leastsq(residuals, START, Dfun=noted, factor=0.1)
    return (new for old, new in pairwise(xs) if any(old != new))


def root(secant: bool) -> Iterates:
    """Algorithm 11.4 of Nocedal and Wright, or 11.3 with the update of the Jacobian itself."""
    x, b, exact = START, jacobian(START)[: len(START)], True
    while True:
        d, t = -solve(b, system(x)), 1.0
        while norm(system(x + t * d)) ** 2 > (1 - 2e-4 * t) * norm(system(x)) ** 2:
            if t < 0.1 and not exact:
                b, exact = jacobian(x)[: len(x)], True
                d, t = -solve(b, system(x)), 1.0
            else:
                t /= 2
        s, y, x = t * d, system(x + t * d) - system(x), x + t * d
        b, exact = (b + np.outer(y - b @ s, s) / (s @ s), False) if secant else (jacobian(x)[: len(x)], True)
        yield x


def trust_box() -> Iterates:
    """Lin and Moré's iteration on one face, with the model as a matrix."""
    x, radius = clip(START), 1.0
    while True:
        g, b = rosen_der(x), rosen_hess(x)

        def model(step: Vector, g: Vector = g, b: Vector = b) -> float:
            return float(g @ step + step @ b @ step / 2)

        v = np.where((g > 0) & (x <= LOWER) | (g < 0) & (x >= UPPER), 0, -g)
        t = min(radius / norm(v), v @ v / (v @ b @ v) if v @ b @ v > 0 else np.inf)
        while model(clip(x + t * v) - x) > 0.01 * g @ (clip(x + t * v) - x):
            t /= 4
        free = (x + t * v > LOWER) & (x + t * v < UPPER)
        z = c = clip(x + t * v) - x
        r = free * (g + b @ c)
        p = -r
        while norm(r) > min(0.1, norm(v) ** 0.5) * norm(v):
            if p @ b @ p <= 0 or norm(z + r @ r / (p @ b @ p) * p) >= radius:
                z = z + max(np.roots([p @ p, 2 * z @ p, min(z @ z - radius**2, 0)]).real) * p
                break
            z = z + r @ r / (p @ b @ p) * p
            r, before = free * (g + b @ z), r
            p = r @ r / (before @ before) * p - r
        while model(d := clip(x + z) - x) - model(c) > 0.01 * min((g + b @ c) @ (d - c), 0):
            z = (z + c) / 2
        ratio = (rosen(x + d) - rosen(x)) / model(d)
        if ratio <= 1e-4:
            radius = float(norm(d)) / 4
            continue
        radius = float(norm(d) / 2 if ratio < 0.25 else max(radius, 4 * float(norm(d))) if ratio > 0.75 else radius)
        x = clip(x + d)
        yield x


def main() -> None:
    halved = {"search": "backtracking"}
    cases: list[tuple[str, dict[str, object], Iterates]] = [
        ("lsr1", {**halved, "memory": MEMORY}, lsr1()),
        ("anderson", {**halved, "memory": MEMORY, "rate": 1e-3, "ridge": 0}, anderson()),
        ("lbfgs-box", {**halved, "memory": MEMORY}, lbfgs_box()),
        ("spg", {"memory": MEMORY}, spg()),
        ("hager-zhang", {}, hager_zhang(0.9)),
        ("hager-zhang", {"sigma": 0.1}, hager_zhang(0.1)),
        ("newton-cg", {**halved}, newton_cg()),
        ("trust-exact", {"accuracy": 1e-12}, trust_exact()),
        ("trust-cg", {}, trust_cg()),
        ("trust-box", {}, trust_box()),
        ("lm", {"factor": 0.1}, lm()),
        ("broyden-root", {}, root(True)),
        ("newton-root", {}, root(False)),
    ]
    for solver, settings, iterates in cases:
        points = [[float(f"{v:.10g}") for v in x] for x in islice(iterates, STEPS)]
        print(json.dumps({"solver": solver, "set": settings, "iterates": points}))


if __name__ == "__main__":
    main()
