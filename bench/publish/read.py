"""Reads each LIBSVM file named on standard input, and prints the seconds and the non-zeros."""

import sys
import time

import sklearn
from sklearn.datasets import load_svmlight_file

print(f"scikit-learn {sklearn.__version__} load_svmlight_file", flush=True)
for line in sys.stdin:
    began = time.perf_counter()
    matrix, _ = load_svmlight_file(line.rstrip("\n"))
    print(time.perf_counter() - began, matrix.nnz, flush=True)
