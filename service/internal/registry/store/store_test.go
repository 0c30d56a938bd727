package store

import (
	"math"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
)

// The SQL is tested through package registry, on both databases.

func FuzzID(f *testing.F) {
	f.Add(int64(1), "pat_zzzzzzzzzzzzzz")
	f.Add(int64(math.MaxInt64), " PAT_ATTSWMHXTJCTAO ")
	f.Fuzz(func(t *testing.T, n int64, text string) {
		n &= math.MaxInt64
		if id := PatientIDs.Format(n); PatientIDs.Parse(id) != n || NoteIDs.Parse(id) != 0 || strings.ContainsAny(string(id), "0123456789") {
			t.Errorf("%d is %s", n, id)
		}
		if n := PatientIDs.Parse(api.ID(text)); n != 0 && string(PatientIDs.Format(n)) != strings.ToLower(strings.TrimSpace(text)) {
			t.Errorf("%q was read as %s", text, PatientIDs.Format(n))
		}
	})
}
