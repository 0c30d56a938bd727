package command

import (
	"example.com/sigilo.git/cli/internal/console"
	"example.com/sigilo.git/sdk"
	"example.com/sigilo.git/sdk/api"
)

var newAudit = console.ListCommand(api.ListAudit, (*sdk.Reader).ListAudit, console.Spec{
	Use:     "audit",
	Short:   "List who changed, revealed or read which patient, newest first",
	Example: "  sigilo audit --since 7d\n  sigilo audit --patient pat_bkqzmwhtrdnxvcfs --reads --all",
	Columns: "time,actor,operation,patient_id",
	Flags:   map[string]string{"patient_id": "patient"},
})
