package registry

import (
	"context"
	"fmt"
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/registry/names"
	"example.com/sigilo.git/service/internal/registry/store"
)

// MergePatients moves a duplicate's identifiers and notes to the patient who
// is kept, and whose name stays.
func (r *Registry) MergePatients(ctx context.Context, in api.MergePatientsInput) (api.Merged, error) {
	if in.KeepID == in.DuplicateID {
		return api.Merged{}, api.Invalidf("duplicate_id", "is the same as keep_id; give the ids of two patients")
	}
	return writeExisting(ctx, r, in, noPatient("keep_id"), func(tx writeTx) (none api.Merged, err error) {
		keep, err := findPatient(tx.Tx, "keep_id", in.KeepID)
		if err != nil {
			return none, err
		}
		duplicate, err := findPatient(tx.Tx, "duplicate_id", in.DuplicateID)
		if err != nil {
			return none, err
		}
		if err := tx.Lock(keep, duplicate); err != nil {
			return none, err
		}
		out := api.Merged{ID: ref(keep).ID}
		switch err := refuseMerged("duplicate_id", in.DuplicateID, duplicate); {
		case duplicate.ID == keep.ID: // merged before
			return out, nil
		case err != nil:
			return none, err
		case contradict(keep.CPF, duplicate.CPF):
			return none, conflict("", "%s and %s have different CPFs; if they are one person, clear the wrong one first", out.ID, ref(duplicate).ID)
		case contradict(keep.BirthDate, duplicate.BirthDate):
			return none, conflict("", "%s and %s have different birth dates; if they are one person, correct the wrong one first", out.ID, ref(duplicate).ID)
		case !names.Alike(keep.Name, duplicate.Name): // the reply is kept, so it quotes neither
			out.Warning = fmt.Sprintf("the two names are not alike; if these are two people, undo this with unmerge_patients on %s", ref(duplicate).ID)
		}
		merged := absorb(keep, duplicate)
		if err := tx.Redirect(store.Merge{Into: keep.ID, Record: duplicate, GaveBirthDate: merged.BirthDate != keep.BirthDate}); err != nil {
			return none, err
		}
		return out, tx.save(store.Change{Old: duplicate}, store.Change{Old: keep, New: merged})
	})
}

func contradict(a, b string) bool { return a != "" && b != "" && a != b }

// UnmergePatients gives a duplicate back as it was when it was merged, with its
// notes. What was added since stays with the survivor.
func (r *Registry) UnmergePatients(ctx context.Context, in api.UnmergePatientsInput) (api.Ref, error) {
	const field = "duplicate_id"
	id := store.PatientIDs.Parse(in.DuplicateID)
	return writeExisting(ctx, r, in, noPatient(field), func(tx writeTx) (none api.Ref, err error) {
		survivor, err := tx.lock(field, in.DuplicateID)
		if err != nil {
			return none, err
		}
		if survivor.ID == id {
			return none, conflict(field, "is not merged into anyone; give the id that was merged away, which `sigilo audit --patient %s` shows", ref(survivor).ID)
		}
		m, err := tx.Merge(id)
		if err != nil {
			return none, err
		}
		if m.Record.ID == 0 {
			return none, conflict(field, "was merged into %s by an older release, which kept nothing to undo it with; remove its identifiers with update_patient, and register it again", ref(survivor).ID)
		}
		owners, err := tx.Owners(m.Record.Identifiers()...)
		if err != nil {
			return none, err
		}
		if i := slices.IndexFunc(owners, func(p store.Patient) bool { return p.ID != survivor.ID }); i >= 0 {
			return none, conflict(field, "had an identifier that now belongs to %s; remove it from that patient first", ref(owners[i]).ID)
		}
		rest, err := takeBack(tx.Tx, m, survivor)
		if err != nil {
			return none, err
		}
		if err := tx.Detach(id, survivor.ID); err != nil {
			return none, err
		}
		// The survivor is saved even if its record stays, since its notes and ids do not.
		tx.audit(id)
		tx.audit(survivor.ID)
		return ref(m.Record), tx.Save(store.Change{Old: survivor, New: rest}, store.Change{New: m.Record})
	})
}

// takeBack returns the survivor without what a merge gave it. If that came by way
// of later merges, it is also taken out of what is kept to undo those.
func takeBack(tx store.Tx, m store.Merge, survivor store.Patient) (store.Patient, error) {
	given := m.Record
	for {
		shared, err := tx.CreditBirthDate(m, given.BirthDate, survivor.ID)
		if err != nil {
			return survivor, err
		}
		if !m.GaveBirthDate || shared {
			given.BirthDate = ""
		}
		if m.Into == survivor.ID {
			break
		}
		if m, err = tx.Merge(m.Into); err != nil {
			return survivor, err
		}
		later := m
		later.Record = without(m.Record, given)
		if len(later.Record.Identifiers()) == 0 {
			return survivor, conflict("", "this would leave %s with no cpf or cns; unmerge that one first, and give it one of its own", ref(later.Record).ID)
		}
		if err := tx.SaveMerge(later); err != nil {
			return survivor, err
		}
		if m.Record.BirthDate != given.BirthDate {
			given.BirthDate = ""
		}
	}
	rest := without(survivor, given)
	if len(rest.Identifiers()) == 0 {
		return rest, conflict("", "this would leave %s with no cpf or cns; give it one of its own first", ref(survivor).ID)
	}
	return rest, nil
}

// without undoes absorb.
func without(p, other store.Patient) store.Patient {
	if p.BirthDate == other.BirthDate {
		p.BirthDate = ""
	}
	if p.CPF == other.CPF {
		p.CPF = ""
	}
	p.CNS = slices.DeleteFunc(slices.Clone(p.CNS), func(cns string) bool { return slices.Contains(other.CNS, cns) })
	return p
}
