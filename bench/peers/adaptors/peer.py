"""A peer's side of protocol 1 (docs/peers.md), for adaptors in Python."""

import json
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

Vector = NDArray[np.float64]
Message = dict[str, Any]

ARRAYS = Path(os.environ["OPTBENCH_ARRAYS"])
# The next problem, once it has been read.
WAITING: list[Message] = []


def send(kind: str, **fields: Any) -> None:
    print(json.dumps({"type": kind, **fields}), flush=True)


def refuse(reason: str) -> NoReturn:
    send("refused", reason=reason)
    sys.exit()


def load(name: str, dtype: str = "<f8") -> NDArray[Any]:
    return np.fromfile(ARRAYS / name, dtype)


def matrix(problem: Message) -> Any:
    shape = problem["rows"], problem["cols"]
    if not problem["sparse"]:
        return load("values").reshape(shape)
    return csr_matrix((load("values"), load("columns", "<i4"), load("offsets", "<i8").astype(np.int32)), shape=shape)


def row_weights(problem: Message) -> Vector | None:
    return load("row_weights") if problem.get("weights") else None


def has_intercept(problem: Message) -> bool:
    return bool(problem["n"] > problem["penalised"])


def l1_weights(problem: Message) -> Vector:
    """Return those of a path, or else the one."""
    return load("path") if problem.get("path") else np.array([problem["l1"]])


def coefficients(model: Any, problem: Message) -> Vector:
    """Return a fitted estimator's x, in which each column's classes stand together."""
    return np.append(model.coef_.T, model.intercept_ if has_intercept(problem) else [])


def save(name: str, values: Vector) -> None:
    # Truncating the file would cost more than most evaluations.
    with open(os.open(ARRAYS / name, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        file.write(values.astype("<f8").tobytes())


def hello(version: str, **fields: Any) -> Message:
    """Introduce the peer, and return its problem."""
    warnings.simplefilter("ignore")
    send("hello", protocol=1, version=f"{version}, NumPy {np.__version__}", **fields)
    problem: Message = json.loads(sys.stdin.readline() or sys.exit())
    return problem


def problems(version: str, **fields: Any) -> Iterator[Message]:
    """Introduce a reusable peer, and yield each of its problems."""
    WAITING.append(hello(version, reusable=True, **fields))
    while WAITING:
        yield WAITING.pop()


def requests(**fields: Any) -> Iterator[Message]:
    """Say that the peer is ready, and yield each request to solve, up to the next problem."""
    send("ready", **fields)
    while line := sys.stdin.readline():
        message = json.loads(line)
        if message["type"] == "problem":
            WAITING.append(message)
            return
        yield message


def done(x: Vector, **fields: Any) -> None:
    save("x", x)
    send("done", **fields)


def failed(reason: str) -> None:
    """Answer with the start, when the method itself gives up. A crash would be put down to the adaptor."""
    done(load("start"), status=reason, seconds=0)


def skip_checks(sklearn: Any) -> None:
    """Turn off those of scikit-learn's checks of its input that this version can."""
    known = sklearn.get_config()
    sklearn.set_config(**{name: True for name in ("assume_finite", "skip_parameter_validation") if name in known})


def timed(work: Callable[..., Any], *args: Any, **options: Any) -> tuple[Any, float]:
    began = time.perf_counter()
    return work(*args, **options), time.perf_counter() - began
