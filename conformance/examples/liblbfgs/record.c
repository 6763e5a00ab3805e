/* Writes the trace of liblbfgs's L-BFGS, or of its OWL-QN when it is given an L1 weight.
 *
 *   cc record.c -llbfgs -lm -o record && ./record 0.5 | optbench identify -
 */
#include "../rosenbrock.h"
#include <lbfgs.h>
#include <stdlib.h>

static double evaluate(void *unused, const double *x, double *g, int n, double step) { return rosenbrock(x, g); }

/* The value that liblbfgs reports includes the L1 term, and a trace's does not. */
static int progress(void *unused, const double *x, const double *g, double fx, double xnorm,
                    double gnorm, double step, int n, int k, int evaluations) {
    record(x);
    return 0;
}

int main(int argc, char **argv) {
    lbfgs_parameter_t param;
    lbfgs_parameter_init(&param);
    param.max_iterations = 200;
    if (argc > 1) {
        param.orthantwise_c = atof(argv[1]);
        param.orthantwise_end = N;
        param.linesearch = LBFGS_LINESEARCH_BACKTRACKING;
    }
    double *x = lbfgs_malloc(N);
    start(x);
    record(x); /* liblbfgs does not call back at the start. */
    lbfgs(N, x, NULL, evaluate, progress, NULL, &param);
    lbfgs_free(x);
    return 0;
}
