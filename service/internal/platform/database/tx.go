package database

import (
	"context"
	"database/sql"
	"strconv"
	"strings"

	"example.com/sigilo.git/sdk/api"
)

// A Tx is one transaction, under the context that began it.
type Tx struct {
	ctx      context.Context
	engine   engine
	conn     *sql.Conn
	tx       *sql.Tx
	parallel bool // other writes may run beside this one
}

func transact(ctx context.Context, engine engine, pool *sql.DB, options *sql.TxOptions, fn func(*Tx) error) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return explain(ctx, engine, err)
	}
	defer conn.Close()
	tx, err := conn.BeginTx(ctx, options)
	if err != nil {
		return explain(ctx, engine, err)
	}
	defer tx.Rollback() //nolint:errcheck // after a commit or another error, it has nothing to add
	if err := fn(&Tx{ctx: ctx, engine: engine, conn: conn, tx: tx}); err != nil {
		return err
	}
	return explain(ctx, engine, tx.Commit())
}

// Exec runs a statement.
func (t *Tx) Exec(query string, args ...any) error {
	args, err := storeTimes(t.engine, args)
	if err == nil {
		_, err = t.tx.ExecContext(t.ctx, query, args...)
	}
	return explain(t.ctx, t.engine, err)
}

// Delete removes the rows in which a column equals one of any number of keys.
func (t *Tx) Delete(table, column string, keys []any) error {
	for condition, args := range t.engine.oneOf(keys) {
		if err := t.Exec("DELETE FROM "+table+" WHERE "+column+" "+condition, args...); err != nil {
			return err
		}
	}
	return nil
}

// Insert adds any number of rows to a table, in the database's fastest way.
func (t *Tx) Insert(table string, columns []string, rows [][]any) (err error) {
	switch len(rows) {
	case 0:
		return nil
	case 1:
		return t.Exec("INSERT "+intoClause(table, columns)+"("+Params(1, len(columns))+")", rows[0]...)
	}
	stored := make([][]any, len(rows))
	for i, row := range rows {
		if stored[i], err = storeTimes(t.engine, row); err != nil {
			return err
		}
	}
	return explain(t.ctx, t.engine, t.engine.insert(t, table, columns, stored))
}

func intoClause(table string, columns []string) string {
	return "INTO " + table + " (" + strings.Join(columns, ", ") + ") VALUES "
}

// Select runs a query and returns its rows. fields says where in a T each
// column goes.
func Select[T any](t *Tx, fields func(*T) []any, query string, args ...any) ([]T, error) {
	args, err := storeTimes(t.engine, args)
	if err != nil {
		return nil, err
	}
	rows, err := t.tx.QueryContext(t.ctx, query, args...)
	if err != nil {
		return nil, explain(t.ctx, t.engine, err)
	}
	defer rows.Close()
	items := []T{}
	for rows.Next() {
		var item T
		if err := rows.Scan(loadTimes(fields(&item))...); err != nil {
			if t.ctx.Err() != nil {
				return nil, interrupted(t.ctx)
			}
			// Scan's own error quotes the value.
			return nil, api.Errorf(api.CodeInternal, "a row does not fit a %T: %s", item, query)
		}
		items = append(items, item)
	}
	return items, explain(t.ctx, t.engine, rows.Err())
}

// SelectIn is [Select] for the rows in which a column equals one of any number
// of keys. The query has no parameters, and ends with that column's name;
// the clauses, if any, go after the condition.
func SelectIn[T any](t *Tx, fields func(*T) []any, query string, keys []any, clauses ...string) (items []T, err error) {
	for condition, args := range t.engine.oneOf(keys) {
		some, err := Select(t, fields, query+" "+condition+" "+strings.Join(clauses, " "), args...)
		if err != nil {
			return nil, err
		}
		items = append(items, some...)
	}
	return items, nil
}

// Value returns the one column of a query's first row, or the zero T if there
// is no row.
func Value[T any](t *Tx, query string, args ...any) (value T, err error) {
	values, err := Select(t, Column[T], query, args...)
	if len(values) > 0 {
		value = values[0]
	}
	return value, err
}

// Column is the fields of a [Select] with one column.
func Column[T any](value *T) []any { return []any{value} }

// Params returns n parameters, numbered from first: "$2,$3,$4".
func Params(first, n int) string {
	var list []byte
	for i := range n {
		list = strconv.AppendInt(append(list, ",$"...), int64(first+i), 10)
	}
	return strings.TrimPrefix(string(list), ",")
}
