package e2e

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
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
	operator := onPostgres(t)
	replicas := []replica{startReplica(operator), startReplica(operator)}
	raceToErase(t, replicas)
	raceToUnmerge(t, replicas)
}

func raceToErase(t *testing.T, replicas []replica) {
	const people, clients = 12, 6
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

// raceToUnmerge has clients merge and unmerge one pair, and add notes to both, while
// another follows the audit.
func raceToUnmerge(t *testing.T, replicas []replica) {
	const clients, turns = 6, 8
	r, ctx := replicas[0], t.Context()
	var ids [2]api.ID
	cnss := r.generate(t, api.KindCNS, 100)[98:]
	for i, cns := range cnss {
		out, err := r.RegisterPatient(ctx, api.RegisterPatientInput{Name: "Bia", CNS: cns})
		if _, noteErr := r.AddNote(ctx, api.AddNoteInput{PatientID: out.ID, Text: "own"}); err != nil || noteErr != nil {
			t.Fatal(err, noteErr)
		}
		ids[i] = out.ID
	}
	var unmerges atomic.Int64
	var group sync.WaitGroup
	for client := range clients {
		r := replicas[client%len(replicas)]
		group.Go(func() {
			for turn := range turns {
				_, mergeErr := r.Merge(ctx, api.MergePatientsInput{KeepID: ids[0], DuplicateID: ids[1]})
				_, noteErr := r.AddNote(ctx, api.AddNoteInput{PatientID: ids[turn%2], Text: "seen"})
				_, err := r.UnmergePatients(ctx, api.UnmergePatientsInput{DuplicateID: ids[1]})
				if err == nil {
					unmerges.Add(1)
				}
				if mergeErr != nil || noteErr != nil || err != nil && api.CodeOf(err) != api.CodeConflict {
					t.Error(mergeErr, noteErr, err)
				}
			}
		})
	}
	// Each listing must be the one before it, with newer rows on top.
	ended := make(chan struct{})
	go func() { group.Wait(); close(ended) }()
	defer group.Wait()
	var audit []api.AuditEntry
	for racing := true; racing; {
		select {
		case <-ended:
			racing = false
		default:
		}
		longer := drain(t, r.ListAudit(ctx, api.ListAuditInput{}))
		if len(longer) < len(audit) || !slices.Equal(longer[len(longer)-len(audit):], audit) {
			t.Error("a row appeared behind one that the audit had shown")
		}
		audit = longer
	}

	counts, notes := r.auditCounts(t), 0
	for i, id := range ids {
		p, err := r.ExportPatient(ctx, api.GetPatientInput{ID: id, Disclosure: api.Disclosure{Reveal: true}})
		if err != nil || p.Patient.ID != id || !slices.Equal(p.Patient.CNS, cnss[i:i+1]) || p.Notes[0].Text != "own" {
			t.Fatalf("%s is now %+v, %v", id, p.Patient, err)
		}
		notes += len(p.Notes)
		// A note belongs to the patient under whom it was audited.
		if n := int(unmerges.Load()); len(p.Notes) != counts["add_note "+string(id)] || counts["merge_patients "+string(id)] != n || counts["unmerge_patients "+string(id)] != n {
			t.Errorf("%s has %d notes after %d unmerges, but the audit has %v", id, len(p.Notes), n, counts)
		}
	}
	if notes != 2+clients*turns {
		t.Errorf("%d notes, want %d", notes, 2+clients*turns)
	}
}
