package e2e

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/sigilo.git/sdk"
	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
)

// onSQLite and onPostgres return the operator of a new, empty registry.
func onSQLite(t testing.TB) *harness.User { return harness.Embedded(t).With(harness.ServiceEnv...) }

func onPostgres(t testing.TB) *harness.User {
	return onSQLite(t).With("SIGILO_DATABASE_URL=" + harness.Database(t))
}

var operators = map[string]func(testing.TB) *harness.User{"sqlite": onSQLite, "postgres": onPostgres}

// A replica is a listening service, and the clients of someone who may do anything on it.
type replica struct {
	*harness.Service
	*sdk.Reader
	*sdk.Writer
}

var replicasStarted atomic.Int64

func startReplica(operator *harness.User) replica {
	service := operator.Serve()
	name := fmt.Sprint("clerk-", replicasStarted.Add(1))
	reader, writer := service.User(name, append(api.ReaderScopes(), api.ScopeWrite)...).Clients()
	return replica{service, reader, writer}
}

// drain returns all of a list.
func drain[T any](t testing.TB, list iter.Seq2[T, error]) (items []T) {
	t.Helper()
	for item, err := range list {
		if err != nil {
			t.Fatal(err)
		}
		items = append(items, item)
	}
	return items
}

func (r replica) generate(t testing.TB, kind api.Kind, n int) []string {
	return drain(t, r.Generate(t.Context(), api.GenerateInput{Kind: kind, Seed: "workload", Paging: api.Paging{Limit: n}}))
}

// auditCounts returns how many audit rows there are for each "operation patient".
func (r replica) auditCounts(t testing.TB) map[string]int {
	counts := map[string]int{}
	for _, entry := range drain(t, r.ListAudit(t.Context(), api.ListAuditInput{})) {
		counts[entry.Operation+" "+string(entry.PatientID)]++
	}
	return counts
}

// patientSheet returns a file to import, with a row for each CPF.
func patientSheet(cpfs []string) string {
	var file strings.Builder
	file.WriteString("Nome;Data de nascimento;CPF\n")
	for i, cpf := range cpfs {
		fmt.Fprintf(&file, "%s Sintética %s;%d/03/%d;%s\n", madeUpName(i%997), madeUpName(i%7919), 1+i%28, 1930+i%90, cpf)
	}
	return file.String()
}

func madeUpName(n int) string { return fmt.Sprintf("M%ca%ci%c", 'a'+n%26, 'a'+n/26%26, 'a'+n/676) }

// A workload registers patients from several clients at once, and remembers
// which of those writes were acknowledged.
type workload struct {
	stop func()

	mu    sync.Mutex
	acked map[api.ID]string // each patient's CPF
}

const workloadSize = 20_000

// startWorkload has a client stop at an error with one of the codes.
func startWorkload(t *testing.T, r replica, stopAt ...api.Code) *workload {
	const clients = 4
	ctx, cancel := context.WithCancel(t.Context())
	var group sync.WaitGroup
	w := &workload{acked: map[api.ID]string{}, stop: func() { cancel(); group.Wait() }}
	t.Cleanup(w.stop)
	for cpfs := range slices.Chunk(r.generate(t, api.KindCPF, workloadSize), workloadSize/clients) {
		group.Go(func() {
			for _, cpf := range cpfs {
				out, err := r.RegisterPatient(ctx, api.RegisterPatientInput{Name: "Ana Sintética", CPF: cpf})
				switch {
				case err == nil:
					w.mu.Lock()
					w.acked[out.ID] = cpf
					w.mu.Unlock()
				case ctx.Err() != nil, slices.Contains(stopAt, api.CodeOf(err)):
					return
				case api.CodeOf(err) != api.CodeUnavailable:
					t.Errorf("a write failed, and not as one to retry: %v", err)
					return
				}
			}
		})
	}
	return w
}

func (w *workload) acknowledged() map[api.ID]string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return maps.Clone(w.acked)
}

// awaitMore returns once some more writes have been acknowledged.
func (w *workload) awaitMore(t *testing.T) {
	t.Helper()
	want := len(w.acknowledged()) + 15
	harness.Eventually(t, "writes succeed", func() bool { return len(w.acknowledged()) >= want })
}

// checkWhole checks that a registry holds these patients, and that each patient
// whom it holds is in the index of names and was audited once. It returns how
// many there are.
func (r replica) checkWhole(t *testing.T, want map[api.ID]string) int {
	t.Helper()
	audit := r.auditCounts(t)
	all := drain(t, r.ListPatients(t.Context(), api.ListPatientsInput{}))
	named := drain(t, r.ListPatients(t.Context(), api.ListPatientsInput{Name: "sintetica"}))
	if len(named) != len(all) || len(audit) != len(all) {
		t.Errorf("%d patients, but %d found by name and %d audited", len(all), len(named), len(audit))
	}
	for _, p := range all {
		if n := audit["register_patient "+string(p.ID)] + audit["import_patients "+string(p.ID)]; n != 1 {
			t.Errorf("%s has %d audit rows", p.ID, n)
		}
	}
	for id, cpf := range want {
		if found := drain(t, r.ListPatients(t.Context(), api.ListPatientsInput{CPF: cpf})); len(found) != 1 || found[0].ID != id {
			t.Errorf("%s was acknowledged, but its CPF finds %v", id, found)
		}
	}
	return len(all)
}
