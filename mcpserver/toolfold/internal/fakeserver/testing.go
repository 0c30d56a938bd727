package fakeserver

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/sigilo.git/mcpserver/toolfold/internal/proctree"
)

// Journal returns what follows the given word ("start", "call" or "cancelled")
// on each line of a -journal file that begins with it.
func Journal(path, word string) []string {
	data, _ := os.ReadFile(path) // There is none until a server starts.
	var found []string
	for line := range strings.Lines(string(data)) {
		if rest, ok := strings.CutPrefix(line, word); ok {
			found = append(found, strings.TrimSpace(rest))
		}
	}
	return found
}

// Alive counts the servers of a -journal file that are still running.
func Alive(path string) int {
	return len(slices.DeleteFunc(Journal(path, "start"), func(field string) bool {
		pid, _ := strconv.Atoi(field)
		return !proctree.Running(pid)
	}))
}

// Await fails the test unless done comes true within a generous time.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
