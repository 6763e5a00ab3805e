"""Write the trace of SciPy's BFGS on Rosenbrock's function.

python record.py | optbench check --solver bfgs --set h0=identity --trace -
"""

import json
import sys

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize, rosen, rosen_der


def record(x: NDArray[np.float64]) -> None:
    print(json.dumps({"x": x.tolist(), "f": rosen(x), "g": rosen_der(x).tolist()}))


def main() -> None:
    start = np.tile([-1.2, 1.0], 10)
    record(start)  # SciPy does not call back at the start.
    result = minimize(
        rosen, start, jac=rosen_der, method="BFGS", callback=record, tol=1e-9
    )
    if not result.success:
        sys.exit(result.message)


if __name__ == "__main__":
    main()
