//go:build interop

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/skills/e2e/harness"
	"example.com/sigilo.git/skills/e2e/postgres"
)

// behindPgBouncer returns the operator of a new PostgreSQL, whose clients share
// three of its connections, a transaction at a time.
func behindPgBouncer(t *testing.T) *harness.User {
	cluster, err := postgres.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cluster.Close() })
	server, err := pgconn.ParseConfig(cluster.URL)
	if err != nil {
		t.Fatal(err)
	}
	// Its socket goes beside the server's, in a folder that both may write to.
	dir := server.Host
	config := filepath.Join(dir, "pgbouncer.ini")
	err = os.WriteFile(config, fmt.Appendf(nil, `[databases]
postgres = host=%[1]s user=postgres
[pgbouncer]
unix_socket_dir = %[1]s
listen_port = 6432
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
`, dir), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	operator, args := onSQLite(t), []string{"-c", `PATH=$PATH:/usr/sbin exec pgbouncer "$@"`, "sh", "--quiet", config}
	if os.Geteuid() == 0 { // whom it refuses
		args = append(args, "--user", "nobody")
	}
	pooler := operator.Command("sh", args...)
	pooler.Stderr = t.Output()
	if err := pooler.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pooler.Wait() }) // the test's end has killed it
	harness.Eventually(t, "PgBouncer listens", func() bool { _, err := os.Stat(filepath.Join(dir, ".s.PGSQL.6432")); return err == nil })
	return operator.With("SIGILO_DATABASE_URL=" + cluster.URL + "&port=6432")
}

func TestInteropPgBouncerInTransactionMode(t *testing.T) {
	operator := behindPgBouncer(t)
	var group sync.WaitGroup
	for i := range 5 { // each finds the database empty, and would migrate it
		group.Go(func() {
			if r := operator.Run("", "sigilod", "token", "create", "--name", fmt.Sprint("first-", i), "--scopes", "read"); r.Code != 0 {
				t.Errorf("%+v", r)
			}
		})
	}
	group.Wait()

	replicas := []replica{startReplica(operator), startReplica(operator)}
	raceToErase(t, replicas)
	raceToUnmerge(t, replicas)

	cpfs := replicas[0].generate(t, api.KindCPF, 3000)[100:]
	importSheet(t, operator, patientSheet(cpfs))
	replicas[1].User("desk", api.ScopeRead).Must("sigilo", "patients", "list", "--cpf", cpfs[0])
	if found := drain(t, replicas[1].ListPatients(t.Context(), api.ListPatientsInput{Name: "Syntetica", Similar: true})); len(found) != len(cpfs) {
		t.Errorf("found %d of %d", len(found), len(cpfs))
	}
	operator.Must("sigilod", "key", "rotate", "--out", filepath.Join(t.TempDir(), "key"))
}
