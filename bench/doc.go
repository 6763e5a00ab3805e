// Package bench measures solvers on suites of problems.
//
// Every contestant gets the same start, threads and outside target. The harness
// first finds the least effort at which a contestant's answer meets the target,
// scoring that answer itself, and then times solves of that effort, interleaved
// with the other contestants' in random order.
package bench
