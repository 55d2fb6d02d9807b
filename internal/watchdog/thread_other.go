//go:build !linux

package watchdog

import (
	"time"

	"golang.org/x/sys/unix"
)

// thread stands for the whole process, since only Linux shows one thread the clock of another.
type thread struct{}

func currentThread() thread { return thread{} }

func (thread) cpuTime() (time.Duration, bool) {
	var usage unix.Rusage
	err := unix.Getrusage(unix.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), err == nil
}
