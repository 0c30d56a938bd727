package e2e

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
	"example.com/sigilo.git/skills/e2e/postgres"
)

func eachOperator(t *testing.T, test func(*testing.T, *harness.User)) {
	t.Parallel()
	for name, newOperator := range operators {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newOperator(t))
		})
	}
}

func TestKillDuringWritesLosesNothing(t *testing.T) {
	eachOperator(t, func(t *testing.T, operator *harness.User) {
		first := startReplica(operator)
		w := startWorkload(t, first)
		w.awaitMore(t)
		first.Signal(syscall.SIGKILL)
		w.stop()
		startReplica(operator).checkWhole(t, w.acknowledged())
	})
}

func TestKillDuringAnImportIsMendedByASecondRun(t *testing.T) {
	eachOperator(t, func(t *testing.T, operator *harness.User) {
		const rows = 3200 // three batches
		first := startReplica(operator)
		file := patientSheet(first.generate(t, api.KindCPF, rows))

		// The upload never ends, so the kill cannot come too late.
		endless, hold := io.Pipe()
		defer hold.Close()
		acknowledged := 0
		_, err := first.ImportPatients(t.Context(), io.MultiReader(strings.NewReader(file), endless), api.ImportOptions{}, func(p api.ImportProgress) error {
			acknowledged = p.Created
			first.Signal(syscall.SIGKILL)
			return hold.Close()
		})
		if api.CodeOf(err) != api.CodeUnavailable || acknowledged == 0 {
			t.Fatalf("after %d rows, the import ended with %v", acknowledged, err)
		}

		second := startReplica(operator)
		totals, err := second.ImportPatients(t.Context(), strings.NewReader(file), api.ImportOptions{}, nil)
		if err != nil || totals.Existing < acknowledged || totals.Created == 0 || totals.Created+totals.Existing != rows {
			t.Errorf("%d rows were acknowledged, and the second run gave %+v, %v", acknowledged, totals, err)
		}
		if n := second.checkWhole(t, nil); n != rows {
			t.Errorf("%d patients, want %d", n, rows)
		}
	})
}

func TestKillDuringARotationIsMendedByASecondRun(t *testing.T) {
	eachOperator(t, func(t *testing.T, operator *harness.User) {
		const rows = 3000
		stale := startReplica(operator)
		cpfs := stale.generate(t, api.KindCPF, workloadSize+rows)[workloadSize:]
		importSheet(t, operator, patientSheet(cpfs))
		masked := operator.Run(sentence, "sigilo", "mask", "--style", "pseudonym").Stdout

		key := filepath.Join(t.TempDir(), "key")
		rotation := operator.Command("sigilod", "key", "rotate", "--out", key)
		if err := rotation.Start(); err != nil {
			t.Fatal(err)
		}
		harness.Eventually(t, "the new key is written", func() bool { files, _ := filepath.Glob(key + "*"); return files != nil })
		_, _ = rotation.Process.Kill(), rotation.Wait()
		w := startWorkload(t, stale, api.CodeKeyRefused)
		operator.Must("sigilod", "key", "rotate", "--out", key)
		if _, err := stale.RegisterPatient(t.Context(), api.RegisterPatientInput{Name: "Ana", CPF: cpfs[0]}); api.CodeOf(err) != api.CodeKeyRefused {
			t.Errorf("with the old key: %v", err)
		}
		w.stop()

		text, _ := os.ReadFile(key)
		operator = operator.With("SIGILO_KEY=" + string(text))
		r := startReplica(operator)
		r.checkWhole(t, w.acknowledged())
		if totals, err := r.CheckImport(t.Context(), strings.NewReader(patientSheet(cpfs)), api.ImportOptions{}, nil); err != nil || totals.Existing != rows {
			t.Errorf("under the new key: %+v, %v", totals, err)
		}
		if got := operator.Run(sentence, "sigilo", "mask", "--style", "pseudonym").Stdout; got != masked {
			t.Errorf("the pseudonyms were %q, and are %q", masked, got)
		}
	})
}

func TestTheServiceOutlastsACrashOfPostgreSQL(t *testing.T) {
	t.Parallel()
	cluster, err := postgres.New()
	if errors.Is(err, postgres.ErrNotInstalled) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cluster.Close() })
	r := startReplica(onSQLite(t).With("SIGILO_DATABASE_URL=" + cluster.URL))
	w := startWorkload(t, r)
	w.awaitMore(t)
	if err := errors.Join(cluster.Crash(), cluster.Start()); err != nil {
		t.Fatal(err)
	}
	w.awaitMore(t)
	w.stop()
	// A write that was in flight as the workload stopped may still commit.
	r.Signal(syscall.SIGTERM)
	startReplica(r.Operator).checkWhole(t, w.acknowledged())
}

// A limit on the size of files stands in for a small disk, which only root
// could mount. Either way a write fails part-way through a transaction.
func TestAFullDiskDoesNoDamage(t *testing.T) {
	t.Parallel()
	operator := onSQLite(t)
	r := startReplica(operator)
	cpfs := r.generate(t, api.KindCPF, 1000)
	before, err := r.RegisterPatient(t.Context(), api.RegisterPatientInput{Name: "Ana Sintética", CPF: cpfs[0]})
	file := filepath.Join(t.TempDir(), "patients.csv")
	if err = errors.Join(err, os.WriteFile(file, []byte(patientSheet(cpfs[1:])), 0o600)); err != nil {
		t.Fatal(err)
	}

	input := `{"path":"` + file + `"}`
	full := operator.Run(input, "sh", "-c", "ulimit -f 256 && exec sigilo-mcp call import_patients -")
	if full.Code != 3 || !strings.Contains(full.Stderr, "disk is full") {
		t.Errorf("on a full disk: %+v", full)
	}
	if n := r.checkWhole(t, map[api.ID]string{before.ID: cpfs[0]}); n != 1 {
		t.Errorf("the failed import left %d patients", n)
	}
	operator.Must("sigilo-mcp", "call", "import_patients", input)
	if n := r.checkWhole(t, nil); n != len(cpfs) {
		t.Errorf("with room again: %d patients, want %d", n, len(cpfs))
	}
}

func TestABackupDuringWritesRestoresWhole(t *testing.T) {
	t.Parallel()
	operator, restored := onSQLite(t), onSQLite(t)
	if err := os.Mkdir(restored.Home, 0o700); err != nil {
		t.Fatal(err)
	}
	w := startWorkload(t, startReplica(operator))
	w.awaitMore(t)
	before := w.acknowledged()
	operator.Must("sigilod", "backup", filepath.Join(restored.Home, "sigilo.db"))
	w.awaitMore(t)
	w.stop()
	startReplica(restored).checkWhole(t, before)
}
