package registry

import (
	"context"
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/registry/store"
)

func ref(p store.Patient) api.Ref { return api.Ref{ID: store.PatientIDs.Format(p.ID)} }

// UpdatePatient changes the fields that are given, and clears the empty ones.
func (r *Registry) UpdatePatient(ctx context.Context, in api.UpdatePatientInput) (api.Ref, error) {
	return writeExisting(ctx, r, in, noPatient("id"), func(tx writeTx) (api.Ref, error) {
		old, err := tx.lock("id", in.ID)
		if err != nil {
			return api.Ref{}, err
		}
		p, err := updated(tx.Tx, old, in)
		if err != nil {
			return api.Ref{}, err
		}
		return ref(p), tx.save(store.Change{Old: old, New: p})
	})
}

func updated(tx store.Tx, p store.Patient, in api.UpdatePatientInput) (_ store.Patient, err error) {
	if in.Name != nil {
		if p.Name, err = parseName(*in.Name); err != nil {
			return p, err
		}
	}
	if in.BirthDate != nil {
		if p.BirthDate, err = parseBirthDate(*in.BirthDate); err != nil {
			return p, err
		}
	}
	if in.CPF != nil {
		if p.CPF, err = parseOwn(tx, p, "cpf", api.KindCPF, *in.CPF); err != nil {
			return p, err
		}
	}
	add, err := parseOwn(tx, p, "add_cns", api.KindCNS, in.AddCNS)
	if err != nil {
		return p, err
	}
	remove, err := parseOwn(tx, p, "remove_cns", api.KindCNS, in.RemoveCNS)
	if err != nil {
		return p, err
	}
	if add != "" && add == remove {
		return p, api.Invalidf("remove_cns", "is the same as add_cns; give one of the two")
	}
	p = absorb(p, store.Patient{CNS: nonEmpty(add)})
	p.CNS = slices.DeleteFunc(slices.Clone(p.CNS), func(cns string) bool { return cns == remove })
	if len(p.Identifiers()) == 0 {
		return p, api.Errorf(api.CodeInvalid, "this would leave the patient with no cpf or cns; give another in the same call")
	}
	return p, nil
}

// parseOwn is parseIdentifier for a value that must be p's or nobody's.
func parseOwn(tx store.Tx, p store.Patient, field string, kind api.Kind, value string) (string, error) {
	identifier, err := parseIdentifier(field, kind, value)
	if identifier == "" {
		return "", err
	}
	owners, err := tx.Owners(identifier)
	if len(owners) > 0 && owners[0].ID != p.ID {
		return "", conflict(field, "belongs to %s; check it, or merge the two if they are one person", ref(owners[0]).ID)
	}
	return identifier, err
}

// ErasePatient deletes a patient's name, identifiers and notes, and those of the
// duplicates merged into them. What stays, the audit and the duplicates' ids, holds
// none of these.
func (r *Registry) ErasePatient(ctx context.Context, in api.Ref) (api.Ref, error) {
	erased, err := writeExisting(ctx, r, in, noPatient("id"), func(tx writeTx) (api.Ref, error) {
		p, err := tx.lock("id", in.ID)
		if err != nil {
			return api.Ref{}, err
		}
		if err := refuseMerged("id", in.ID, p); err != nil {
			return api.Ref{}, err
		}
		if err := tx.ForgetDuplicates(p.ID); err != nil {
			return api.Ref{}, err
		}
		if err := tx.RemoveNotes(p.ID); err != nil {
			return api.Ref{}, err
		}
		return ref(p), tx.save(store.Change{Old: p})
	})
	// Scrubbing cannot be part of the transaction. So a second call, which
	// finds no patient, finishes what a crash or a full disk left undone.
	if err == nil || api.CodeOf(err) == api.CodeNotFound && r.wasRegistered(ctx, in.ID) {
		if err := r.db.Scrub(ctx); err != nil {
			return api.Ref{}, api.Errorf(api.CodeUnavailable,
				"the patient is erased, but traces may stay in the file until you erase again, with room beside it and in TMPDIR: %w", err)
		}
	}
	return erased, err
}

func (r *Registry) wasRegistered(ctx context.Context, id api.ID) bool {
	history, _ := r.ListAudit(ctx, api.ListAuditInput{PatientID: id, Paging: api.Paging{Limit: 1}})
	return id != "" && len(history.Items) > 0
}
