package registry

import (
	"cmp"
	"context"
	"sync"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/allowance"
	"example.com/sigilo.git/service/internal/platform/journal"
	"example.com/sigilo.git/service/internal/registry/store"
)

// refusedSubject is the subject of the audit row for a look-up past the allowance.
const refusedSubject = ""

// spendAllowance comes before every look-up by identifier that needs only the read scope.
// There are few enough CPFs to try them all.
func (r *Registry) spendAllowance(ctx context.Context, identifiers int) error {
	err := allowance.Spend(ctx, identifiers)
	if api.CodeOf(err) == api.CodeForbidden {
		return cmp.Or(journal.AuditReads(ctx, r.db, refusedSubject), err)
	}
	return err
}

// auditReads comes before a caller is shown the patients.
func (r *Registry) auditReads(ctx context.Context, patients ...int64) error {
	return journal.AuditReads(ctx, r.db, subjects(patients...)...)
}

// An OwnerFinder finds the owners of one file's identifiers. A write for each hit would
// take far longer than the masking, so it records them several at a time.
type OwnerFinder struct {
	r *Registry

	mu   sync.Mutex
	hits []int64 // not yet recorded
}

// NewOwnerFinder returns an OwnerFinder for one request.
func (r *Registry) NewOwnerFinder() *OwnerFinder { return &OwnerFinder{r: r} }

// PatientID returns the id of an identifier's owner, or "" if it has none. Call
// [OwnerFinder.Record] before the id is shown.
func (f *OwnerFinder) PatientID(ctx context.Context, kind api.Kind, canonical string) (api.ID, error) {
	if kind != api.KindCPF && kind != api.KindCNS {
		return "", nil // a PIS or a phone number can have a CPF's digits
	}
	if err := f.r.spendAllowance(ctx, 1); err != nil {
		return "", err
	}
	owners, err := read(ctx, f.r, func(tx store.Tx) ([]store.Patient, error) { return tx.Owners(canonical) })
	if len(owners) == 0 || err != nil {
		return "", err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.hits = append(f.hits, owners[0].ID)
	return ref(owners[0]).ID, nil
}

// Record writes the hits since the last call to the audit.
func (f *OwnerFinder) Record(ctx context.Context) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	err := f.r.auditReads(ctx, f.hits...)
	if err == nil {
		f.hits = f.hits[:0]
	}
	return err
}
