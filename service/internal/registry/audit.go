package registry

import (
	"cmp"
	"context"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/journal"
	"example.com/sigilo.git/service/internal/registry/store"
)

// ListAudit returns changes, reveals and, if asked, reads, newest first. A patient's
// include those of the duplicates merged into them, and outlast an erase.
func (r *Registry) ListAudit(ctx context.Context, in api.ListAuditInput) (page api.Page[api.AuditEntry], err error) {
	query := journal.Query{Since: in.Since, Reads: in.Reads, Paging: in.Paging}
	id := store.PatientIDs.Parse(in.PatientID)
	// Even with no id to ask about, this checks the key.
	duplicates, err := read(ctx, r, func(tx store.Tx) ([]int64, error) { return tx.Duplicates(id) })
	if err != nil {
		return page, err
	}
	if in.PatientID != "" {
		query.Subjects = subjects(append(duplicates, id)...)
	}
	entries, err := journal.List(ctx, r.db, query)
	if err == nil && len(entries.Items) == 0 && in.PatientID != "" {
		// An empty history would read as "nobody touched this patient".
		ever, err := journal.List(ctx, r.db, journal.Query{Subjects: query.Subjects, Paging: api.Paging{Limit: 1}})
		if err != nil || len(ever.Items) == 0 {
			return page, cmp.Or(err, noPatient("patient_id"))
		}
	}
	page = api.Page[api.AuditEntry]{Items: make([]api.AuditEntry, len(entries.Items)), Next: entries.Next}
	for i, e := range entries.Items {
		page.Items[i] = api.AuditEntry{Time: e.Time(), Actor: e.Actor, Operation: e.Operation, PatientID: api.ID(e.Subject), Refused: e.Subject == refusedSubject}
	}
	return page, err
}

// subjects returns patients' ids as the audit has them.
func subjects(patients ...int64) []string {
	ids := make([]string, len(patients))
	for i, id := range patients {
		ids[i] = string(store.PatientIDs.Format(id))
	}
	return ids
}
