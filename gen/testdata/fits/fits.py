"""usage: fits.py write DIR SEED RUNS   Writes problem files, a table for each run, and runs.json.
       fits.py judge DIR SEED RUNS   Judges DIR/answers.json with SciPy and mpmath, and exits with 1 on a fault.
"""

import json
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mpmath  # type: ignore[import-untyped]
import numpy as np
from families import HELD_OUT, TUNED, Family
from scipy import optimize, special

FAMILIES = TUNED + HELD_OUT
NUMPY = {"exp": np.exp, "log": np.log, "sin": np.sin, "cos": np.cos, "lgamma": special.loggamma}
MPMATH = {"exp": mpmath.exp, "log": mpmath.log, "sin": mpmath.sin, "cos": mpmath.cos, "lgamma": mpmath.loggamma}
mpmath.mp.dps = 80
np.seterr(all="ignore")


@dataclass
class Run:
    family: Family
    columns: dict[str, Any]
    truth: Any
    start: float

    def __post_init__(self) -> None:
        self.code = compile(self.family.formula.replace("^", "**").replace(";", ","), self.family.name, "eval")

    def terms(self, x: Any, columns: dict[str, Any], functions: dict[str, Any]) -> Any:
        value = eval(self.code, {**functions, **columns, **dict(zip(self.family.truth, x))})
        return columns["y"] - value if self.family.kind == "model" else value

    def residuals(self, x: Any) -> Any:
        return self.terms(x, self.columns, NUMPY)

    def f(self, x: Any) -> Any:
        return np.sum(self.residuals(x) ** (2 if self.family.kind == "model" else 1))

    def exact_f(self, *x: Any) -> Any:
        rows = [dict(zip(self.columns, map(mpmath.mpf, row))) for row in zip(*self.columns.values())]
        return mpmath.fsum(self.terms(x, row, MPMATH) ** (2 if self.family.kind == "model" else 1) for row in rows)


def draw(seed: int, number: int) -> Run:
    family, r = FAMILIES[number % len(FAMILIES)], np.random.default_rng([seed, number])

    def u(low: float, high: float) -> float:
        return float(np.exp(r.uniform(np.log(low), np.log(high))))

    def rounded(values: Any, digits: int) -> Any:
        return np.array([float(f"{v:.{digits}g}") for v in values])

    n = max(round(u(10, 100)), 3 * len(family.truth))
    names: dict[str, Any] = {**NUMPY, "u": u, "r": r, "n": n, "T": u(1e-2, 1e4), "Y": u(1e-3, 1e6)}
    truth = {name: eval(text, names) for name, text in family.truth.items()}
    run = Run(family, {}, np.array(list(truth.values()), float), float(r.choice([1, 1, 1, 1, 1, 0.1, 0.5, 10])))
    share = np.arange(1, n + 1) / n if r.random() < 0.7 else np.sort(r.uniform(0.01, 1, n))
    places = {"doses": names["T"] * 1e3 ** (share - 1), "kelvin": 280 + 120 * share, "years": 1950 + 70 * share}
    t = rounded(places.get(family.data, names["T"] * share), 5)
    if family.kind == "equations":
        run.columns = {"k": rounded(eval(family.data, names), 3)}
    elif family.kind == "likelihood":
        run.columns = {"t": t, "y": rounded(eval(family.data, {**names, **truth, "t": t}), 6)}
    else:
        clean = -run.terms(run.truth, {"t": t, "y": 0}, NUMPY)
        run.columns = {"t": t, "y": rounded(clean + u(0.003, 0.05) * np.ptp(clean) * r.normal(size=n), 5)}
    return run


def write(folder: Path, runs: list[Run]) -> None:
    for family in FAMILIES:
        term = family.formula.replace("*t", "*t[i]").replace("y", "y[i]")
        form = {"model": f"model: y = {family.formula}", "likelihood": f"objective: sum(i = 1..rows, {term})",
                "equations": "equations:\n  - " + family.formula.replace("; ", "\n  - ")}[family.kind]
        (folder / f"{family.name}.yaml").write_text(f"unknowns: [{', '.join(family.truth)}]\n{form}\nstart: 1\n")
    for number, run in enumerate(runs):
        rows = [",".join(repr(float(cell)) for cell in row) for row in zip(*run.columns.values())]
        (folder / f"{number}.csv").write_text("\n".join([",".join(run.columns), *rows, ""]))
    (folder / "runs.json").write_text(json.dumps([{"family": run.family.name, "start": run.start} for run in runs]))


def slopes(function: Callable[[Any], Any], x: Any) -> Any:
    """Returns the derivatives by the logarithm of each unknown, from complex steps."""
    return np.array([np.imag(function(x * (1 + 1e-30j * unit))) * 1e30 for unit in np.eye(len(x))])


def is_minimum(run: Run, x: Any, free: list[int]) -> bool:
    """Reports whether the Hessian in the free unknowns is definite, and Newton's step under 2e-3 of each and 1e-6 of f."""
    units = np.eye(len(x))[free]
    g = slopes(run.f, x)[free]
    h = np.array([(slopes(run.f, x * (1 + 1e-6 * e)) - slopes(run.f, x * (1 - 1e-6 * e)))[free] / 2e-6 for e in units]) - np.diag(g)
    scale = np.sqrt(np.abs(np.diag(h)))
    if np.all(np.isfinite(h)) and np.all(scale > 0) and np.linalg.eigvalsh(h / np.outer(scale, scale))[0] > 1e-6:
        step = np.linalg.solve(h, g)
        return bool(np.all(np.abs(step) <= 2e-3) and g @ step / 2 <= 1e-6 * abs(run.f(x)))

    def derivative(*unknowns: int) -> Any:
        orders = [unknowns.count(i) for i in range(len(x))]
        return mpmath.diff(lambda *z: run.exact_f(*(mpmath.mpf(v) * w for v, w in zip(x, z))), [1] * len(x), orders).real

    exact_g, exact_h = mpmath.matrix([derivative(i) for i in free]), mpmath.matrix([[derivative(i, j) for j in free] for i in free])
    try:
        step = mpmath.cholesky_solve(exact_h, exact_g)
    except (ValueError, ZeroDivisionError):
        return False
    return bool(mpmath.norm(step, mpmath.inf) <= 2e-3 and (exact_g.T * step)[0] / 2 <= 1e-6 * abs(run.f(x)))


def is_root(run: Run, x: Any) -> bool:
    def h(*z: Any) -> Any:
        return run.terms([mpmath.mpf(v) * w for v, w in zip(x, z)], {"k": [0, *map(mpmath.mpf, run.columns["k"])]}, MPMATH)

    try:
        root = mpmath.matrix([mpmath.findroot(h, 1)]) if len(x) == 1 else mpmath.findroot(h, [1] * len(x))
    except (ValueError, ZeroDivisionError):
        return False
    return all(abs(v - 1) <= 1e-5 for v in root)


def least_known(run: Run) -> float:
    """Returns the f that SciPy reaches from the true values."""
    if run.family.kind == "model":
        return float(run.f(run.truth * optimize.least_squares(lambda z: run.residuals(z * run.truth), run.truth ** 0, gtol=None, xtol=1e-14, ftol=1e-14).x))
    found = optimize.minimize(lambda z: np.nan_to_num(run.f(z * run.truth + 0j).real, nan=np.inf), run.truth ** 0, method="Nelder-Mead", options={"xatol": 1e-9, "fatol": 1e-12})
    return float(found.fun)


def judge(folder: Path, runs: list[Run]) -> int:
    tally: Counter[tuple[str, str]] = Counter()
    for number, (run, answer) in enumerate(zip(runs, json.loads((folder / "answers.json").read_text()), strict=True)):
        family, x, claimed = run.family, np.array(answer["x"]), answer["status"] == "converged"
        names = list(family.truth)
        if family.kind == "equations":
            true = best = claimed and is_root(run, x)
        else:
            named = tuple(names[i] for i in answer["undetermined"] or []) == family.redundant
            true = claimed and named and is_minimum(run, x, [i for i, name in enumerate(names) if name not in family.redundant[:1]])
            least = least_known(run)
            best = true and run.f(x + 0j).real <= least + 1e-6 * abs(least)
        if claimed and not true:
            print(f"run {number}, {family.name}: a false success at {x}")
        for group in family.name, "tuned" if family in TUNED else "held out", "all":
            tally.update({(group, "runs"): 1, (group, "best"): int(best), (group, "false"): int(claimed and not true), (group, "failed"): int(not claimed)})
    for group in [family.name for family in FAMILIES] + ["tuned", "held out", "all"]:
        print(f"{group}: " + ", ".join(f"{tally[group, what]} {what}" for what in ("runs", "best", "failed", "false")))
    return int(tally["all", "false"] > 0 or tally["all", "best"] < 0.95 * len(runs))


if __name__ == "__main__":
    verb, where, first_seed, count = sys.argv[1:]
    drawn = [draw(int(first_seed), number) for number in range(int(count))]
    if verb == "write":
        write(Path(where), drawn)
    else:
        sys.exit(judge(Path(where), drawn))
