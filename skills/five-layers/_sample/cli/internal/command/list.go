package command

import (
	"context"
	"iter"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

func newList(env *console.Env) *cobra.Command {
	limit := console.Limit{N: console.DefaultLimit}
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the items",
		Example: "  sigilo list --all --json",
		Args:    cobra.NoArgs,
	}
	limit.Flags(cmd)
	return env.Read(cmd, func(ctx context.Context, _ []string) error {
		fetch := func(paging api.Paging) iter.Seq2[api.Item, error] {
			return env.Reader.ListItems(ctx, api.ListItemsInput{Paging: paging})
		}
		return console.List(env, limit, fetch, func(item api.Item) error { return env.Print(item, item.ID, item.Name) })
	}, api.ListItems.Operation)
}
