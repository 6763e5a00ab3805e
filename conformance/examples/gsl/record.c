/* Writes the trace of the minimiser of GSL's that it is given the name of.
 *
 *   cc record.c -lgsl -lm -o record && ./record vector_bfgs2 | optbench identify -
 */
#include "../rosenbrock.h"
#include <gsl/gsl_multimin.h>
#include <string.h>

static void both(const gsl_vector *x, void *unused, double *f, gsl_vector *g) { *f = rosenbrock(x->data, g->data); }
static void gradient(const gsl_vector *x, void *unused, gsl_vector *g) { rosenbrock(x->data, g->data); }
static double value(const gsl_vector *x, void *unused) { return rosenbrock(x->data, (double[N]){0}); }

int main(int argc, char **argv) {
    const gsl_multimin_fdfminimizer_type *types[] = {
        gsl_multimin_fdfminimizer_steepest_descent, gsl_multimin_fdfminimizer_conjugate_fr,
        gsl_multimin_fdfminimizer_conjugate_pr, gsl_multimin_fdfminimizer_vector_bfgs2, NULL,
    }, **type = types;
    while (*type && (argc != 2 || strcmp((*type)->name, argv[1]) != 0)) type++;
    if (!*type) return 2;
    gsl_multimin_function_fdf objective = {value, gradient, both, N, NULL};
    gsl_multimin_fdfminimizer *solver = gsl_multimin_fdfminimizer_alloc(*type, N);
    gsl_vector *x = gsl_vector_alloc(N);
    start(x->data);
    /* The first step and the search's tolerance are those of GSL's manual. */
    gsl_multimin_fdfminimizer_set(solver, &objective, x, 0.01, 0.1);
    for (int k = 0; k <= 100; k++) {
        record(solver->x->data);
        if (gsl_multimin_fdfminimizer_iterate(solver) != GSL_SUCCESS) break;
    }
    return 0;
}
