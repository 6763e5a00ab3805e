//go:build !linux

package memory

import "github.com/KimMachineGun/automemlimit/memlimit"

// limits knows only the size of the machine.
func limits(float64) []limit {
	total, err := memlimit.FromSystem()
	if err != nil {
		return nil
	}
	return []limit{{"the machine's memory", float64(total)}}
}
