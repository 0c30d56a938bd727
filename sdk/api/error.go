package api

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// A Code is the stable name of a kind of failure.
type Code string

// The error codes.
const (
	CodeInvalid          Code = "invalid"           // the request or a setting is wrong
	CodeUnreadable       Code = "unreadable"        // the input is damaged, or in a format that is not read
	CodeTooLarge         Code = "too_large"         // the input is past a stated limit
	CodeNotFound         Code = "not_found"         // no such record
	CodeConflict         Code = "conflict"          // the write contradicts what is stored
	CodeUnauthenticated  Code = "unauthenticated"   // no token, or one that is unknown or has ended
	CodeForbidden        Code = "forbidden"         // the caller lacks a scope, or has used its allowance
	CodeKeyRefused       Code = "key_refused"       // the service's key is missing or wrong
	CodeUnknownOperation Code = "unknown_operation" // the service has no such route
	CodeUnavailable      Code = "unavailable"       // a retry may help
	CodeInternal         Code = "internal"          // the service's log has the cause
)

// codes is the one table that the service, the CLI and the MCP server share.
var codes = map[Code]struct{ status, exit int }{
	CodeNotFound:         {http.StatusNotFound, 1},
	CodeConflict:         {http.StatusConflict, 1},
	CodeInvalid:          {http.StatusBadRequest, 2},
	CodeUnreadable:       {http.StatusUnprocessableEntity, 2},
	CodeTooLarge:         {http.StatusRequestEntityTooLarge, 2},
	CodeUnknownOperation: {http.StatusNotFound, 3},
	CodeUnavailable:      {http.StatusServiceUnavailable, 3},
	CodeInternal:         {http.StatusInternalServerError, 3},
	CodeUnauthenticated:  {http.StatusUnauthorized, 4},
	CodeForbidden:        {http.StatusForbidden, 4},
	CodeKeyRefused:       {http.StatusInternalServerError, 4},
}

// Status returns the HTTP status that carries the code.
func (c Code) Status() int { return codes[c.known()].status }

// ExitCode returns what a program exits with after such an error: 1 if the
// answer is no, 2 for bad usage or input, 3 if the service failed, and 4 if the
// caller or the key was refused.
func (c Code) ExitCode() int { return codes[c.known()].exit }

// known treats a newer service's code as CodeInternal.
func (c Code) known() Code {
	if _, ok := codes[c]; !ok {
		return CodeInternal
	}
	return c
}

// Error is the error of every layer. On the wire it is an RFC 9457 problem.
// Its text never quotes a value from the request, so it is safe to log and to
// show to a model.
type Error struct {
	Code      Code   `json:"code"`
	Detail    string `json:"detail"`               // what failed, and what to do next
	Field     string `json:"field,omitempty"`      // the input's field at fault
	Layer     string `json:"layer,omitempty"`      // who refused: service, sdk, cli or mcp
	RequestID string `json:"request_id,omitempty"` // finds the request in the service's log
	Err       error  `json:"-"`                    // the cause, which stays on this side of the wire

	// RetryAfter is how long the reply's Retry-After header asked to wait.
	RetryAfter time.Duration `json:"-"`
}

// Errorf returns an Error with a formatted detail. A %w verb sets its cause.
func Errorf(code Code, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Code: code, Detail: err.Error(), Err: errors.Unwrap(err)}
}

// Invalidf returns the Error for a wrong value in one field of the input.
func Invalidf(field, format string, args ...any) *Error {
	err := Errorf(CodeInvalid, format, args...)
	err.Field = field
	return err
}

func (e *Error) Error() string {
	text := e.Detail
	if e.Field != "" {
		text = e.Field + ": " + text
	}
	if e.Layer != "" {
		text = e.Layer + ": " + text
	}
	if e.RetryAfter > 0 {
		text += " (it asks to wait " + e.RetryAfter.Round(time.Second).String() + ")"
	}
	if e.Code == CodeInternal && e.RequestID != "" {
		text += " (request " + e.RequestID + ")"
	}
	return text
}

func (e *Error) Unwrap() error { return e.Err }

// CodeOf returns the code of the Error in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}
