package compiled

// Elements are the uses of one function, each with its own variables and parameters.
type Elements struct {
	// Index gives each use's variables, in a row, as places in the vector that is passed. Parameters does likewise.
	Index      []int32
	Parameters []float64
	// Values has an entry for each use, and Slopes runs parallel to Index.
	Values, Slopes []float64
	// Bends holds the lower triangle of each use's Hessian, row by row.
	Bends []float64
}

// Element is the code of a SIF file's type of element or group.
type Element struct {
	First  func(e *Elements, x, slopes, values []float64)
	Second func(e *Elements, x, bends []float64)
}

var elements = map[string]Element{}

// RegisterElement makes code known under its function's Code. Generated packages call it in init.
func RegisterElement(key string, code Element) { elements[key] = code }

// FindElement returns the code that was registered under key.
func FindElement(key string) (Element, bool) {
	code, ok := elements[key]
	return code, ok
}
