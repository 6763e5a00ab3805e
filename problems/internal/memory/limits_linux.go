package memory

import (
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/prometheus/procfs"
)

// cgroupLimit takes a millisecond to find.
var cgroupLimit = sync.OnceValues(memlimit.FromCgroup)

// limits lists those that can be read, given how much of what Go has mapped it can use.
func limits(usable float64) (all []limit) {
	if group, err := cgroupLimit(); err == nil {
		all = append(all, limit{"the cgroup's limit", float64(group)})
	}
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return all
	}
	self, err := proc.Self()
	if err != nil {
		return all
	}
	status, err := self.NewStatus()
	if err != nil {
		return all
	}
	if machine, err := proc.Meminfo(); err == nil && machine.MemAvailableBytes != nil {
		all = append(all, limit{"the machine's available memory", float64(*machine.MemAvailableBytes + status.RssAnon)})
	}
	if own, err := self.Limits(); err == nil {
		all = append(all,
			limit{"the limit on data (ulimit -d)", float64(own.DataSize) - float64(status.VmData) + usable},
			limit{"the limit on address space (ulimit -v)", float64(own.AddressSpace) - float64(status.VmSize) + usable})
	}
	return all
}
