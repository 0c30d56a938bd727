package e2e

import (
	"maps"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"example.com/sigilo.git/sdk/api"
)

// A history is what the clients of a race were told.
type history struct {
	sync.Mutex
	audit  map[string]int    // the rows that must exist, by "operation patient"
	notes  map[api.ID]api.ID // the patient whom each note was added to
	merged map[api.ID]api.ID // the survivor of each duplicate
	erased map[api.ID]bool
}

func (h *history) survivor(id api.ID) api.ID {
	for h.merged[id] != "" {
		id = h.merged[id]
	}
	return id
}

// race registers a person twice, by CPF and by CNS, adds notes, merges the two
// records and sometimes erases the result, while others do the same.
func (h *history) race(t *testing.T, r replica, random *rand.Rand, cpf, cns string) {
	ctx := t.Context()
	told := func(err error, record func()) {
		if code := api.CodeOf(err); err == nil {
			h.Lock()
			defer h.Unlock()
			record()
		} else if code != api.CodeNotFound && code != api.CodeConflict { // another client came first
			t.Error(err)
		}
	}
	var ids [2]api.ID
	for i, in := range []api.RegisterPatientInput{{Name: "Ana", CPF: cpf}, {Name: "Ana", CNS: cns}} {
		out, err := r.RegisterPatient(ctx, in)
		if err != nil {
			t.Error(err)
			return
		}
		ids[i] = out.ID
		if out.Created {
			told(nil, func() { h.audit["register_patient "+string(out.ID)]++ })
		}
		note, err := r.AddNote(ctx, api.AddNoteInput{PatientID: out.ID, Text: "seen"})
		told(err, func() { h.notes[note.ID] = out.ID })
	}
	// The CPF's record always survives, so the history need not know the order.
	if ids[0] != ids[1] {
		kept, err := r.MergePatients(ctx, api.MergePatientsInput{KeepID: ids[0], DuplicateID: ids[1]})
		told(err, func() {
			if h.merged[ids[1]] == "" { // else a repeat, which changes nothing
				h.merged[ids[1]] = kept.ID
				h.audit["merge_patients "+string(kept.ID)]++
				h.audit["merge_patients "+string(ids[1])]++
			}
		})
	}
	if random.IntN(5) == 0 {
		_, err := r.ErasePatient(ctx, api.Ref{ID: ids[0]})
		told(err, func() {
			h.erased[ids[0]] = true
			h.audit["erase_patient "+string(ids[0])]++
		})
	}
}

func TestReplicasRace(t *testing.T) {
	t.Parallel()
	const people, clients = 12, 6
	operator := onPostgres(t)
	replicas := []replica{startReplica(operator), startReplica(operator)}
	r := replicas[0]
	cpfs, cnss := r.generate(t, api.KindCPF, people), r.generate(t, api.KindCNS, people)
	h := &history{audit: map[string]int{}, notes: map[api.ID]api.ID{}, merged: map[api.ID]api.ID{}, erased: map[api.ID]bool{}}
	for person := range people {
		var group sync.WaitGroup
		for client := range clients {
			random := rand.New(rand.NewPCG(uint64(person), uint64(client)))
			group.Go(func() { h.race(t, replicas[client%2], random, cpfs[person], cnss[person]) })
		}
		group.Wait()
	}
	if len(h.merged) == 0 || len(h.erased) == 0 {
		t.Fatalf("the race tested too little: %d merges, %d erases", len(h.merged), len(h.erased))
	}

	// A note is audited under the id that its patient had at that instant.
	audit, noteRows := r.auditCounts(t), 0
	maps.DeleteFunc(audit, func(row string, n int) bool {
		if !strings.HasPrefix(row, "add_note ") {
			return false
		}
		noteRows += n
		return true
	})
	if !maps.Equal(audit, h.audit) || noteRows != len(h.notes) {
		t.Errorf("the audit has %d notes and\n%v\nbut the clients were told of %d and\n%v", noteRows, audit, len(h.notes), h.audit)
	}

	owners, stored := map[string]api.ID{}, map[api.ID]api.ID{}
	for _, p := range drain(t, r.ListPatients(t.Context(), api.ListPatientsInput{Disclosure: api.Disclosure{Reveal: true}})) {
		for _, identifier := range append(p.CNS, p.CPF) {
			if other := owners[identifier]; other != "" && identifier != "" {
				t.Errorf("%s and %s share an identifier", other, p.ID)
			}
			owners[identifier] = p.ID
		}
		for _, note := range drain(t, r.ListNotes(t.Context(), api.ListNotesInput{PatientID: p.ID})) {
			stored[note.ID] = p.ID
		}
	}
	for note, patient := range h.notes {
		want := h.survivor(patient)
		if h.erased[want] {
			want = ""
		}
		if stored[note] != want {
			t.Errorf("%s is with %q, want %q", note, stored[note], want)
		}
	}
}
