// Package tools lists sigilo's MCP tools: one for each write operation. It
// holds no business rule, and a tool's name, description and schema all come
// from the operation's declaration.
package tools

import (
	"example.com/sigilo.git/mcpserver/internal/bind"
	"example.com/sigilo.git/sdk"
	"example.com/sigilo.git/sdk/api"
)

// All returns the tools.
func All() []bind.Tool {
	return []bind.Tool{
		bind.Method(api.RegisterPatient, (*sdk.Writer).RegisterPatient),
		bind.Method(api.UpdatePatient, (*sdk.Writer).UpdatePatient),
		bind.Method(api.Merge, (*sdk.Writer).Merge),
		bind.Method(api.UnmergePatients, (*sdk.Writer).UnmergePatients),
		bind.Method(api.ErasePatient, (*sdk.Writer).ErasePatient),
		bind.Method(api.AddNote, (*sdk.Writer).AddNote),
		bind.Method(api.RemoveNote, (*sdk.Writer).RemoveNote),
		bind.Func(api.ImportPatients.Operation, importPatients),
	}
}
