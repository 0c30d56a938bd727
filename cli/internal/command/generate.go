package command

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk/api"
)

func newGenerate(env *console.Env) *cobra.Command {
	var in api.GenerateInput
	cmd := &cobra.Command{
		Use:     "generate KIND",
		Short:   "Make synthetic valid numbers for tests",
		Long:    "Make synthetic valid numbers of a kind: cpf, cns, cnpj or pis.\nSome may have been issued to someone, so use them only as test data.",
		Example: "  sigilo generate cpf -n 3 --seed 7",
		Args:    cobra.ExactArgs(1),
	}
	for _, kind := range checkedKinds {
		cmd.ValidArgs = append(cmd.ValidArgs, string(kind))
	}
	cmd.Flags().IntVarP(&in.Limit, "limit", "n", 1, "make `N` numbers, none of them twice")
	cmd.Flags().StringVar(&in.Seed, "seed", "", "the same seed gives the same numbers")
	return env.Read(cmd, func(ctx context.Context, args []string) error {
		in.Kind = api.Kind(args[0])
		return generate(ctx, env, in)
	}, api.Generate.Operation)
}

func generate(ctx context.Context, env *console.Env, in api.GenerateInput) error {
	if in.Limit < 1 {
		return errors.New("-n must be 1 or more")
	}
	for value, err := range env.Reader.Generate(ctx, in) {
		if err != nil {
			return err
		}
		row := struct {
			Kind  api.Kind `json:"kind"`
			Value string   `json:"value"`
		}{in.Kind, value}
		if err := env.Print(row, value); err != nil {
			return err
		}
	}
	return nil
}
