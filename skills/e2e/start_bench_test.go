package e2e

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.com/sigilo.git/skills/e2e/harness"
)

// BenchmarkStartAgainstTheRelease times a whole command, with its embedded service.
// Every package that the service links is initialised for it. The two take turns.
func BenchmarkStartAgainstTheRelease(b *testing.B) {
	const runs = 201
	today := harness.Embedded(b)
	released := today.From(filepath.Join(buildRelease(b), "bin"))
	times := map[*harness.User][]time.Duration{}
	for range runs {
		for _, user := range []*harness.User{today, released} {
			times[user] = append(times[user], timeCommand(b, user.Command("sigilo", "validate", "529.982.247-25")).wall)
		}
	}
	median := func(user *harness.User) float64 { return slices.Sorted(slices.Values(times[user]))[runs/2].Seconds() }
	b.ReportMetric(median(today)*1e3, "ms")
	b.ReportMetric(median(today)/median(released), "x-release")
}
