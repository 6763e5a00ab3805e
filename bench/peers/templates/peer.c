/* An optbench peer. Put your solver in solve. */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TAKES_L1 = 0, TAKES_BOUNDS = 0 };

struct task {
    int n, max_iterations;
    /* If own is set, stop by your solver's default test. Otherwise turn that test off. */
    int own;
    /* The L1 term is l1 times the sum of the absolute values of the first penalised coordinates. */
    double l1;
    int penalised;
    /* These are NULL, or infinite where there is no bound. */
    const double *lower, *upper;
    /* For solve to set: the iterations that it took, if it knows, and whether the solver says that it converged. */
    int iterations, converged;
};

/* objective returns f(x), without the L1 term, and writes its gradient to g. */
static double objective(const double *x, double *g);

/* solve takes x from the start to the last iterate. */
static void solve(struct task *task, double *x) {
    /* An example: steepest descent with backtracking. */
    int n = task->n;
    double *g = calloc(3 * n, sizeof *g), *trial = g + n, *g_new = trial + n, f = objective(x, g), gain = 0;
    for (task->iterations = 0; task->iterations < task->max_iterations; task->iterations++) {
        double slope = 0, f_new = NAN;
        for (int i = 0; i < n; i++) slope += g[i] * g[i];
        task->converged = slope < 1e-14 && isfinite(f);
        if (task->own && task->converged) break;
        double alpha = 2 * (task->iterations ? gain : sqrt(slope)) / slope;
        while (!(f_new < f - 1e-4 * alpha * slope) && isfinite(alpha /= 2)) {
            for (int i = 0; i < n; i++) trial[i] = x[i] - alpha * g[i];
            if (!memcmp(trial, x, n * sizeof *x)) break;
            f_new = objective(trial, g_new);
            for (int i = 0; i < n; i++) f_new = isfinite(f_new + g_new[i]) ? f_new : NAN;
        }
        if (!memcmp(trial, x, n * sizeof *x) || isnan(f_new)) break;
        memcpy(x, trial, n * sizeof *x);
        memcpy(g, g_new, n * sizeof *g);
        f = f_new, gain = alpha * slope;
    }
    free(g);
}

/* The rest speaks the peer protocol, and needs no change. */

#include "../adaptors/peer.h"

static double *fg, waited;
static long calls;

static double objective(const double *x, double *g) {
    double began = now();
    ask(x, fg);
    memcpy(g, fg + 1, problem.n * sizeof *g);
    calls++, waited += now() - began;
    return fg[0];
}

static void answer(struct task task) {
    double *x = load("start", task.n, sizeof *x);
    task.max_iterations = number("max_iterations", 0), task.own = equals("own", "true"), task.iterations = -1;
    calls = 0, waited = 0;
    double began = now();
    solve(&task, x);
    double seconds = now() - began;
    transfer("x", x, task.n * sizeof *x, 1);
    free(x);
    char iterations[16] = "null";
    if (task.iterations >= 0) snprintf(iterations, sizeof iterations, "%d", task.iterations);
    say("{\"type\":\"done\",\"converged\":%s,\"iterations\":%s,\"evaluations\":%ld,\"seconds\":%.9g,\"objective_seconds\":%.9g}",
        task.converged ? "true" : "false", iterations, calls, seconds, fmin(waited, seconds));
}

int main(void) {
    /* What the solver prints goes to standard error. */
    messages = fdopen(dup(1), "w");
    dup2(2, 1);
    say("{\"type\":\"hello\",\"protocol\":1,\"control\":\"capped\",\"reusable\":true,\"bounds\":%s}", TAKES_BOUNDS ? "true" : "false");
    double *lower = NULL, *upper = NULL;
    while (receive()) {
        if (equals("type", "\"solve\"")) {
            answer((struct task){.n = problem.n, .l1 = problem.l1, .penalised = problem.penalised, .lower = lower, .upper = upper});
            continue;
        }
        free(fg), free(lower), free(upper), free(problem.start);
        take_problem();
        if (problem.l1 > 0 && !TAKES_L1) refuse("it takes no L1 term");
        fg = allocate(problem.n + 1, sizeof *fg);
        lower = equals("bounded", "true") ? load("lower", problem.n, sizeof *lower) : NULL;
        upper = lower ? load("upper", problem.n, sizeof *upper) : NULL;
        say("{\"type\":\"ready\"}");
    }
    return 0;
}
