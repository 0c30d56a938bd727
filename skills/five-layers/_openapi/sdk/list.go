package sdk

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"regexp"
	"strconv"

	"example.com/sigilo.git/sdk/api"
)

const (
	maxPages = 100_000 // ends a list that the API would never end
	maxEmpty = 10      // numbered pages in a row that are empty, but name a next one
)

// Items yields the items of a list exactly as the API sent them, page after page,
// as far as the loop over it goes. If it ends without an error, it is whole.
func (r *Reader) Items(ctx context.Context, op *api.Operation, in any) iter.Seq2[json.RawMessage, error] {
	return func(yield func(json.RawMessage, error) bool) {
		err := fromSDK(api.Errorf(api.CodeInvalid, "%s is not a read of a list", op.Name))
		if op.Scope == api.ScopeRead && op.Pages != nil {
			w := walk{client: r.client, op: op, in: in, seen: map[[sha256.Size]byte]bool{}, last: page{total: -1}}
			err = w.run(ctx, func(item json.RawMessage) bool { return yield(item, nil) })
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// list is Items for a typed method.
func list[In, Item any](ctx context.Context, r *Reader, op api.Call[In, api.Page[Item]], in In, paging api.Paging) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		left := paging.Limit
		for data, err := range r.Items(ctx, op.Operation, in) {
			var item Item
			if err == nil {
				err = unmarshal(op.Operation, data, &item)
			}
			if left--; !yield(item, err) || err != nil || left == 0 {
				return
			}
		}
	}
}

// A walk goes through the pages of one list.
//
// A short page is no sign of the end, since an API may cap the size that it is
// asked for. Nor is a missing Link, which some compute from the size that was
// asked for. So numbered pages are read until one is empty and names no next one:
// an API that filters after it has paged leaves gaps.
type walk struct {
	*client
	op *api.Operation
	in any

	position json.RawMessage // the next page's number, offset or cursor
	link     *url.URL        // or its URL

	seen    map[[sha256.Size]byte]bool
	last    page // the last one that had new items
	count   int  // of the items so far
	longest int  // the most that one page had
	empty   int  // pages since the last item
}

func (w *walk) run(ctx context.Context, yield func(json.RawMessage) bool) error {
	how := w.op.Pages
	numbered, first := how.By == api.ByPage || how.By == api.ByOffset, 0
	if how.First != nil {
		first, w.position = *how.First, number(*how.First)
	}
	for n := range maxPages {
		reply, p, err := w.fetch(ctx)
		repeated := len(p.items) > 0 && w.seen[p.fingerprint()]
		refused := api.CodeOf(err) == api.CodeNotFound || api.CodeOf(err) == api.CodeInvalid
		switch {
		case how.By == api.ByPage && string(w.position) == "0" && (refused || err == nil && len(p.items) == 0),
			how.By == api.ByPage && first+n == 1 && repeated:
			w.position = number(n + 1) // pages may count from 1
			continue
		case w.count == 0 && err != nil:
			return err
		case numbered && (repeated || refused) && w.reachedEnd():
			return nil
		case repeated:
			return w.incomplete("the API sent the same page twice; if this operation has no pages, give it `paging: {by: link}` in operations.yaml")
		case err != nil:
			return fmt.Errorf("the list is incomplete after %d items: %w", w.count, err)
		}
		for _, item := range p.items {
			if !yield(item) {
				return nil
			}
		}
		w.count += len(p.items)
		w.empty++
		if len(p.items) > 0 {
			w.seen[p.fingerprint()], w.last, w.longest, w.empty = true, p, max(w.longest, len(p.items)), 0
		}

		switch {
		case p.partial:
			return w.incomplete("the API says that it left results out; ask for less, or try again")
		case p.more == "false", numbered && n > 0 && w.count == p.total:
			return w.checkTotal(p)
		case how.By == api.ByPage && (w.empty == 0 || w.empty < maxEmpty && p.leadsOn()):
			w.position = number(first + n + 1)
		case how.By == api.ByOffset && w.empty == 0:
			w.position = number(first + w.count)
		case numbered && p.more != "true": // some APIs name a next page for ever
			return w.checkTotal(p)
		case numbered:
			return w.incomplete("the API says that there is more, but sends none")
		case how.By == api.ByCursor && p.next != nil && !isURL(p.next):
			if string(w.position) == string(p.next) {
				return w.stuck(p)
			}
			w.position, w.link = p.next, nil
		case p.next != nil || p.link != "":
			if err := w.follow(reply, p); err != nil {
				return err
			}
		case p.more == "true":
			return w.incomplete("the API says that there is more, but not where; set this operation's paging in operations.yaml")
		case how.Unsure && n == 0 && p.total < 0 && len(p.items) > 0:
			fmt.Fprintln(w.opts.Log, "sdk: this may be only the first page, since the API does not say how to go on; set this operation's paging in operations.yaml")
			return nil
		default:
			return w.checkTotal(p)
		}
	}
	return w.incomplete(fmt.Sprintf("it did not end in %d pages; ask for less", maxPages))
}

func (w *walk) fetch(ctx context.Context) (reply Reply, p page, err error) {
	how, paging := w.op.Pages, map[string]json.RawMessage{}
	if how.Size != "" {
		paging[how.Size] = number(how.Ask)
	}
	if w.position != nil {
		paging[how.Param] = w.position
	}
	reply, err = w.exchange(ctx, w.op, notJSON{}, func(ctx context.Context) (*http.Request, error) {
		req, err := w.op.NewRequest(ctx, w.opts.URL, w.in, paging)
		if err == nil && w.link != nil {
			req.URL = w.link
		}
		return req, err
	})
	if err == nil {
		p, err = readPage(how, reply)
		err = w.explain(ctx, w.op, err)
	}
	return reply, p, err
}

// notJSON is the writer for a reply that has to be JSON.
type notJSON struct{}

func (notJSON) Write([]byte) (int, error) {
	return 0, fromSDK(api.Errorf(api.CodeUnknownOperation, "the reply is not JSON; check that SIGILO_URL names the API"))
}

// follow takes the next page's URL, unless the token would go elsewhere with it.
func (w *walk) follow(reply Reply, p page) error {
	var inBody string
	_ = json.Unmarshal(p.next, &inBody) // it may have none
	next, err := reply.url.Parse(cmp.Or(inBody, p.link))
	switch {
	case err != nil || !w.isOurs(next):
		return w.incomplete("the next page is at another host, which is not given the token; set SIGILO_URL to the address that the API has for itself")
	case next.String() == reply.url.String():
		return w.stuck(p)
	}
	w.link = next
	return nil
}

// stuck judges a page that names itself as the next. Some APIs end a list so,
// with a page that is empty.
func (w *walk) stuck(p page) error {
	if len(p.items) == 0 && p.more != "true" {
		return w.checkTotal(p)
	}
	return w.incomplete("the API names the same page as the next one")
}

// reachedEnd reports whether the pages so far are known to be all. Past the end,
// some APIs repeat a page or refuse; but so do those that ignore the number.
func (w *walk) reachedEnd() bool {
	last, how := w.last, w.op.Pages
	switch {
	case last.total >= 0:
		return w.count >= last.total && (last.link == "" || w.count > len(last.items))
	case last.leadsOn():
		return false
	}
	sentAll := how.Size != "" && len(last.items) > how.Ask && w.count == len(last.items)
	return how.Next != "" || len(last.items) < w.longest || sentAll
}

func (w *walk) checkTotal(p page) error {
	if total := cmp.Or(max(p.total, 0), w.last.total); w.count < total {
		return w.incomplete(fmt.Sprintf("the API counts %d, but sends no more; it may hide some from this caller, or the list has changed", total))
	}
	return nil
}

func (w *walk) incomplete(why string) error {
	return fromSDK(api.Errorf(api.CodeInternal, "the list may be incomplete after %d items: %s", w.count, why))
}

// isURL tells a whole or a relative URL from a cursor.
func isURL(value json.RawMessage) bool {
	return regexp.MustCompile(`^"(https?:|\\?/.*\?|\?)`).Match(value)
}

func number(n int) json.RawMessage { return json.RawMessage(strconv.Itoa(n)) }
