/* Writes the trace of ALGLIB's minlbfgs with 7 pairs or, given "cg", of its mincg with Dai and Yuan's coefficient.
 *
 *   c++ record.cpp -lalglib -o record && ./record | optbench identify -
 */
#include "../rosenbrock.h"
#include <libalglib/optimization.h>

using namespace alglib;

static void evaluate(const real_1d_array &x, double &f, real_1d_array &g, void *) { f = rosenbrock(&x[0], &g[0]); }
static void report(const real_1d_array &x, double, void *) { record(&x[0]); }

int main(int argc, char **) {
    real_1d_array x;
    x.setlength(N);
    start(&x[0]);
    if (argc > 1) {
        mincgstate state;
        mincgcreate(x, state);
        mincgsetcgtype(state, 0);
        mincgsetcond(state, 0, 0, 0, 100);
        mincgsetxrep(state, true);
        mincgoptimize(state, evaluate, report);
        return 0;
    }
    minlbfgsstate state;
    minlbfgscreate(7, x, state);
    minlbfgssetcond(state, 0, 0, 0, 100);
    minlbfgssetxrep(state, true);
    minlbfgsoptimize(state, evaluate, report);
}
