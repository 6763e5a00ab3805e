package tile

// Pick fills a strip with up to Side ascending columns of rows that have width cells each, and lie end to end.
// The column numbered width is all ones.
func Pick(strip []float64, columns []int, rows []float64, width int) {
	if first, last := columns[0], columns[len(columns)-1]; last == first+Side-1 && len(columns) == Side && last < width {
		for k := range len(strip) / Side {
			cells := *(*[Side]float64)(rows[k*width+first:]) // by way of a variable, so that the copy is no call
			*(*[Side]float64)(strip[k*Side:]) = cells
		}
		return
	}
	clear(strip)
	for i, column := range columns {
		for k := range len(strip) / Side {
			cell := 1.0
			if column < width {
				cell = rows[k*width+column]
			}
			strip[k*Side+i] = cell
		}
	}
}
