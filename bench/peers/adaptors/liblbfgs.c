/* liblbfgs as a peer: L-BFGS, or OWL-QN when there is an L1 term. */
#include "peer.h"
#include "objective.h"
#include <lbfgs.h>

/* loss returns one row's loss at z = a·x, and writes its derivative. */
static inline double loss(double z, double b, double *slope) {
    if (!problem.logistic) {
        *slope = z - b;
        return 0.5 * (z - b) * (z - b);
    }
    double margin = b * z, e = exp(-fabs(margin));
    *slope = -b * (margin > 0 ? e : 1) / (1 + e);
    return log1p(e) - (margin < 0 ? margin : 0);
}

/* linear evaluates a linear model in one pass over its rows. */
static double linear(const double *restrict x, double *restrict g) {
    const int cols = problem.cols, intercept = problem.n > cols;
    const double *restrict values = problem.values;
    const int32_t *restrict columns = problem.columns;
    const double l2 = problem.l2;
    double f = 0, slopes = 0;
#pragma omp simd reduction(+ : f)
    for (int i = 0; i < cols; i++) {
        f += l2 * x[i] * x[i];
        g[i] = 2 * l2 * x[i];
    }
    for (int j = 0; j < problem.rows; j++) {
        double z = intercept ? x[cols] : 0, slope;
        if (problem.offsets) {
            const int64_t first = problem.offsets[j], end = problem.offsets[j + 1];
            for (int64_t k = first; k < end; k++) z += values[k] * x[columns[k]];
            f += loss(z, problem.b[j], &slope);
            for (int64_t k = first; k < end; k++) g[columns[k]] += slope * values[k];
        } else {
            const double *restrict row = values + (size_t)j * cols;
#pragma omp simd reduction(+ : z)
            for (int i = 0; i < cols; i++) z += row[i] * x[i];
            f += loss(z, problem.b[j], &slope);
            for (int i = 0; i < cols; i++) g[i] += slope * row[i];
        }
        slopes += slope;
    }
    if (intercept) g[cols] = slopes;
    return f;
}

static double objective(const double *x, double *g, long call) { return problem.linear ? linear(x, g) : borrow(x, g, call); }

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
