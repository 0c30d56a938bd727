// Package items is the sample domain: its rules and its SQL. It knows nothing
// of HTTP. Before it runs, its callers' scopes have been checked, and their
// inputs against the declarations in sdk/api.
package items

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"unicode"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/journal"
)

// A Store has one method for each operation.
type Store struct{ db *database.DB }

// New returns the store of the items in db.
func New(db *database.DB) *Store { return &Store{db} }

// AddItem commits the item, its audit row and its idempotency key together.
func (s *Store) AddItem(ctx context.Context, in api.AddItemInput) (api.Ref, error) {
	if err := checkName(in.Name); err != nil {
		return api.Ref{}, err
	}
	return journal.WriteParallel(ctx, s.db, in, func(tx *journal.Tx) (api.Ref, error) {
		id := "item_" + strings.ToLower(rand.Text()[:16])
		tx.Audit(id)
		return api.Ref{ID: id}, insert(tx.Tx, api.Item{ID: id, Name: in.Name, Status: api.StatusOpen, DueAt: in.DueAt, Lines: in.Lines})
	})
}

// UpdateItem keeps what the input leaves out.
func (s *Store) UpdateItem(ctx context.Context, in api.UpdateItemInput) (api.Ref, error) {
	return journal.WriteParallel(ctx, s.db, in, func(tx *journal.Tx) (api.Ref, error) {
		item, err := find(tx.Tx, in.ID)
		if err != nil {
			return api.Ref{}, err
		}
		item.Status = cmp.Or(in.Status, item.Status)
		if in.DueAt.Set {
			item.DueAt = in.DueAt.Value
		}
		tx.Audit(item.ID)
		return api.Ref{ID: item.ID}, tx.Exec("UPDATE items SET status = $1, due_at = $2 WHERE id = $3", item.Status, item.DueAt, item.ID)
	})
}

// ListItems returns a page of items, in the order of their ids.
func (s *Store) ListItems(ctx context.Context, in api.ListItemsInput) (page api.Page[api.Item], err error) {
	size, err := database.PageSize(in.Paging)
	if err != nil {
		return page, err
	}
	err = s.db.Read(ctx, func(tx *database.Tx) error {
		items, err := load(tx, "WHERE id > $1 AND $2 IN ('', status) ORDER BY id LIMIT $3", in.Cursor, in.Status, size+1)
		page = database.Page(items, size, func(item api.Item) string { return item.ID })
		return err
	})
	return page, err
}

// checkName is a rule that a declaration cannot state.
func checkName(name string) error {
	if strings.TrimSpace(name) == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return api.Invalidf("name", "must be one line, and not blank")
	}
	return nil
}
