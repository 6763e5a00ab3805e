"""An optbench peer. Put your solver in solve."""

import json
import math
import os
import sys
import time
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# This file may have the name of the library that it calls.
sys.path.append(sys.path.pop(0))

TAKES_L1 = False
TAKES_BOUNDS = False


@dataclass
class Task:
    # objective(x) returns f and its gradient, without the L1 term.
    objective: Callable[[Iterable[float]], tuple[float, list[float]]]
    start: list[float]
    max_iterations: int
    # If own is set, stop by your solver's default test. Otherwise turn that test off.
    own: bool
    # The L1 term is l1 times the sum of the absolute values of the first penalised coordinates.
    l1: float
    penalised: int
    # Bounds are infinite where there are none.
    lower: list[float]
    upper: list[float]
    # The parameters from --set, or from the suite.
    settings: dict[str, Any]


def solve(task: Task) -> tuple[Iterable[float], int, bool]:
    """Return the last iterate, the number of iterations, and whether the solver says that it converged."""
    # An example: steepest descent with backtracking.
    x = task.start
    f, g = task.objective(x)
    gain = math.hypot(*g)
    for k in range(task.max_iterations):
        slope = sum(v * v for v in g)
        if not 0 < slope < math.inf or task.own and slope < 1e-14:
            return x, k, slope < 1e-14 and math.isfinite(f)
        alpha = gain / slope
        while (trial := [a - alpha * b for a, b in zip(x, g)]) != x and 0 < alpha < math.inf:
            f_new, g_new = task.objective(trial)
            if math.isfinite(f_new + sum(g_new)) and f_new < f - 1e-4 * alpha * slope:
                break
            alpha /= 2
        else:
            return x, k, False
        x, f, g, gain = trial, f_new, g_new, alpha * slope
    return x, task.max_iterations, False


# The rest speaks the peer protocol, and needs no change.


class Peer:
    def __init__(self) -> None:
        self.arrays = Path(os.environ.get("OPTBENCH_ARRAYS") or sys.exit("This program is for optbench to run."))
        # What the solver prints goes to standard error.
        self.messages = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)
        self.calls, self.waited = 0, 0.0

    def say(self, kind: str, **fields: Any) -> None:
        print(json.dumps({"type": kind, **fields}), file=self.messages, flush=True)

    def load(self, name: str) -> list[float]:
        return array("d", (self.arrays / name).read_bytes()).tolist()

    def save(self, x: Iterable[float]) -> None:
        # Truncating the file would cost more than most evaluations.
        with open(os.open(self.arrays / "x", os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            array("d", x).tofile(file)

    def objective(self, x: Iterable[float]) -> tuple[float, list[float]]:
        began = time.perf_counter()
        self.save(x)
        self.say("evaluate")
        if not sys.stdin.readline():
            sys.exit()
        f, *g = self.load("fg")
        self.calls, self.waited = self.calls + 1, self.waited + time.perf_counter() - began
        return f, g

    def answer(self, problem: dict[str, Any], request: dict[str, Any]) -> None:
        bounded, n = problem.get("bounded"), problem["n"]
        task = Task(
            self.objective,
            self.load("start"),
            request["max_iterations"],
            request.get("own", False),
            problem["l1"],
            problem["penalised"],
            self.load("lower") if bounded else [-math.inf] * n,
            self.load("upper") if bounded else [math.inf] * n,
            problem.get("set", {}),
        )
        self.calls, self.waited = 0, 0.0
        began = time.perf_counter()
        x, iterations, converged = solve(task)
        seconds = time.perf_counter() - began
        self.save(x)
        counts = {"iterations": int(iterations), "evaluations": self.calls}
        self.say("done", seconds=seconds, objective_seconds=self.waited, converged=bool(converged), **counts)

    def serve(self) -> None:
        self.say("hello", protocol=1, control="capped", reusable=True, bounds=TAKES_BOUNDS)
        problem: dict[str, Any] = {}
        while line := sys.stdin.readline():
            message = json.loads(line)
            if message["type"] != "problem":
                self.answer(problem, message)
            elif message["l1"] > 0 and not TAKES_L1:
                self.say("refused", reason="it takes no L1 term")
            else:
                problem = message
                self.say("ready")


if __name__ == "__main__":
    Peer().serve()
