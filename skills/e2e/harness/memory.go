package harness

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// Memory returns what a process has resident, and the most that it has had, in MB.
// Only Linux tells; elsewhere it skips the test.
func Memory(t testing.TB, pid int) (now, peak float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, lines, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscanf(lines, "%f kB\nVmRSS: %f kB", &peak, &now); err != nil {
		t.Skip("cannot read a process's memory from /proc")
	}
	return now * 1024 / 1e6, peak * 1024 / 1e6
}

// PeakMemory returns the most that the service has had resident, in MB.
func (s *Service) PeakMemory() float64 {
	_, peak := Memory(s.Operator.t, s.cmd.Process.Pid)
	return peak
}
