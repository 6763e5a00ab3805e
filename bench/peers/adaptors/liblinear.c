/* LIBLINEAR as a peer: -s 6 for L1 logistic regression, -s 0 for L2 logistic
   regression, and -s 11 with p = 0 for ridge regression. With any argument it
   uses the dual solvers, -s 7 and -s 12. */
#include "peer.h"
#include <linear.h>

static struct problem data;
static struct parameter param;
static long iterations;

/* A primal solver logs a line that starts "iter" for each outer iteration, and a dual one their number. */
static void count(const char *line) {
    iterations += strncmp(line, "iter", 4) == 0;
    sscanf(line, " optimization finished, #iter = %ld", &iterations);
}

/* choose scales the objective to LIBLINEAR's form: its penalty plus C times its loss. */
static void choose(int dual) {
    if (!problem.linear) refuse("it fits only logistic and least-squares models");
    if (problem.n > problem.cols) refuse("it penalises the intercept");
    if ((problem.l1 > 0) == (problem.l2 > 0)) refuse("it needs exactly one of the L1 and L2 terms");
    if (problem.l1 > 0 && !problem.logistic) refuse("it has no L1 least squares");
    if (problem.l1 > 0 && dual) refuse("it has no dual solver for an L1 term");
    for (int i = 0; i < problem.n; i++)
        if (problem.start[i] != 0) refuse("it starts only from zero");
    if (problem.l1 > 0)
        param = (struct parameter){.solver_type = L1R_LR, .C = 1 / problem.l1};
    else if (problem.logistic)
        param = (struct parameter){.solver_type = dual ? L2R_LR_DUAL : L2R_LR, .C = 1 / (2 * problem.l2)};
    else
        param = (struct parameter){.solver_type = dual ? L2R_L2LOSS_SVR_DUAL : L2R_L2LOSS_SVR, .C = 1 / (4 * problem.l2)};
#if LIBLINEAR_VERSION >= 240
    /* At 0, the last feature is taken for a bias and left out of the penalty. */
    param.regularize_bias = 1;
#endif
}

static void convert(void) {
    const int64_t *offsets = problem.offsets, cols = problem.cols;
    size_t cells = offsets ? offsets[problem.rows] : problem.rows * cols;
    struct feature_node *node = allocate(cells + problem.rows, sizeof *node);
    data = (struct problem){.l = problem.rows, .n = cols, .y = problem.b, .bias = -1};
    data.x = allocate(problem.rows, sizeof *data.x);
    for (int64_t j = 0, k = 0; j < problem.rows; j++) {
        data.x[j] = node;
        for (; k < (offsets ? offsets[j + 1] : (j + 1) * cols); k++)
            *node++ = (struct feature_node){1 + (offsets ? problem.columns[k] : k % cols), problem.values[k]};
        node++->index = -1;
    }
}

static void solve(double *x) {
    /* The defaults are those of the train command. */
    const int dual = param.solver_type == L2R_LR_DUAL || param.solver_type == L2R_L2LOSS_SVR_DUAL;
    param.eps = number("tolerance", !equals("own", "true") ? 1e-14 : dual ? 0.1 : problem.logistic ? 0.01 : 0.0001);
    iterations = 0;
    srand(problem.seed);
    double began = now();
    struct model *model = train(&data, &param);
    double seconds = now() - began;

    /* A classifier's weights are those of its first label. */
    double sign = model->label && model->label[0] < 0 ? -1 : 1;
    for (int i = 0; i < problem.n; i++) x[i] = sign * model->w[i];
    free_and_destroy_model(&model);
    transfer("x", x, problem.n * sizeof *x, 1);
    say("{\"type\":\"done\",\"status\":\"stopped at -e %g\",\"seconds\":%.9g,\"iterations\":%ld}",
        param.eps, seconds, iterations);
}

int main(int argc, char **argv) {
    say("{\"type\":\"hello\",\"protocol\":1,\"control\":\"tolerance\",\"kinds\":[\"linear\"],"
        "\"version\":\"LIBLINEAR %d.%d\"}", liblinear_version / 100, liblinear_version % 100);
    if (!receive()) return 0;
    take_problem();
    choose(argc > 1);
    set_print_string_function(count);
    double began = now();
    convert();
    say("{\"type\":\"ready\",\"seconds\":%.9g}", now() - began);
    double *x = allocate(problem.n, sizeof *x);
    while (receive()) solve(x);
    return 0;
}
