package api

import (
	"net/http"
	"testing"
)

func TestTheShapeDecidesWhereFieldsTravel(t *testing.T) {
	defer func(before []*Operation) { declared = before }(declared)
	post, get := Operation{Method: http.MethodPost, Path: "/{name}"}, Operation{Method: http.MethodGet, Path: "/{name}"}
	for op, want := range map[*Operation]Place{
		call[sample, int](post).Operation:       InBody,
		call[sample, int](get).Operation:        InQuery,
		upload[sample, int](post).Operation:     InQuery,
		lines[sample, int, int](post).Operation: InQuery,
		filter[sample, int](post).Operation:     InQuery,
	} {
		if fields := op.Fields(); len(fields) != 4 || fields[0].Place != InPath || fields[1].Place != want {
			t.Errorf("%+v: got %+v, want the name in the path and the rest in the %s", op, fields, want)
		}
	}
}
