package store

import (
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
)

// A Series is the ids of one table. Inside the database an id is a number;
// outside it is a prefix and that number in base 26, so that it has no digits.
type Series struct{ table, prefix string }

// The series.
var (
	PatientIDs = Series{"patients", "pat_"}
	NoteIDs    = Series{"notes", "note_"}
)

const (
	idLetters = 14
	// Ids are a random gap apart, so that a mistyped one names nobody.
	idGap = 1 << 20
)

// Format returns an id's public form.
func (s Series) Format(n int64) api.ID {
	var letters [idLetters]byte
	for i := range letters {
		letters[idLetters-1-i] = 'a' + byte(n%26)
		n /= 26
	}
	return api.ID(s.prefix + string(letters[:]))
}

// Parse undoes Format. For anything else it returns zero, which no row has.
func (s Series) Parse(id api.ID) (n int64) {
	letters, ok := strings.CutPrefix(strings.ToLower(strings.TrimSpace(string(id))), s.prefix)
	if !ok || len(letters) != idLetters {
		return 0
	}
	for _, letter := range letters {
		digit := int64(letter - 'a')
		if digit < 0 || digit >= 26 || n > (math.MaxInt64-digit)/26 {
			return 0
		}
		n = n*26 + digit
	}
	return n
}

// NewIDs returns a source of unused ids, in rising order. Starting from the
// clock keeps it clear of the ids of deleted rows. Parallel writes may pick the
// same id, about once in a million; the table's key then has one of them run again.
func (tx Tx) NewIDs(s Series) (func() int64, error) {
	last, err := database.Value[int64](tx.db, "SELECT coalesce(max(id), 0) FROM "+s.table)
	last = max(last, time.Now().UnixMilli()*idGap)
	return func() int64 {
		last += 1 + rand.Int64N(idGap)
		return last
	}, err
}
