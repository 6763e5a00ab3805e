/* Armadillo's Gaussian mixtures as a peer. x holds the weights, the means and the covariances. */
#include <armadillo>

#include "peer.h"

/* serve answers each request with a copy of start, whose covariances spread returns. */
template <class Model, class Spread> static void serve(const Model &start, const arma::mat &data, Spread spread) {
    say("{\"type\":\"ready\"}");
    while (receive()) {
        Model model = start;
        const long iterations = number("max_iterations", 0);
        double began = now();
        const bool sound = model.learn(data, start.n_gaus(), arma::eucl_dist, arma::keep_existing, 0, iterations, 0, false);
        double seconds = now() - began;
        arma::vec x = arma::join_cols(model.hefts.t(), arma::vectorise(model.means), spread(model));
        transfer("x", x.memptr(), x.n_elem * sizeof(double), 1);
        // It stops early only once the likelihood changes by under 2⁻⁵², and does not say so.
        say("{\"type\":\"done\",\"status\":\"%s\",\"iterations\":%ld,\"seconds\":%.9g}", sound ? "max-iterations" : "failed", iterations, seconds);
    }
}

int main() {
    say("{\"type\":\"hello\",\"protocol\":1,\"control\":\"capped\",\"kinds\":[\"mixture\"],"
        "\"version\":\"Armadillo %s, by c++ %s -O3 -march=native\"}", PACKAGE_VERSION, __VERSION__);
    if (!receive()) return 0;
    take_problem();
    if (equals("sparse", "true")) refuse("it fits only dense data");
    const arma::uword k = number("components", 0), d = number("cols", 0), rows = number("rows", 0);
    const arma::mat data((double *)load("values", rows * d, sizeof(double)), d, rows, false);
    if (!data.is_finite()) refuse("it cannot handle missing cells");
    const arma::rowvec weights(problem.start, k);
    const arma::mat means(problem.start + k, d, k);
    double *spread = problem.start + k + k * d;
    if (equals("model", "\"diag\"")) {
        arma::gmm_diag start;
        start.set_params(means, arma::mat(spread, d, k), weights);
        serve(start, data, [](const arma::gmm_diag &m) { return arma::vec(arma::vectorise(m.dcovs)); });
    } else {
        arma::gmm_full start;
        start.set_params(means, arma::cube(spread, d, d, k), weights);
        serve(start, data, [](const arma::gmm_full &m) { return arma::vec(arma::vectorise(m.fcovs)); });
    }
}
