package watchdog

import (
	"time"

	"golang.org/x/sys/unix"
)

// thread is the kernel's id of a thread.
type thread int32

func currentThread() thread { return thread(unix.Gettid()) }

func (t thread) cpuTime() (time.Duration, bool) {
	// The id of a thread's clock, as pthread_getcpuclockid makes it.
	const perThread, scheduled = 4, 2
	var now unix.Timespec
	err := unix.ClockGettime(^int32(t)<<3|perThread|scheduled, &now)
	return time.Duration(now.Nano()), err == nil
}
