package registry

import (
	"context"
	"io"
	"maps"
	"slices"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/memory"
	"example.com/sigilo.git/service/internal/registry/roster"
	"example.com/sigilo.git/service/internal/registry/store"
)

// CheckImport reports what ImportPatients would, and changes no patient.
//
// A sheet of guesses would tell whose each identifier is. So each one counts as a
// look-up, and only a caller who may reveal identifiers is told any patient's id.
func (r *Registry) CheckImport(ctx context.Context, src io.Reader, options api.ImportOptions, emit func(api.ImportProgress) error) (api.ImportTotals, error) {
	draft, err := store.NewDraft(ctx)
	if err != nil {
		return api.ImportTotals{}, err
	}
	defer draft.Close()
	p := preview{Registry: r, matcher: newMatcher(), draft: draft, lastID: -1 << 40}
	p.anonymous = !slices.Contains(caller.From(ctx).Scopes, api.ScopeReveal)
	return inBatches(ctx, roster.Rows(ctx, src, options.Columns), emit, func(people []store.Patient) ([]outcome, error) {
		return p.decide(ctx, people)
	})
}

// A preview is an import that saves each batch to a draft, once there is a next one.
type preview struct {
	*Registry
	*matcher
	draft   *store.Draft
	batches int
	lastID  int64 // of the patients whom it would create; these rise, and stay negative

	// What the latest batch would change.
	newOwners map[string]int64
	matched   map[int64]*store.Profile
}

func (p *preview) decide(ctx context.Context, people []store.Patient) ([]outcome, error) {
	if err := p.saveLatest(ctx); err != nil {
		return nil, err
	}
	if err := p.loadOwners(ctx, people); err != nil {
		return nil, err
	}
	p.batches, p.newOwners, p.matched = p.batches+1, map[string]int64{}, map[int64]*store.Profile{}
	outcomes := make([]outcome, len(people))
	for i, person := range people {
		unowned := slices.DeleteFunc(slices.Clone(person.Identifiers()), func(s string) bool { return p.owners[s] != nil })
		owner, created, err := p.match(person)
		outcomes[i] = outcome{created: created, conflict: err}
		if err != nil {
			continue
		}
		if created {
			p.lastID++
			owner.ID = p.lastID
		}
		for _, identifier := range unowned {
			p.newOwners[identifier] = owner.ID
		}
		p.matched[owner.ID] = owner
	}
	return outcomes, nil
}

func (p *preview) saveLatest(ctx context.Context) error {
	switch p.batches {
	case 0:
		return nil
	case 1:
		if err := memory.Reserve(ctx, store.DraftBytes); err != nil {
			return err
		}
	}
	return p.draft.Save(ctx, p.newOwners, p.matched)
}

// loadOwners has the matcher know the owners of the people's identifiers as they
// would be after the earlier batches, and nobody else.
func (p *preview) loadOwners(ctx context.Context, people []store.Patient) error {
	identifiers := identifiersOf(people)
	if err := p.spendAllowance(ctx, len(identifiers)); err != nil {
		return err
	}
	_, err := read(ctx, p.Registry, func(tx store.Tx) ([]store.Patient, error) { return p.load(tx, identifiers) })
	if err != nil {
		return err
	}
	profiles := map[int64]*store.Profile{}
	for _, stored := range p.owners {
		profiles[stored.ID] = stored
	}
	hits := slices.Sorted(maps.Keys(profiles))
	if err := p.auditReads(ctx, hits...); err != nil {
		return err
	}

	owners, drafted, err := p.draft.Load(ctx, identifiers, hits)
	for _, profile := range drafted {
		if profiles[profile.ID] == nil {
			profiles[profile.ID] = new(store.Profile)
		}
		*profiles[profile.ID] = profile
	}
	for identifier, id := range owners {
		p.owners[identifier] = profiles[id]
	}
	return err
}
