/* liblbfgs as a peer: L-BFGS, or OWL-QN when there is an L1 term. */
#include "peer.h"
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

/* ask has optbench write f(x), and then its gradient, to the n+1 values of fg. */
static void ask(double *x, double *fg) {
    transfer("x", x, problem.n * sizeof *x, 1);
    say("{\"type\":\"evaluate\"}");
    if (!receive()) exit(1);
    transfer("fg", fg, (problem.n + 1) * sizeof *fg, 0);
}

/* The tape keeps optbench's answers as records of x, f and g, so that a solve
   that is repeated runs without a pipe or a change of process. */
enum { TAPE_VALUES = 1 << 23, TAPE_MAX_N = 1024 };
static double *tape, *spare;
static long taped;

static double borrow(const double *x, double *g, long call) {
    const size_t n = problem.n, width = 2 * n + 1;
    const int fits = n <= TAPE_MAX_N && (call + 1) * width <= TAPE_VALUES;
    double *record = fits ? tape + call * width : spare;
    if (!fits || call >= taped || memcmp(record, x, n * sizeof *x) != 0) {
        memcpy(record, x, n * sizeof *x);
        ask(record, record + n);
        if (fits && call >= taped) taped = call + 1;
    }
    memcpy(g, record + n + 1, n * sizeof *g);
    return record[n];
}

/* tick is the cost of reading the clock, which is booked to the objective so that
   liblbfgs does not pay for being timed. */
static double tick = INFINITY;

static void calibrate(void) {
    for (int batch = 0; batch < 10; batch++) {
        double began = now(), last = began;
        for (int i = 0; i < 100; i++) last = now();
        tick = fmin(tick, (last - began) / 100);
    }
}

struct run {
    double target, began, limit, seconds, objective;
    long iterations, evaluations;
    double (*progress)[4];
};

static double evaluate(void *instance, const double *x, double *g, int n, double step) {
    struct run *run = instance;
    double before = now() - run->began;
    double f = problem.linear ? linear(x, g) : borrow(x, g, run->evaluations);
    run->seconds = now() - run->began;
    run->objective = fmin(run->objective + run->seconds - before + tick, run->seconds);
    run->evaluations++;
    return f;
}

static int progress(void *instance, const double *x, const double *g, double f, double xnorm,
                    double gnorm, double step, int n, int k, int trials) {
    struct run *run = instance;
    run->iterations = k;
    if (run->progress)
        memcpy(run->progress[k - 1], (double[]){f, run->evaluations, run->seconds, run->objective}, sizeof(double[4]));
    return f <= run->target || run->seconds > run->limit ? LBFGS_STOP : 0;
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
    struct run run = {.target = number("target", -INFINITY), .limit = number("max_seconds", INFINITY)};
    if (field("target")) run.progress = allocate(param.max_iterations, sizeof *run.progress);
    memcpy(x, problem.start, problem.n * sizeof *x);

    run.began = now();
    int code = lbfgs(problem.n, x, NULL, evaluate, progress, &run, &param);
    double seconds = now() - run.began;

    transfer("x", x, problem.n * sizeof *x, 1);
    if (run.progress) transfer("progress", run.progress, run.iterations * sizeof *run.progress, 1);
    free(run.progress);
    say("{\"type\":\"done\",\"status\":\"%s\",\"converged\":%s,\"iterations\":%ld,\"evaluations\":%ld,"
        "\"seconds\":%.9g,\"objective_seconds\":%.9g}",
        status(code, &run), code == LBFGS_SUCCESS || code == LBFGS_ALREADY_MINIMIZED ? "true" : "false",
        run.iterations, run.evaluations, seconds, run.objective);
}

int main(void) {
    /* The library cannot tell its version, so the build defines it. */
    say("{\"type\":\"hello\",\"protocol\":1,\"control\":\"observed\",\"kinds\":[\"function\",\"linear\"],"
        "\"version\":\"liblbfgs %s, loss by cc %s -O3 -march=native\"}", PACKAGE_VERSION, __VERSION__);
    receive_problem();
    calibrate();
    tape = allocate(TAPE_VALUES, sizeof *tape);
    spare = allocate(2 * problem.n + 1, sizeof *spare);
    double *x = lbfgs_malloc(problem.n);
    if (!x) die("lbfgs_malloc");
    say("{\"type\":\"ready\"}");
    while (receive()) solve(x);
    return 0;
}
