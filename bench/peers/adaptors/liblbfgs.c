/* liblbfgs as a peer: L-BFGS, or OWL-QN when there is an L1 term. */
#include "peer.h"
#include "objective.h"
#include "model.h"
#include <lbfgs.h>

static double evaluated(void *run, const double *x, double *g, int n, double step) { return evaluate(run, x, g, objective); }

static int progress(void *run, const double *x, const double *g, double f, double xnorm,
                    double gnorm, double step, int n, int k, int trials) {
    return advance(run, f) ? LBFGS_STOP : 0;
}

static const char *status(int code, const struct run *run) {
    switch (code) {
    case LBFGS_SUCCESS:
    case LBFGS_ALREADY_MINIMIZED: return "converged";
    case LBFGS_STOP: return run->seconds > run->limit ? "time limit" : "target";
    case LBFGSERR_MAXIMUMITERATION: return "max-iterations";
    case LBFGSERR_OUTOFMEMORY: return "out of memory";
    default: return "line-search-failed";
    }
}

static void solve(double *x) {
    lbfgs_parameter_t param;
    lbfgs_parameter_init(&param);
    param.m = 10;
    param.max_iterations = number("max_iterations", 0);
    if (!equals("own", "true")) param.epsilon = 0;
    if (problem.l1 > 0) {
        param.orthantwise_c = problem.l1;
        param.orthantwise_end = problem.penalised;
        param.linesearch = LBFGS_LINESEARCH_BACKTRACKING;
    }
    struct run run = begin();
    memcpy(x, problem.start, problem.n * sizeof *x);

    run.began = now();
    int code = lbfgs(problem.n, x, NULL, evaluated, progress, &run, &param);
    finish(&run, x, status(code, &run), code == LBFGS_SUCCESS || code == LBFGS_ALREADY_MINIMIZED);
}

int main(void) {
    /* The library cannot tell its version, so the build defines it. */
    say("{\"type\":\"hello\",\"protocol\":1,\"control\":\"observed\",\"kinds\":[\"function\",\"linear\"],"
        "\"version\":\"liblbfgs %s, loss by cc %s -O3 -march=native\"}", PACKAGE_VERSION, __VERSION__);
    if (!receive()) return 0;
    take_problem();
    prepare_objective();
    double *x = lbfgs_malloc(problem.n);
    if (!x) die("lbfgs_malloc");
    say("{\"type\":\"ready\"}");
    while (receive()) solve(x);
    return 0;
}
