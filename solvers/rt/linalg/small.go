package linalg

import "math"

// smallCholesky leaves in a's upper triangle the R of a = R'R, and reports whether there is one.
func smallCholesky(a *Square) bool {
	for k := range a.N {
		top := a.row(k)
		if !(top[k] > 0) {
			return false
		}
		top[k] = math.Sqrt(top[k])
		for j, inverse := k+1, 1/top[k]; j < len(top); j++ {
			top[j] *= inverse
		}
		for i := k + 1; i < a.N; i++ {
			subtract(a.row(i)[i:], top[i], top[i:])
		}
	}
	return true
}

func smallCholeskySolve(r *Square, x []float64) {
	for i := range x {
		row := r.row(i)
		x[i] /= row[i]
		subtract(x[i+1:], x[i], row[i+1:])
	}
	substituteBack(r, x, false)
}

// smallLU factorises with partial pivoting, as LAPACK's dgetrf does, and reports whether no pivot is 0.
func smallLU(a *Square, pivots []int) bool {
	for k := range a.N {
		pivots[k] = k
		for i := k + 1; i < a.N; i++ {
			if math.Abs(a.At(i, k)) > math.Abs(a.At(pivots[k], k)) {
				pivots[k] = i
			}
		}
		top, other := a.row(k), a.row(pivots[k])
		for j := range top {
			top[j], other[j] = other[j], top[j]
		}
		if top[k] == 0 {
			return false
		}
		for i := k + 1; i < a.N; i++ {
			row := a.row(i)
			row[k] /= top[k]
			subtract(row[k+1:], row[k], top[k+1:])
		}
	}
	return true
}

func smallLUSolve(lu Square, pivots []int, transposed bool, x []float64) {
	for k := 0; k < len(x) && !transposed; k++ {
		x[k], x[pivots[k]] = x[pivots[k]], x[k]
	}
	lu.transposed = transposed
	for i := range x {
		for j := range i {
			x[i] -= float64(lu.At(i, j) * x[j])
		}
		if transposed {
			x[i] /= lu.At(i, i)
		}
	}
	substituteBack(&lu, x, transposed)
	for k := len(x) - 1; k >= 0 && transposed; k-- {
		x[k], x[pivots[k]] = x[pivots[k]], x[k]
	}
}

// substituteBack solves with a's upper triangle, whose diagonal is taken for ones if unit is set.
func substituteBack(a *Square, x []float64, unit bool) {
	for i := len(x) - 1; i >= 0; i-- {
		sum := x[i]
		for j := len(x) - 1; j > i; j-- {
			sum -= float64(a.At(i, j) * x[j])
		}
		if x[i] = sum; !unit {
			x[i] /= a.At(i, i)
		}
	}
}

// subtract takes c·v from u.
func subtract(u []float64, c float64, v []float64) {
	for j, cell := range v[:len(u)] {
		u[j] -= float64(c * cell)
	}
}
