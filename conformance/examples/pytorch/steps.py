"""Write the trace of one of PyTorch's optimisers on Rosenbrock's function.

python3 steps.py Adam lr=0.01 amsgrad=True | optbench identify -

The settings go to the optimiser, apart from gamma, which adds an exponential schedule.
"""

import ast
import json
import sys

import torch


def main() -> None:
    settings = {name: ast.literal_eval(value) for name, value in (word.split("=") for word in sys.argv[2:])}
    gamma = settings.pop("gamma", 1)
    if sys.argv[1] == "LBFGS":
        settings["max_iter"] = 1  # so that each call of step is one iteration
    x = torch.tensor([-1.2, 1.0] * 10, dtype=torch.float64, requires_grad=True)
    optimiser = getattr(torch.optim, sys.argv[1])([x], **settings)
    schedule = torch.optim.lr_scheduler.ExponentialLR(optimiser, gamma)

    def evaluate() -> torch.Tensor:
        optimiser.zero_grad()
        f = (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum()
        f.backward()
        return f

    for _ in range(101):
        f = evaluate()
        print(json.dumps({"x": x.tolist(), "f": f.item(), "g": x.grad.tolist()}))
        optimiser.step(evaluate)
        schedule.step()


if __name__ == "__main__":
    main()
