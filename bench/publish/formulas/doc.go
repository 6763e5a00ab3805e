// Package formulas holds the problems that are raced against C, Ceres and SciPy. Their code is generated for each measurement.
package formulas
