package proctree

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// processes lists what runs now. Without /proc it lists nothing, and a tree is
// then only its process group.
func processes() []Process {
	// Start times count from boot, so they repeat from one boot to the next.
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	entries, _ := os.ReadDir("/proc")
	var all []Process
	for _, e := range entries {
		pid, err := strconv.Atoi(e.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + e.Name() + "/stat")
		// The fields of proc_pid_stat(5) from the third on; the second is free text.
		f := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(f) < 20 || f[0] == "Z" {
			continue
		}
		p := Process{PID: pid, Start: string(bytes.TrimSpace(boot)) + "+" + f[19]}
		p.parent, _ = strconv.Atoi(f[1])
		p.group, _ = strconv.Atoi(f[2])
		all = append(all, p)
	}
	return all
}
