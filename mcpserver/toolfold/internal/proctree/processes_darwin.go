package proctree

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// processes lists what runs now. Where a sandbox refuses that, it lists
// nothing, and a tree is then only its process group.
func processes() []Process {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var all []Process
	for _, info := range infos {
		all = append(all, Process{
			PID:    int(info.Proc.P_pid),
			Start:  strconv.FormatInt(info.Proc.P_starttime.Nano(), 10),
			parent: int(info.Eproc.Ppid),
			group:  int(info.Eproc.Pgid),
		})
	}
	return all
}
