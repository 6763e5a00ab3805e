/* The objective that optbench lends, and the account of a solve, for observed peers in C. It follows peer.h. */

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
   the solver does not pay for being timed. */
static double tick = INFINITY;

static void calibrate(void) {
    for (int batch = 0; batch < 10; batch++) {
        double began = now(), last = began;
        for (int i = 0; i < 100; i++) last = now();
        tick = fmin(tick, (last - began) / 100);
    }
}

static void prepare_objective(void) {
    calibrate();
    tape = (double *)allocate(TAPE_VALUES, sizeof *tape);
    spare = (double *)allocate(2 * problem.n + 1, sizeof *spare);
}

struct run {
    double target, began, limit, seconds, objective;
    long iterations, evaluations;
    double (*progress)[4];
};

/* begin reads the last message. The caller sets began. */
static struct run begin(void) {
    struct run run = {.target = number("target", -INFINITY), .began = 0, .limit = number("max_seconds", INFINITY)};
    if (field("target")) run.progress = (double(*)[4])allocate(number("max_iterations", 0), sizeof *run.progress);
    return run;
}

/* evaluate calls the objective, and books the time. */
static inline double evaluate(struct run *run, const double *x, double *g, double (*objective)(const double *, double *, long)) {
    double before = now() - run->began;
    double f = objective(x, g, run->evaluations);
    run->seconds = now() - run->began;
    run->objective = fmin(run->objective + run->seconds - before + tick, run->seconds);
    run->evaluations++;
    return f;
}

/* advance counts an iteration, and reports whether the target or the time limit ends the solve. */
static int advance(struct run *run, double f) {
    const double point[] = {f, (double)run->evaluations, run->seconds, run->objective};
    if (run->progress) memcpy(run->progress[run->iterations], point, sizeof point);
    run->iterations++;
    return f <= run->target || run->seconds > run->limit;
}

static void finish(struct run *run, double *x, const char *status, int converged) {
    double seconds = now() - run->began;
    transfer("x", x, problem.n * sizeof *x, 1);
    if (run->progress) transfer("progress", run->progress, run->iterations * sizeof *run->progress, 1);
    free(run->progress);
    say("{\"type\":\"done\",\"status\":\"%s\",\"converged\":%s,\"iterations\":%ld,\"evaluations\":%ld,"
        "\"seconds\":%.9g,\"objective_seconds\":%.9g}",
        status, converged ? "true" : "false", run->iterations, run->evaluations, seconds, run->objective);
}
