package registry_test

import (
	"context"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/ident"
	"example.com/sigilo.git/service/internal/platform/caller"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/database/dbtest"
	"example.com/sigilo.git/service/internal/registry"
	"example.com/sigilo.git/service/internal/registry/keyring"
	"example.com/sigilo.git/service/internal/registry/store"
)

const (
	cpf1, cpf1Typed = "52998224725", "529.982.247-25"
	cpf2            = "34771278202"
	cns1, cns1Typed = "700000000000005", "700 0000 0000 0005"
	cns2            = "775418858096676"
	cns3            = "100000000000007"
)

type person = api.RegisterPatientInput

// A clinic is a registry under test.
type clinic struct {
	*registry.Registry
	t        testing.TB
	ctx      context.Context
	db       *database.DB
	settings api.Settings
}

// open is what a new process or replica does.
func open(t testing.TB, settings api.Settings) *clinic {
	db := dbtest.Open(t, settings, store.Migrations())
	ctx := caller.With(t.Context(), caller.Caller{Name: "tester", Operation: "test"})
	return &clinic{registry.New(db, settings, slog.New(slog.DiscardHandler)), t, ctx, db, settings}
}

// each runs a test on an empty registry in each kind of database.
func each(t *testing.T, test func(*testing.T, *clinic)) {
	dbtest.Each(t, func(t *testing.T, settings api.Settings) {
		t.Setenv("SIGILO_KEY", keyring.Generate())
		test(t, open(t, settings))
	})
}

// must unwraps a result that the test cannot go on without.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

var longNumber = regexp.MustCompile(`\d{3}[. ]?\d{3}[. ]?\d{3}`)

// refused checks an error's code, that it holds the texts, and that it quotes
// no identifier.
func (c *clinic) refused(err error, code api.Code, texts ...any) {
	c.t.Helper()
	if api.CodeOf(err) != code || err == nil {
		c.t.Errorf("got %v (%q), want %q", err, api.CodeOf(err), code)
		return
	}
	if longNumber.MatchString(strings.NewReplacer(c.settings.Home, "", c.db.Describe(), "").Replace(err.Error())) {
		c.t.Errorf("quotes a number: %v", err)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), fmt.Sprint(text)) {
			c.t.Errorf("%q lacks %q", err, text)
		}
	}
}

func (c *clinic) register(p person) api.ID { return must(c.RegisterPatient(c.ctx, p)).ID }

func (c *clinic) note(id api.ID, text string) api.ID {
	return must(c.AddNote(c.ctx, api.AddNoteInput{PatientID: id, Text: text})).ID
}

func (c *clinic) merge(keep, duplicate api.ID) (api.Merged, error) {
	return c.MergePatients(c.ctx, api.MergePatientsInput{KeepID: keep, DuplicateID: duplicate})
}

func (c *clinic) unmerge(duplicate api.ID) (api.Ref, error) {
	return c.UnmergePatients(c.ctx, api.UnmergePatientsInput{DuplicateID: duplicate})
}

// PatientID is one look-up of a file's.
func (c *clinic) PatientID(ctx context.Context, kind api.Kind, canonical string) (api.ID, error) {
	return c.NewOwnerFinder().PatientID(ctx, kind, canonical)
}

func (c *clinic) reveal(id api.ID) api.Patient {
	return must(c.GetPatient(c.ctx, api.GetPatientInput{ID: id, Disclosure: api.Disclosure{Reveal: true}}))
}

// collect follows a list's cursors to its end. paging is that of the input.
func collect[In, T any](c *clinic, list func(context.Context, In) (api.Page[T], error), in *In, paging *api.Paging) (all []T) {
	for {
		page := must(list(c.ctx, *in))
		all = append(all, page.Items...)
		paging.Cursor = page.Next
		if page.Next == "" {
			return all
		}
	}
}

func (c *clinic) patients(in api.ListPatientsInput) []api.Patient {
	return collect(c, c.ListPatients, &in, &in.Paging)
}

func (c *clinic) notes(id api.ID) (texts []string) {
	in := api.ListNotesInput{PatientID: id, Paging: api.Paging{Limit: 2}}
	for _, note := range collect(c, c.ListNotes, &in, &in.Paging) {
		texts = append(texts, note.Text)
	}
	return texts
}

func (c *clinic) audit(id api.ID) []api.AuditEntry {
	in := api.ListAuditInput{PatientID: id}
	return collect(c, c.ListAudit, &in, &in.Paging)
}

func (c *clinic) equal(what string, got, want any) {
	c.t.Helper()
	if got, want := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); got != want {
		c.t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

// numbers returns n synthetic identifiers, always the same ones.
func numbers(kind api.Kind, n int) (all []string) {
	for in := (api.GenerateInput{Kind: kind, Seed: "registry"}); len(all) < n; {
		in.Limit = n - len(all)
		page := must(ident.Generate(in))
		all, in.Cursor = append(all, page.Items...), page.Next
	}
	return all
}
