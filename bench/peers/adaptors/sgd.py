"""scikit-learn's SGDClassifier and SGDRegressor as a peer, or with the argument "saga" its SAGA, at default rates."""

import sys
from typing import Any

import numpy as np
import sklearn
from sklearn.linear_model import LogisticRegression, SGDClassifier, SGDRegressor

import peer


def penalty(l1: float, l2: float, total: float) -> dict[str, Any]:
    """SGD minimises the mean of the weighted losses + alpha·(r·‖w‖₁ + (1 − r)·‖w‖²/2)."""
    weight = l1 + 2 * l2
    if weight == 0:
        return {"penalty": None}
    kind = {0.0: "l2", 1.0: "l1"}.get(l1 / weight, "elasticnet")
    return {"penalty": kind, "alpha": weight / total, "l1_ratio": l1 / weight}


def saga_penalty(l1: float, l2: float) -> dict[str, Any]:
    """SAGA minimises C·Σloss + r·‖w‖₁ + (1 − r)·‖w‖²/2."""
    weight = l1 + 2 * l2
    ignores_ratio = LogisticRegression().get_params().get("penalty") == "l2"  # as it does before 1.8
    named = {"penalty": "elasticnet"} if ignores_ratio and l1 else {}
    return {"C": 1 / weight if weight else np.inf, "l1_ratio": l1 / weight if weight else 0, **named}


def descend(model: Any, problem: peer.Message, data: dict[str, Any], start: peer.Vector, weights: peer.Vector) -> tuple[peer.Vector, int]:
    """Fit for each L1 weight in turn, from the answer before. A warm start is how SAGA takes ours."""
    scores, answers, epochs = problem.get("classes", 1), [start], 0
    for l1 in weights:
        x = answers[-1].copy()
        coefficients, intercepts = x[: problem["penalised"]].reshape(-1, scores).T, x[problem["penalised"] :]
        if model.warm_start:
            model.coef_, model.intercept_ = coefficients, intercepts
            model.set_params(**saga_penalty(l1, problem["l2"])).fit(**data)
        else:
            model.set_params(**penalty(l1, problem["l2"], problem["rows"]))
            model.fit(**data, coef_init=coefficients[0], intercept_init=intercepts if model.fit_intercept else None)
        answers.append(peer.coefficients(model, problem))
        epochs += int(np.max(model.n_iter_))
    return np.concatenate(answers[1:]), epochs


def main() -> None:
    saga = sys.argv[1:] == ["saga"]
    takes = ["weights", "classes", "path"] if saga else ["weights"]
    problem = peer.hello(f"scikit-learn {sklearn.__version__}", control="capped", kinds=["linear"], takes=takes, stochastic=True)
    if problem["loss"] not in ("logistic", "multinomial" if saga else "squares") or problem.get("classes") == 2:
        peer.refuse("it fits only logistic models, and " + ("multinomial ones of three classes or more" if saga else "least squares"))
    peer.skip_checks(sklearn)
    data = {"X": peer.matrix(problem), "y": peer.load("b"), "sample_weight": peer.row_weights(problem)}
    start, weights = peer.load("start"), peer.l1_weights(problem)
    if saga:
        model, no_tol = LogisticRegression(solver="saga", warm_start=True), 0
    else:
        model, no_tol = SGDClassifier(loss="log_loss") if problem["loss"] == "logistic" else SGDRegressor(), None
    model.set_params(fit_intercept=peer.has_intercept(problem), random_state=problem["seed"] % 2**32)
    default_tol = model.tol

    for request in peer.requests():
        model.set_params(max_iter=request["max_iterations"], tol=default_tol if request.get("own") else request.get("tolerance", no_tol))
        try:
            (x, epochs), seconds = peer.timed(descend, model, problem, data, start, weights)
        except ValueError as error:
            if "overflow" not in str(error):
                raise
            peer.failed("diverged")
            continue
        converged = int(np.max(model.n_iter_)) < model.max_iter
        peer.done(x, status="converged" if converged else "max-iterations", converged=converged, seconds=seconds, iterations=epochs)


if __name__ == "__main__":
    main()
