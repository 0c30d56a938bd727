package registry

import (
	"context"
	"math"
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/memory"
	"example.com/sigilo.git/service/internal/registry/store"
)

// GetPatient returns a patient, or the one into whom the id was merged.
func (r *Registry) GetPatient(ctx context.Context, in api.GetPatientInput) (api.Patient, error) {
	page, err := r.show(ctx, view{Disclosure: in.Disclosure, size: 1, recorded: true}, func(tx store.Tx) ([]store.Patient, error) {
		p, err := findPatient(tx, "id", in.ID)
		return []store.Patient{p}, err
	})
	if err != nil {
		return api.Patient{}, err
	}
	return page.Items[0], nil
}

// ExportPatient returns a patient's record, notes and audit.
func (r *Registry) ExportPatient(ctx context.Context, in api.GetPatientInput) (out api.PatientExport, err error) {
	if err := r.reserveNotes(ctx, "id", in.ID, 0, math.MaxInt32); err != nil {
		return out, err
	}
	page, err := r.show(ctx, view{Disclosure: in.Disclosure, size: 1, recorded: true}, func(tx store.Tx) ([]store.Patient, error) {
		p, err := findPatient(tx, "id", in.ID)
		if err != nil {
			return nil, err
		}
		if err := tx.Lock(p); err != nil { // a reveal is a write, in which a merge could come between
			return nil, err
		}
		out.Notes, err = tx.Notes(p.ID, 0, math.MaxInt32)
		return []store.Patient{p}, err
	})
	if err != nil {
		return api.PatientExport{}, err
	}
	out.Patient = page.Items[0]
	out.Audit, err = r.wholeAudit(ctx, out.Patient.ID)
	return out, err
}

// wholeAudit reserves memory as it goes, since every read of a patient adds a row.
func (r *Registry) wholeAudit(ctx context.Context, id api.ID) (all []api.AuditEntry, err error) {
	const entryBytes = 400
	in := api.ListAuditInput{PatientID: id, Reads: true}
	for {
		page, err := r.ListAudit(ctx, in)
		if err != nil {
			return nil, err
		}
		if err := memory.Reserve(ctx, entryBytes*int64(len(page.Items))); err != nil {
			return nil, err
		}
		all, in.Cursor = append(all, page.Items...), page.Next
		if page.Next == "" {
			return all, nil
		}
	}
}

// ListPatients returns the patients who match, in the order of registration.
func (r *Registry) ListPatients(ctx context.Context, in api.ListPatientsInput) (page api.Page[api.Patient], err error) {
	search, err := parseSearch(in)
	if err != nil {
		return page, err
	}
	size, after, err := paging(in.Paging, store.PatientIDs)
	if err != nil {
		return page, err
	}
	if err := r.spendAllowance(ctx, len(search.Identifiers)); err != nil {
		return page, err
	}
	search.After, search.Limit = after, size+1
	return r.show(ctx, view{Disclosure: in.Disclosure, size: size, recorded: len(search.Identifiers) > 0},
		func(tx store.Tx) ([]store.Patient, error) { return tx.Search(search) })
}

// A view is how patients are shown.
type view struct {
	api.Disclosure
	size     int  // of the page
	recorded bool // as a read, if it reveals nothing
}

// show is the only way out for a patient's record: identifiers are either
// hidden, or audited in the transaction that read them.
func (r *Registry) show(ctx context.Context, v view, query func(store.Tx) ([]store.Patient, error)) (api.Page[api.Patient], error) {
	found, err := read(ctx, r, query)
	switch {
	case err != nil || len(found) == 0:
	case v.Reveal:
		found, err = write(ctx, r, nil, func(tx writeTx) ([]store.Patient, error) {
			found, err := query(tx.Tx)
			for _, p := range found[:min(v.size, len(found))] {
				tx.audit(p.ID)
			}
			return found, err
		})
	case v.recorded: // an id or an identifier finds only one
		err = r.auditReads(ctx, found[0].ID)
	}
	if err != nil {
		return api.Page[api.Patient]{}, err
	}

	patients := make([]api.Patient, len(found))
	for i, p := range found {
		if !v.Reveal {
			p.CNS = slices.Repeat([]string{"[CNS]"}, len(p.CNS))
			if p.CPF != "" {
				p.CPF = "[CPF]"
			}
		}
		patients[i] = api.Patient{ID: ref(p).ID, Name: p.Name, BirthDate: p.BirthDate, CPF: p.CPF, CNS: p.CNS}
	}
	return database.Page(patients, v.size, func(p api.Patient) string { return string(p.ID) }), nil
}
