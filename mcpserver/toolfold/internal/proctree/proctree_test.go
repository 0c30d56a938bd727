//go:build linux || darwin

package proctree

import (
	"os"
	"os/exec"
	"testing"
)

func TestKillSparesAProcessThatOnlySharesAnID(t *testing.T) {
	tree, err := Start(exec.Command("sleep", "600"))
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Stop(func() {}, 0)
	if Kill([]Process{{PID: tree.PID(), Start: "earlier"}}) != 0 || !Running(tree.PID()) {
		t.Error("it was taken for the earlier process")
	}
	if n := Kill(Descendants(os.Getpid())); n != 1 || tree.Status() != "signal: killed" {
		t.Errorf("found %d", n)
	}
}
