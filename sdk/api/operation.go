// Package api is the contract between the service and its clients: the
// operations, their types, the error codes and the settings.
//
// Each operation is declared once, in domain_operations.go. The service's route,
// the SDK's method, the command's flags, the MCP tool's schema and /openapi.json
// all derive from that declaration. An input is a struct, and [Field] lists the
// tags that it may have.
//
// The package holds no business rule and imports only the standard library.
package api

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// Scoped is an input whose values can call for scopes beyond its operation's.
type Scoped interface {
	Scopes() []Scope
}

// Headers of the protocol.
const (
	// HeaderRequestID names a request in the service's log.
	HeaderRequestID = "X-Request-Id"
	// HeaderIdempotencyKey makes a write safe to repeat: the service answers
	// a key that it has seen with the reply that it gave then.
	HeaderIdempotencyKey = "Idempotency-Key"

	// TrailerResult holds a stream's result, in JSON; a stream without one was
	// cut short. A reply that is sent after the upload has it as a header too.
	TrailerResult = "Stream-Result"
	// TrailerError holds the problem of a stream that failed after its reply began.
	TrailerError = "Stream-Error"
	// HeaderReceived and HeaderSent go with a stream's result. They count the
	// bytes of the two bodies, so that a client can tell if a proxy lost some.
	HeaderReceived = "Stream-Received"
	HeaderSent     = "Stream-Sent"
	// HeaderKeepAlive says that the client also sent Keep-Alive. Proxies remove
	// that one, so this gives away even a proxy that adds no header of its own.
	HeaderKeepAlive = "Stream-Keep-Alive"
)

// An Operation is one thing that the service does.
type Operation struct {
	Name    string // also the name of its MCP tool and of its audit rows
	Method  string
	Path    string // {name} stands for the input's field of that JSON name
	Summary string // also its MCP tool's description: every word costs tokens
	Scope   Scope  // ScopeRead gives it a CLI command, ScopeWrite an MCP tool

	Retry       bool // the SDK may send it again after a passing failure
	Idempotent  bool // a second call with the same input changes nothing more
	Destructive bool // it can overwrite or delete what is stored

	// The rest follows from the operation's shape.
	Uploads bool         // the request's body is the caller's raw bytes
	Streams bool         // the reply is a stream, and Out is its trailer
	In, Out reflect.Type // the input and the result
	Item    reflect.Type // the type of a stream's JSON lines; nil for raw bytes
}

// The four shapes of an operation. Their type parameters tie a route, an SDK
// method and a tool to the declaration.
type (
	// A Call answers an input with a result.
	Call[In, Out any] struct{ *Operation }
	// An Upload reads a body and answers with a result.
	Upload[In, Out any] struct{ *Operation }
	// A Lines operation answers a body, as it reads it, with JSON lines.
	Lines[In, Item, Out any] struct{ *Operation }
	// A Filter answers a body, as it reads it, with raw bytes.
	Filter[In, Out any] struct{ *Operation }
)

func call[In, Out any](op Operation) Call[In, Out] {
	return Call[In, Out]{declare[In, Out](op)}
}

func upload[In, Out any](op Operation) Upload[In, Out] {
	op.Uploads = true
	return Upload[In, Out]{declare[In, Out](op)}
}

func lines[In, Item, Out any](op Operation) Lines[In, Item, Out] {
	op.Uploads, op.Streams, op.Item = true, true, reflect.TypeFor[Item]()
	return Lines[In, Item, Out]{declare[In, Out](op)}
}

func filter[In, Out any](op Operation) Filter[In, Out] {
	op.Uploads, op.Streams = true, true
	return Filter[In, Out]{declare[In, Out](op)}
}

// nullIsOmitted has [Decode] take null as "not given", for a field that is not
// a [Nullable]. Models often write it so.
const nullIsOmitted = true

var declared []*Operation

func declare[In, Out any](op Operation) *Operation {
	op.In, op.Out = reflect.TypeFor[In](), reflect.TypeFor[Out]()
	op.mustBeCarried()
	declared = append(declared, &op)
	return &op
}

// mustBeCarried panics on an input that could not travel whole, so that
// every program and test fails as it starts, and no request ever does.
func (op *Operation) mustBeCarried() {
	if err := errors.Join(ShapeOf(op.In).CheckInput(), op.checkPlaces()); err != nil {
		panic(fmt.Sprintf("api: cannot declare %s: %v", op.Name, err))
	}
}

// Operations returns every operation, in the order of their declarations.
func Operations() []*Operation { return slices.Clone(declared) }

// Paging is part of the input of every list.
type Paging struct {
	// Limit is the most items to return. The service may return fewer and a
	// cursor; the SDK's iterators go on until Limit or, at zero, to the end.
	Limit int `json:"limit,omitempty" min:"0"`
	// Cursor is the Next of the page before. The SDK's iterators set it.
	Cursor string `json:"cursor,omitempty"`
}

// Paged is a pointer to an input that embeds [Paging].
type Paged interface {
	SetPaging(Paging)
}

// SetPaging implements [Paged].
func (p *Paging) SetPaging(to Paging) { *p = to }

// A Page is one reply of a list.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty"` // empty on the last page
}

// Health says what a client is talking to. Another team's API may say none of it.
type Health struct {
	Version string  `json:"version,omitempty"`
	Caller  string  `json:"caller,omitempty"`
	Scopes  []Scope `json:"scopes,omitempty"`
	// Checks are the service's parts, in the order in which they depend on
	// each other.
	Checks []Check `json:"checks,omitempty"`
}

// A Check is the state of one part of the service.
type Check struct {
	Name   string `json:"name"`
	Detail string `json:"detail,omitempty"`
	Error  *Error `json:"error,omitempty"` // nil if the part works
}

// enum lists a type's values, for its Enum method.
func enum[T ~string](values ...T) []string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = string(value)
	}
	return names
}
