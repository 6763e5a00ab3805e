"""Write the trace of one of SciPy's methods, BFGS by default, on Rosenbrock's function.

python record.py BFGS | optbench identify -
"""

import json
import sys

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize, rosen, rosen_der, rosen_hess


def main() -> None:
    method = sys.argv[1] if sys.argv[1:] else "BFGS"
    hessian = None if method in ("BFGS", "L-BFGS-B", "CG") else rosen_hess

    def record(x: NDArray[np.float64]) -> None:
        line = {"x": x.tolist(), "f": rosen(x), "g": rosen_der(x).tolist()}
        print(json.dumps(line | ({"hessian": hessian(x).tolist()} if hessian else {})))

    start = np.tile([-1.2, 1.0], 10)
    record(start)  # SciPy does not call back at the start.
    result = minimize(rosen, start, jac=rosen_der, hess=hessian, method=method, callback=record, tol=1e-9)
    if not result.success:
        sys.exit(result.message)


if __name__ == "__main__":
    main()
