package harness

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/sigilo.git/skills/e2e/postgres"
)

// Database returns the URL of an empty PostgreSQL schema that lasts as long as
// the test. With no PostgreSQL it skips the test, or fails it in CI.
func Database(t testing.TB) string {
	t.Helper()
	address := os.Getenv(postgres.EnvURL)
	if address == "" {
		if os.Getenv("CI") != "" {
			t.Fatalf("%s is not set; run the tests with make", postgres.EnvURL)
		}
		t.Skipf("no PostgreSQL: run the tests with make, or set %s", postgres.EnvURL)
	}
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	ctx := context.WithoutCancel(t.Context())
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		t.Fatal(err)
	}
	schema := "test_" + strings.ToLower(rand.Text())
	if _, err := conn.Exec(ctx, "CREATE SCHEMA "+schema); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		defer conn.Close(ctx)
		inspect(t, "the database", func() []byte { return dump(ctx, t, conn, schema) })
		if _, err := conn.Exec(ctx, "DROP SCHEMA "+schema+" CASCADE"); err != nil {
			t.Error(err)
		}
	})
	query := u.Query()
	query.Set("search_path", schema)
	u.RawQuery = query.Encode()
	return u.String()
}

// dump returns every value in a schema, one per line, with bytes as they are.
func dump(ctx context.Context, t testing.TB, conn *pgx.Conn, schema string) []byte {
	rows, _ := conn.Query(ctx, "SELECT tablename FROM pg_tables WHERE schemaname = $1", schema)
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		t.Fatal(err)
	}
	var out []byte
	for _, table := range tables {
		rows, _ := conn.Query(ctx, "SELECT * FROM "+pgx.Identifier{schema, table}.Sanitize())
		records, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) ([]any, error) { return row.Values() })
		if err != nil {
			t.Fatal(err)
		}
		for _, record := range records {
			for _, value := range record {
				if raw, ok := value.([]byte); ok {
					value = string(raw)
				}
				out = fmt.Appendln(out, value)
			}
		}
	}
	return out
}
