package store

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"

	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/registry/names"
)

// A Search selects the patients who match every field that is set.
type Search struct {
	Name        names.Query
	Identifiers []string
	After       int64 // an id
	Limit       int
}

// Search returns patients in the order in which they were registered. That is
// the order of the index, so a page is read without sorting all who match.
func (tx Tx) Search(s Search) ([]Patient, error) {
	if len(s.Identifiers) > 0 {
		owners, err := tx.Owners(s.Identifiers[0])
		return slices.DeleteFunc(owners, func(p Patient) bool {
			return p.ID <= s.After || len(missing(s.Identifiers, p.Identifiers())) > 0 || !s.Name.Matches(p.Name)
		}), err
	}
	terms := s.Name.Terms()
	if len(terms) == 0 {
		return tx.patients("WHERE p.id > $1 ORDER BY p.id LIMIT $2", s.After, s.Limit)
	}
	terms, err := tx.rarestFirst(terms)
	if len(terms) == 0 {
		return nil, err
	}
	var found []Patient
	for limit := s.Limit; ; limit = min(2*limit, 4000) {
		candidates, err := tx.withTerms(terms, s.After, limit)
		for _, p := range candidates {
			s.After = p.ID
			if len(found) < s.Limit && s.Name.Matches(p.Name) {
				found = append(found, p)
			}
		}
		if err != nil || len(found) == s.Limit || len(candidates) < limit {
			return found, err
		}
	}
}

// withTerms returns the patients who have a word from each term. It walks those who
// have one from the first.
func (tx Tx) withTerms(terms [][]string, after int64, limit int) ([]Patient, error) {
	args, others := []any{after, limit}, ""
	for _, term := range terms[1:] {
		args = append(args, signature(term))
		others = fmt.Sprintf(" AND (signature & $%d) <> 0", len(args)) + others
		others += " AND (SELECT 1 FROM name_words WHERE word IN (" + database.Params(len(args)+1, len(term)) + ") AND patient_id = w.patient_id LIMIT 1) IS NOT NULL"
		for _, word := range term {
			args = append(args, []byte(word))
		}
	}
	var walks []string
	for _, word := range terms[0] {
		args = append(args, []byte(word))
		walks = append(walks, fmt.Sprintf(
			"SELECT patient_id FROM (SELECT patient_id FROM name_words w WHERE word = $%d AND patient_id > $1%s ORDER BY patient_id LIMIT $2) AS walk", len(args), others))
	}
	return tx.patients("WHERE p.id IN ("+strings.Join(walks, " UNION ")+" ORDER BY 1 LIMIT $2) ORDER BY p.id", args...)
}

// signature has a bit for each word. The index holds these, so changing them takes
// a migration.
func signature(words []string) (bits int64) {
	for _, word := range words {
		bits |= 1 << (crc32.ChecksumIEEE([]byte(word)) % 62)
	}
	return bits
}

// rarestFirst orders the terms, and drops the words that nobody has. If nobody has
// any of some term, it returns none.
//
// It samples rather than counts: the later the 32nd patient with a word was
// registered, the rarer that word is.
func (tx Tx) rarestFirst(terms [][]string) ([][]string, error) {
	if len(terms) == 1 && len(terms[0]) == 1 {
		return terms, nil
	}
	rarity := map[string]int64{}
	for words := range slices.Chunk(slices.Concat(terms...), 200) {
		args := make([]any, len(words))
		for i, word := range words {
			args[i] = []byte(word)
		}
		type sample struct {
			word string
			id   int64
		}
		// The first value is there to tell PostgreSQL the type of the others.
		const firstPatient = "SELECT patient_id FROM name_words WHERE word = v.column1 ORDER BY patient_id LIMIT 1"
		samples, err := database.Select(tx.db, func(s *sample) []any { return []any{&s.word, &s.id} },
			"SELECT column1, coalesce(("+firstPatient+" OFFSET 31), 0) FROM (VALUES ((SELECT word FROM name_words LIMIT 0)), ("+
				strings.ReplaceAll(database.Params(1, len(args)), ",", "),(")+")) AS v WHERE ("+firstPatient+") IS NOT NULL", args...)
		if err != nil {
			return nil, err
		}
		for _, s := range samples {
			rarity[s.word] = cmp.Or(s.id, math.MaxInt64)
		}
	}
	for i, term := range terms {
		terms[i] = slices.DeleteFunc(term, func(word string) bool { return rarity[word] == 0 })
		if len(terms[i]) == 0 {
			return nil, nil
		}
		slices.SortFunc(terms[i], func(a, b string) int { return cmp.Compare(rarity[a], rarity[b]) })
	}
	// A term is as common as its commonest word, which now leads it.
	slices.SortStableFunc(terms, func(a, b []string) int { return cmp.Compare(rarity[b[0]], rarity[a[0]]) })
	return terms, nil
}
