package items

import (
	"embed"
	"io/fs"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/platform/database"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Migrations returns the schema, which runs on SQLite and on PostgreSQL.
func Migrations() fs.FS {
	files, _ := fs.Sub(migrations, "migrations") // fails only on a malformed name
	return files
}

func insert(tx *database.Tx, item api.Item) error {
	err := tx.Exec("INSERT INTO items (id, name, status, due_at) VALUES ($1, $2, $3, $4)", item.ID, item.Name, item.Status, item.DueAt)
	if err != nil {
		return err
	}
	rows := make([][]any, len(item.Lines))
	for i, line := range item.Lines {
		rows[i] = []any{item.ID, i, line.SKU, line.Quantity, line.PriceCents}
	}
	return tx.Insert("item_lines", []string{"item_id", "position", "sku", "quantity", "price_cents"}, rows)
}

// find returns one item, or an error if there is none. In a write it locks the
// item, so that no other write changes it before this one ends.
func find(tx *database.Tx, id string) (api.Item, error) {
	items, err := load(tx, "WHERE id = $1"+tx.ForUpdate(), id)
	if err != nil {
		return api.Item{}, err
	}
	if len(items) == 0 {
		return api.Item{}, api.Errorf(api.CodeNotFound, "no such item; `sigilo list` shows the ids")
	}
	return items[0], nil
}

// load returns the items that a clause selects, with their lines.
func load(tx *database.Tx, clause string, args ...any) ([]api.Item, error) {
	items, err := database.Select(tx, func(i *api.Item) []any { return []any{&i.ID, &i.Name, &i.Status, &i.DueAt} },
		"SELECT id, name, status, due_at FROM items "+clause, args...)
	if err != nil {
		return nil, err
	}
	type row struct {
		item string
		api.Line
	}
	rows, err := database.Select(tx, func(r *row) []any { return []any{&r.item, &r.SKU, &r.Quantity, &r.PriceCents} },
		"SELECT item_id, sku, quantity, price_cents FROM item_lines WHERE item_id IN (SELECT id FROM items "+clause+") ORDER BY position", args...)
	lines := map[string][]api.Line{}
	for _, r := range rows {
		lines[r.item] = append(lines[r.item], r.Line)
	}
	for i := range items {
		items[i].Lines = lines[items[i].ID]
	}
	return items, err
}
