//go:build linux

package e2e

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/sigilo.git/skills/e2e/harness"
)

const notesSize = 100_000_000

// writeNotes returns the path of 100 MB of synthetic clinical notes, or of what
// the flags of writenotes ask for.
func writeNotes(b *testing.B, flags ...string) string {
	if err := harness.Build("./service/internal/masking/notegen/writenotes"); err != nil {
		b.Fatal(err)
	}
	file, err := os.Create(filepath.Join(b.TempDir(), "notes.txt"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	cmd := harness.Embedded(b).Command("writenotes", append([]string{"-bytes", strconv.Itoa(notesSize)}, flags...)...)
	cmd.Stdout = file
	timeCommand(b, cmd)
	return file.Name()
}

// A cost is what a command took, with the processes that it waited for.
type cost struct {
	wall, cpu time.Duration
}

func timeCommand(b *testing.B, cmd *exec.Cmd) cost {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	state := cmd.ProcessState
	return cost{time.Since(start), state.UserTime() + state.SystemTime()}
}

// BenchmarkMaskAgainstRipgrep runs sigilo through the SDK and an embedded service,
// and ripgrep with a pattern that checks no digits and knows only the standard
// layouts. They mask the notes, mask a register, and scan 10,000 files of notes.
func BenchmarkMaskAgainstRipgrep(b *testing.B) {
	const pattern = `\b(?:\d{3}\.?\d{3}\.?\d{3}-?\d{2}|\d{3} ?\d{4} ?\d{4} ?\d{4})\b`
	if _, err := exec.LookPath("rg"); err != nil {
		b.Skip("needs ripgrep")
	}
	for name, flags := range map[string][]string{"notes": nil, "register": {"-register"}} {
		b.Run(name, func(b *testing.B) {
			file := writeNotes(b, flags...)
			ours := race(b, []string{"mask", file}, []string{"-P", "-r", "[ID]", "--no-unicode", "--passthru", pattern, file})
			b.ReportMetric(notesSize/1e6/ours.wall.Seconds(), "MB/s")
		})
	}
	b.Run("small-files", func(b *testing.B) {
		const files, linesEach = 10_000, 4
		notes, err := os.ReadFile(writeNotes(b, "-bytes", "30000000"))
		if err != nil {
			b.Fatal(err)
		}
		dir, lines := b.TempDir(), bytes.SplitAfter(notes, []byte("\n"))
		for i := range files {
			if err := os.WriteFile(filepath.Join(dir, strconv.Itoa(i)+".txt"), bytes.Join(lines[i*linesEach:][:linesEach], nil), 0o600); err != nil {
				b.Fatal(err)
			}
		}
		ours := race(b, []string{"scan", dir}, []string{"-P", "--no-unicode", "--column", "-o", pattern, dir})
		b.ReportMetric(files/ours.wall.Seconds(), "files/s")
	})
}

// race lets sigilo and ripgrep take turns at writing to a file. It reports the
// ratio of their best runs, and returns ours.
func race(b *testing.B, sigilo, rg []string) cost {
	user, output := harness.Embedded(b), filepath.Join(b.TempDir(), "output")
	var best [2]cost
	var lines [2]int
	for b.Loop() {
		for range 7 {
			for i, cmd := range []*exec.Cmd{user.Command("sigilo", sigilo...), user.Command("rg", rg...)} {
				out, err := os.Create(output)
				if err != nil {
					b.Fatal(err)
				}
				cmd.Stdout = out
				if c := timeCommand(b, cmd); best[i].wall == 0 || c.wall < best[i].wall {
					best[i] = c
				}
				out.Close()
				written, _ := os.ReadFile(output) // a failure shows below
				lines[i] = bytes.Count(written, []byte("\n"))
			}
		}
	}
	// ripgrep also finds the phone numbers that look like a CPF.
	if lines[0] == 0 || lines[0] > lines[1] || lines[0] < lines[1]*2/3 {
		b.Fatalf("sigilo wrote %d lines, and ripgrep %d", lines[0], lines[1])
	}
	b.ReportMetric(best[1].wall.Seconds()/best[0].wall.Seconds(), "x-rg")
	b.ReportMetric(best[1].cpu.Seconds()/best[0].cpu.Seconds(), "x-rg-cpu")
	return best[0]
}

// BenchmarkMaskAgainstTheRelease times embedded "sigilo mask" on the notes, and
// on one line, and "sigilo validate", which show the cost of starting. Each side has its best run.
func BenchmarkMaskAgainstTheRelease(b *testing.B) {
	today := harness.Embedded(b)
	users := []*harness.User{today, today.From(filepath.Join(buildRelease(b), "bin"))}
	line := filepath.Join(b.TempDir(), "line.txt")
	if err := os.WriteFile(line, []byte(sentence), 0o600); err != nil {
		b.Fatal(err)
	}
	inputs := map[string][]string{"100MB": {"mask", writeNotes(b)}, "line": {"mask", line}, "validate": {"validate", "52998224725"}}
	for b.Loop() {
		for name, args := range inputs {
			times := make([][]time.Duration, len(users))
			for range 25 {
				for i, user := range users {
					times[i] = append(times[i], timeCommand(b, user.Command("sigilo", args...)).wall)
				}
			}
			b.ReportMetric(slices.Min(times[0]).Seconds()/slices.Min(times[1]).Seconds(), name+"-x-release-time")
		}
	}
}

// BenchmarkMaskPersonal times embedded "sigilo mask --kinds personal", and an allow-list
// of columns, against the default kinds on the same 20 MB.
func BenchmarkMaskPersonal(b *testing.B) {
	const size = 20_000_000
	notes, register := writeNotes(b, "-bytes", strconv.Itoa(size)), writeNotes(b, "-register", "-bytes", strconv.Itoa(size))
	user := harness.Embedded(b)
	best := func(args ...string) float64 {
		var times []time.Duration
		for range 3 {
			times = append(times, timeCommand(b, user.Command("sigilo", append([]string{"mask"}, args...)...)).wall)
		}
		return slices.Min(times).Seconds()
	}
	for name, args := range map[string][]string{
		"notes":      {notes, "--kinds", "personal"},
		"register":   {register, "--kinds", "personal"},
		"allow-list": {register, "--column", "*=blank", "--column", "cpf=search"},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				seconds := best(args...)
				b.ReportMetric(size/1e6/seconds, "MB/s")
				b.ReportMetric(seconds/best(args[0]), "x-default-time")
			}
		})
	}
}

// BenchmarkMaskGigabyte shows that memory is flat and time linear, whatever the
// lines' length.
func BenchmarkMaskGigabyte(b *testing.B) {
	const pieceSize = 1_000_000
	file, err := os.Open(writeNotes(b))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	notes := make([]byte, pieceSize)
	if _, err := io.ReadFull(file, notes); err != nil {
		b.Fatal(err)
	}
	for _, input := range []struct {
		name  string
		piece []byte
	}{
		{"notes", notes},
		{"one-line", bytes.ReplaceAll(notes, []byte("\n"), []byte(" "))},
		{"digits", bytes.Repeat([]byte("1234567890"), pieceSize/10)},
	} {
		b.Run(input.name, func(b *testing.B) {
			var peaks []float64
			mask := func(megabytes int) cost {
				pieces := make([]io.Reader, megabytes)
				for i := range pieces {
					pieces[i] = bytes.NewReader(input.piece)
				}
				cmd := harness.Embedded(b).Command("sigilo", "mask")
				cmd.Stdin = io.MultiReader(append(pieces, atEnd(func() { peaks = peakMemory(b, cmd.Process.Pid) }))...)
				return timeCommand(b, cmd)
			}
			var small, large cost
			for b.Loop() {
				small, large = mask(100), mask(1000)
			}
			if len(peaks) != 2 {
				b.Fatalf("found %d processes, want the CLI and the service", len(peaks))
			}
			b.ReportMetric(peaks[0], "cli-peak-MB")
			b.ReportMetric(peaks[1], "service-peak-MB")
			b.ReportMetric(1000/large.wall.Seconds(), "MB/s")
			b.ReportMetric(large.wall.Seconds()/small.wall.Seconds(), "x-100MB")
			b.ReportMetric(large.cpu.Seconds()/small.cpu.Seconds(), "x-100MB-cpu")
		})
	}
}

// atEnd is an empty reader that calls a function.
type atEnd func()

func (f atEnd) Read([]byte) (int, error) {
	f()
	return 0, io.EOF
}

// peakMemory returns the most that a running process, and then each of its
// children, has had resident, in MB.
func peakMemory(b *testing.B, pid int) []float64 {
	_, own := harness.Memory(b, pid)
	peaks := []float64{own}
	children, err := exec.Command("pgrep", "-P", strconv.Itoa(pid)).Output()
	if err != nil {
		b.Errorf("pgrep found no embedded service: %v", err)
	}
	for child := range strings.FieldsSeq(string(children)) {
		pid, _ := strconv.Atoi(child)
		_, peak := harness.Memory(b, pid)
		peaks = append(peaks, peak)
	}
	return peaks
}
