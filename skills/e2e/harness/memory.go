package harness

import (
	"fmt"
	"os"
	"strings"
)

// PeakMemory returns the most that the service has had resident, in MB. Only
// Linux tells; elsewhere it skips the test.
func (s *Service) PeakMemory() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kiB float64
	if _, err := fmt.Sscan(peak, &kiB); err != nil {
		s.Operator.t.Skip("cannot read the service's peak memory from /proc")
	}
	return kiB * 1024 / 1e6
}
