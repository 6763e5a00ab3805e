"""Write the trace of the Adam or the SGD with which scikit-learn trains its networks, on Rosenbrock's function.

python optimisers.py adam | optbench identify -
"""

import json
import sys

import numpy as np
from scipy.optimize import rosen, rosen_der
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer


def main() -> None:
    x = np.tile([-1.2, 1.0], 10)
    optimiser = AdamOptimizer([x]) if sys.argv[1] == "adam" else SGDOptimizer([x], 1e-4, nesterov=False)
    for _ in range(101):
        print(json.dumps({"x": x.tolist(), "f": rosen(x), "g": rosen_der(x).tolist()}))
        optimiser.update_params([x], [rosen_der(x)])


if __name__ == "__main__":
    main()
