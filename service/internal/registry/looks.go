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

// refusal is the subject of the audit row for a look-up past the allowance.
const refusal = ""

// spend comes before every look-up by identifier that needs only the read scope.
// There are few enough CPFs to try them all.
func (r *Registry) spend(ctx context.Context, identifiers int) error {
	err := allowance.Spend(ctx, identifiers)
	if api.CodeOf(err) == api.CodeForbidden {
		return cmp.Or(journal.AuditReads(ctx, r.db, refusal), err)
	}
	return err
}

// looked comes before a caller is shown the patients.
func (r *Registry) looked(ctx context.Context, patients ...int64) error {
	subjects := make([]string, len(patients))
	for i, id := range patients {
		subjects[i] = string(store.PatientIDs.Format(id))
	}
	return journal.AuditReads(ctx, r.db, subjects...)
}

// A LookUp finds the owners of one file's identifiers. A write for each hit would
// take far longer than the masking, so it records them several at a time.
type LookUp struct {
	r *Registry

	mu   sync.Mutex
	hits []int64 // not yet recorded
}

// NewLookUp returns a LookUp for one request.
func (r *Registry) NewLookUp() *LookUp { return &LookUp{r: r} }

// PatientID returns the id of an identifier's owner, or "" if it has none. Call
// [LookUp.Record] before the id is shown.
func (l *LookUp) PatientID(ctx context.Context, kind api.Kind, canonical string) (id api.ID, err error) {
	if kind != api.KindCPF && kind != api.KindCNS {
		return "", nil // a PIS or a phone number can have a CPF's digits
	}
	if err := l.r.spend(ctx, 1); err != nil {
		return "", err
	}
	err = l.r.read(ctx, func(tx store.Tx) error {
		owners, err := tx.Owners(canonical)
		if len(owners) > 0 {
			l.mu.Lock()
			defer l.mu.Unlock()
			id, l.hits = ref(owners[0]).ID, append(l.hits, owners[0].ID)
		}
		return err
	})
	return id, err
}

// Record writes the hits since the last call to the audit.
func (l *LookUp) Record(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.r.looked(ctx, l.hits...)
	if err == nil {
		l.hits = l.hits[:0]
	}
	return err
}
