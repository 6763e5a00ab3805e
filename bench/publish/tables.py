"""Reads each table named on standard input, and prints the seconds, the rows and the last number."""

import sys
import time

import pandas

print(f"pandas {pandas.__version__} read_csv", flush=True)
for line in sys.stdin:
    separator, path = line[0], line[1:].rstrip("\n")
    began = time.perf_counter()
    table = pandas.read_csv(path, sep=separator, decimal="," if separator == ";" else ".")
    print(time.perf_counter() - began, len(table), table.iloc[-1, -1], flush=True)
    del table
