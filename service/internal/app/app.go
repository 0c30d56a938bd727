// Package app wires sigilo's domain to the service's plumbing: its routes, the key
// commands, and the few operations that join two packages.
package app

import (
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/sdk/api"
	"example.com/sigilo.git/service/internal/masking"
	"example.com/sigilo.git/service/internal/platform/daemon"
	"example.com/sigilo.git/service/internal/platform/database"
	"example.com/sigilo.git/service/internal/platform/server"
	"example.com/sigilo.git/service/internal/registry"
	"example.com/sigilo.git/service/internal/registry/store"
)

// Program returns sigilod.
func Program() daemon.Program {
	return daemon.Program{Migrations: store.Migrations(), NewApp: newApp, Commands: []*cobra.Command{keyCommand()}}
}

func newApp(db *database.DB, settings api.Settings, log *slog.Logger) daemon.App {
	patients := registry.New(db, settings, log)
	return daemon.App{
		Routes:  func(s *server.Server) { routes(s, patients) },
		Prepare: patients.Prepare,
		Checks: func(ctx context.Context) []api.Check {
			detail, err := patients.CheckKey(ctx)
			return []api.Check{daemon.Check("key", detail, err)}
		},
	}
}

func routes(s *server.Server, patients *registry.Registry) {
	masker := masker{patients}

	server.Call(s, api.Validate, validate)
	server.Lines(s, api.ValidateLines, validateLines)
	server.Call(s, api.Generate, generate)
	server.Upload(s, api.Count, masking.Count)
	server.Lines(s, api.Scan, masking.Scan)
	server.Lines(s, api.ScanFiles, masking.ScanFiles)
	server.Filter(s, api.Mask, masker.mask)
	server.Lines(s, api.MaskNames, masker.maskNames)

	server.Call(s, api.ListPatients, patients.ListPatients)
	server.Call(s, api.GetPatient, patients.GetPatient)
	server.Call(s, api.ExportPatient, patients.ExportPatient)
	server.Lines(s, api.CheckImport, patients.CheckImport)
	server.Call(s, api.ListNotes, patients.ListNotes)
	server.Call(s, api.ListAudit, patients.ListAudit)

	server.Call(s, api.RegisterPatient, patients.RegisterPatient)
	server.Call(s, api.UpdatePatient, patients.UpdatePatient)
	server.Call(s, api.Merge, patients.MergePatients)
	server.Call(s, api.UnmergePatients, patients.UnmergePatients)
	server.Call(s, api.ErasePatient, patients.ErasePatient)
	server.Call(s, api.AddNote, patients.AddNote)
	server.Call(s, api.RemoveNote, patients.RemoveNote)
	server.Lines(s, api.ImportPatients, patients.ImportPatients)
}
