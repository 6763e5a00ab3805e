package compiled

// Element is the code of a SIF file's type of element or group. It works on many
// uses at once: inputs has a column for each variable, and then for each parameter.
type Element struct {
	// First adds the weighted values to sums, and writes a column of weighted slopes for each variable.
	First func(inputs, slopes [][]float64, weights, sums []float64)
	// Second writes the weighted Hessian: a column for each cell of its lower triangle, row by row.
	Second func(inputs, bends [][]float64, weights []float64)
}

var elements = map[string]Element{}

// RegisterElement makes code known under its function's Code. Generated packages call it in init.
func RegisterElement(key string, code Element) { elements[key] = code }

// FindElement returns the code that was registered under key.
func FindElement(key string) (Element, bool) {
	code, ok := elements[key]
	return code, ok
}
