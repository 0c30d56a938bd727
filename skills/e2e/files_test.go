//go:build unix

package e2e

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/sigilo.git/skills/e2e/harness"
)

const noteWithCPF = "Paciente de CPF 529.982.247-25 retorna em 30 dias.\n"

// writeFolder makes a folder that holds the given files.
func writeFolder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// cutMask runs "mask -o" on an input that has no end yet, and calls cut once
// much of it is through. The run must exit with code, and leave nothing behind.
func cutMask(t *testing.T, u *harness.User, code int, cut func(cli *exec.Cmd)) {
	dir := t.TempDir()
	cli := u.Command("sigilo", "mask", "-o", filepath.Join(dir, "out.txt"))
	var stderr strings.Builder
	cli.Stderr = &stderr
	stdin, err := cli.StdinPipe()
	if err == nil {
		err = cli.Start()
	}
	if err == nil {
		_, err = io.WriteString(stdin, strings.Repeat(noteWithCPF, 60_000))
	}
	if err != nil {
		t.Fatal(err)
	}
	cut(cli)
	_ = cli.Wait()
	if left, _ := os.ReadDir(dir); cli.ProcessState.ExitCode() != code || len(left) > 0 {
		t.Errorf("exit %d, want %d; left %v\n%s", cli.ProcessState.ExitCode(), code, left, &stderr)
	}
}

// The input stays open and idle, which must not keep the run waiting.
func TestKillingTheServiceLeavesNoOutput(t *testing.T) {
	harness.Each(t, func(t *testing.T, u *harness.User) {
		if u.Service != nil {
			cutMask(t, u, 3, func(*exec.Cmd) { u.Service.Signal(syscall.SIGKILL) })
			return
		}
		// This starts the real service, and tells which process it is.
		dir := t.TempDir()
		launcher := filepath.Join(dir, "sigilod")
		u.Must("sh", "-c", `printf '#!/bin/sh\necho $$ > "$0.pid"\nexec sigilod "$@"\n' > "$0" && chmod +x "$0"`, launcher)
		cutMask(t, u.With("SIGILO_SERVICE="+launcher), 3, func(*exec.Cmd) {
			text, _ := os.ReadFile(launcher + ".pid")
			pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
			if err == nil {
				err = syscall.Kill(pid, syscall.SIGKILL)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	})
}

func TestASignalLeavesNoOutput(t *testing.T) {
	codes := map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 130, syscall.SIGHUP: 130}
	if runtime.GOOS == "linux" {
		codes[syscall.SIGKILL] = -1
	}
	for signal, code := range codes {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			cutMask(t, harness.Embedded(t), code, func(cli *exec.Cmd) { _ = cli.Process.Signal(signal) })
		})
	}
}

func TestAFailedWriteLeavesNoOutput(t *testing.T) {
	t.Parallel()
	in := writeFolder(t, map[string]string{"big.txt": strings.Repeat(noteWithCPF, 10_000), "small.txt": noteWithCPF})
	out := t.TempDir()
	r := harness.Embedded(t).Run("", "sh", "-c", `ulimit -f 8; exec sigilo mask "$0" -o "$1"`, in, out)
	if left, _ := os.ReadDir(out); r.Code != 2 || !strings.Contains(r.Stderr, "cannot write") || len(left) != 1 || left[0].Name() != "small.txt" {
		t.Errorf("%+v; left %v", r, left)
	}
}

func TestParallelOutputKeepsItsOrder(t *testing.T) {
	t.Parallel()
	files, lines := map[string]string{}, func(file int) int { return 1 + file*file*37%400 }
	for i := range 40 {
		files[fmt.Sprintf("%02d.txt", i)] = strings.Repeat(noteWithCPF, lines(i))
	}
	dir := writeFolder(t, files)
	var want strings.Builder
	for i := range len(files) {
		for line := range lines(i) {
			fmt.Fprintf(&want, "%02d.txt:%d:17\tcpf\tvalid\n", i, line+1)
		}
	}
	scan := harness.Embedded(t).With("GOMAXPROCS=4").Command("sigilo", "scan", ".")
	scan.Dir = dir
	if got, err := scan.Output(); string(got) != want.String() {
		t.Errorf("got %d bytes, want %d in order: %v", len(got), want.Len(), err)
	}
}

func TestAnUninspectedPartIsNotClean(t *testing.T) {
	t.Parallel()
	scan := make([]byte, 3000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(scan)
	u := harness.Embedded(t)
	dir := writeFolder(t, map[string]string{"exam.json": `{"data":"` + base64.StdEncoding.EncodeToString(scan) + `"}`})
	for code, args := range map[int][]string{2: {"scan", "--check", dir}, 0: {"mask", dir, "-o", t.TempDir()}} {
		if r := u.Run("", "sigilo", args...); r.Code != code || !strings.Contains(r.Stderr, "exam.json: not inspected") {
			t.Errorf("%s: %+v", args[0], r)
		}
	}
}

func TestControlCharactersStayOffTheTerminal(t *testing.T) {
	t.Parallel()
	dir := writeFolder(t, map[string]string{"a\x1b[2J\nb.txt": noteWithCPF, "c\u009b\r.pdf": "%PDF-1.7\n"})
	r := harness.Embedded(t).Run("", "sigilo", "scan", dir)
	if all := r.Stdout + r.Stderr; strings.ContainsAny(all, "\x1b\u009b\r") || strings.Count(all, "\n") != 2 || !strings.Contains(all, `a\x1b[2J\nb.txt`) {
		t.Errorf("%q", all)
	}
}

func TestAClosedStdoutEndsTheRunQuietly(t *testing.T) {
	t.Parallel()
	dir := writeFolder(t, map[string]string{"a.txt": strings.Repeat(noteWithCPF, 20_000)})
	for _, command := range []string{"scan", "mask"} {
		cli := harness.Embedded(t).Command("sigilo", command, filepath.Join(dir, "a.txt"))
		var stderr strings.Builder
		cli.Stderr = &stderr
		stdout, err := cli.StdoutPipe()
		if err == nil {
			err = cli.Start()
		}
		if err == nil {
			_, err = bufio.NewReader(stdout).ReadString('\n')
		}
		if err != nil {
			t.Fatal(err)
		}
		stdout.Close()
		if err := cli.Wait(); err == nil || stderr.Len() > 0 {
			t.Errorf("%s: %v, %q", command, err, &stderr)
		}
	}
}
