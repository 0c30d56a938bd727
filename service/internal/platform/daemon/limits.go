package daemon

import (
	"cmp"
	"runtime/debug"
	"slices"
	"strconv"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/memory"
)

// isLimited reports whether a caller gets an allowance. One who may change or see
// everything has nothing to gain by guessing.
func isLimited(scopes []api.Scope) bool {
	return !slices.Contains(scopes, api.ScopeWrite) && !slices.Contains(scopes, "reveal")
}

// defaultAllowance is that of a limited caller for whom the operator has set none.
func (in instance) defaultAllowance() (int64, error) {
	return parseAllowance("SIGILO_ALLOWANCE", cmp.Or(in.settings.Get("SIGILO_ALLOWANCE"), "10000"))
}

// parseAllowance refuses 0, which could be meant as none or as no limit.
func parseAllowance(source, text string) (int64, error) {
	n, err := strconv.ParseInt(text, 10, 48)
	if text != "unlimited" && (err != nil || n < 1) {
		return 0, api.Errorf(api.CodeInvalid, "%s takes a number of look-ups a day, from 1, or the word unlimited", source)
	}
	return n, nil
}

// boundMemory keeps the process within SIGILO_MEMORY_MB. The program's code and
// SQLite's caches take some outside the heap, and a quarter of the heap is left
// for garbage.
func (in instance) boundMemory() (*memory.Budget, error) {
	const outsideHeap, least = 128, 256
	total, err := strconv.ParseInt(cmp.Or(in.settings.Get("SIGILO_MEMORY_MB"), "1024"), 10, 32)
	if err != nil || total < least {
		return nil, api.Errorf(api.CodeInvalid, "SIGILO_MEMORY_MB takes a number of megabytes, from %d", least)
	}
	heap := (total - outsideHeap) << 20
	debug.SetMemoryLimit(min(heap, debug.SetMemoryLimit(-1))) // -1 reads GOMEMLIMIT, which may be lower
	return memory.NewBudget(heap / 4 * 3), nil
}
