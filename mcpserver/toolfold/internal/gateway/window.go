package gateway

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/sigilo.git/mcpserver/toolfold/internal/toolbox"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

// A request is a tool call, or a request for a prompt or a resource: one during
// which the window may be asked for its roots, or its user for input.
type request interface {
	mcp.Request
	ClientCapabilities() *mcp.ClientCapabilities
}

// A job serves a request.
type job func(context.Context, toolbox.Caller) (mcp.Result, error)

// An asker puts a question to the window.
type asker func(context.Context, mcp.InputRequest) (mcp.InputResponse, error)

// runJob does a job with a way to question the window. Under the older
// revisions a question is a request of the gateway's own. Under the stateless
// one it is a result, and the answer comes when the client repeats its request.
func (g *gateway) runJob(ctx context.Context, req request, do job) (mcp.Result, error) {
	if revision, _ := req.GetParams().GetMeta()[mcp.MetaKeyProtocolVersion].(string); revision < "2026-07-28" {
		return do(ctx, callerOf(ctx, req, g.askDirectly(req.GetSession().(*mcp.ServerSession))))
	}
	state, answers := resumption(req)
	if state == "" {
		return g.await(ctx, req, g.begin(req, do))
	}
	parked, ok := g.parked.LoadAndDelete(state)
	if !ok {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the request that this answers is over; it may have run"}
	}
	e := parked.(*backgroundJob)
	e.answer <- answers[questionKey]
	return g.await(ctx, req, e)
}

func (g *gateway) askDirectly(session *mcp.ServerSession) asker {
	return func(ctx context.Context, question mcp.InputRequest) (mcp.InputResponse, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(g.stdin.ended, cancel)()
		if form, ok := question.(*mcp.ElicitParams); ok {
			return session.Elicit(ctx, form)
		}
		return session.ListRoots(ctx, nil) //nolint:staticcheck // See upstream.Root.
	}
}

// callerOf offers a server what the window has said that it can do.
//
//nolint:staticcheck // See upstream.Root.
func callerOf(ctx context.Context, req request, ask asker) (caller toolbox.Caller) {
	if token := req.GetParams().(mcp.RequestParams).GetProgressToken(); token != nil {
		caller.Progress = func(p upstream.Progress) {
			// If the client has gone, the call is cancelled too.
			_ = req.GetSession().(*mcp.ServerSession).NotifyProgress(ctx, &mcp.ProgressNotificationParams{
				ProgressToken: token, Progress: p.Progress, Total: p.Total, Message: p.Message,
			})
		}
	}
	can := req.ClientCapabilities()
	if can != nil && can.RootsV2 != nil {
		caller.Roots = func(ctx context.Context) ([]*upstream.Root, error) {
			answer, err := expect[*mcp.ListRootsResult](ask(ctx, &mcp.ListRootsParams{}))
			if err != nil {
				return nil, err
			}
			return answer.Roots, nil
		}
	}
	if can != nil && can.Elicitation != nil {
		caller.Elicit = func(ctx context.Context, params json.RawMessage) (json.RawMessage, error) {
			// Left as it was sent, the schema keeps the order of the form's fields.
			form := &mcp.ElicitParams{Mode: "form", RequestedSchema: new(json.RawMessage)}
			if err := json.Unmarshal(params, form); err != nil {
				return nil, err
			}
			answer, err := expect[*mcp.ElicitResult](ask(ctx, form))
			if err != nil {
				return nil, err
			}
			return json.Marshal(answer)
		}
	}
	return caller
}

func expect[T mcp.InputResponse](answer mcp.InputResponse, err error) (T, error) {
	typed, ok := answer.(T)
	if err == nil && !ok {
		err = errors.New("the client did not answer the question")
	}
	return typed, err
}

// A backgroundJob outlasts the request that began it.
type backgroundJob struct {
	cancel    context.CancelFunc
	questions chan question
	answer    chan<- mcp.InputResponse // for the question that the client was last sent

	done   chan struct{}
	result mcp.Result
	err    error
}

type question struct {
	mcp.InputRequest
	answer chan<- mcp.InputResponse
}

const (
	questionKey = "question"
	// forgetAfter is how long a finished job waits for the client to come back.
	forgetAfter = 10 * time.Minute
)

func (g *gateway) begin(req request, do job) *backgroundJob {
	ctx, cancel := context.WithCancel(g.life)
	e := &backgroundJob{cancel: cancel, questions: make(chan question), done: make(chan struct{})}
	ask := func(ctx context.Context, q mcp.InputRequest) (mcp.InputResponse, error) {
		answers := make(chan mcp.InputResponse, 1)
		select {
		case e.questions <- question{q, answers}:
		case <-ctx.Done():
		}
		select {
		case answer := <-answers:
			return answer, nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	go func() {
		defer close(e.done)
		defer cancel()
		e.result, e.err = do(ctx, callerOf(ctx, req, ask))
	}()
	return e
}

// await returns the job's result, or parks it and returns its next question.
func (g *gateway) await(ctx context.Context, req request, e *backgroundJob) (mcp.Result, error) {
	defer context.AfterFunc(ctx, e.cancel)()
	select {
	case <-e.done:
		return e.result, e.err
	case q := <-e.questions:
		state := rand.Text()
		e.answer = q.answer
		g.parked.Store(state, e)
		go func() {
			<-e.done
			time.AfterFunc(forgetAfter, func() { g.parked.Delete(state) })
		}()
		asked := mcp.InputRequestMap{questionKey: q.InputRequest}
		switch req.(type) {
		case *mcp.GetPromptRequest:
			return &mcp.GetPromptResult{InputRequests: asked, RequestState: state}, nil
		case *mcp.ReadResourceRequest:
			return &mcp.ReadResourceResult{InputRequests: asked, RequestState: state}, nil
		}
		return &mcp.CallToolResult{InputRequests: asked, RequestState: state}, nil
	}
}

// resumption returns what a repeated request carries; nothing for a new one.
func resumption(req request) (state string, answers mcp.InputResponseMap) {
	switch p := req.GetParams().(type) {
	case *mcp.CallToolParamsRaw:
		return p.RequestState, p.InputResponses
	case *mcp.GetPromptParams:
		return p.RequestState, p.InputResponses
	case *mcp.ReadResourceParams:
		return p.RequestState, p.InputResponses
	}
	return "", nil
}
