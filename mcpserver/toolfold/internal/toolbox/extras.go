package toolbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/yosida95/uritemplate/v3"

	"example.com/sigilo.git/mcpserver/toolfold/internal/config"
	"example.com/sigilo.git/mcpserver/toolfold/internal/inventory"
	"example.com/sigilo.git/mcpserver/toolfold/internal/upstream"
)

// Resources keep their servers' URIs, so that a link in a result still works.
// Only where two servers list the same one does it become toolfold://SERVER/URI.
const scheme = "toolfold://"

// Qualify returns a URI that names both a server and one of its resources.
func Qualify(server, uri string) string { return scheme + url.QueryEscape(server) + "/" + uri }

// An Item is a prompt, a resource or a template, as its server listed it.
type Item struct {
	Server string
	Key    string // its name, URI or template there
	Listed string // the same, among those of all the servers
	Field  string // the one in Raw that holds the key
	Raw    json.RawMessage
}

// Prompts returns every server's prompts, each listed as server__prompt.
func Prompts(inv *inventory.Inventory) []Item {
	all := items(inv, "name", func(s inventory.Server) []json.RawMessage { return s.Prompts })
	for i, p := range all {
		all[i].Listed = config.Portable(p.Server) + "__" + p.Key
	}
	return all
}

// Resources returns every server's resources.
func Resources(inv *inventory.Inventory) []Item {
	return items(inv, "uri", func(s inventory.Server) []json.RawMessage { return s.Resources })
}

// Templates returns every server's resource templates.
func Templates(inv *inventory.Inventory) []Item {
	return items(inv, "uriTemplate", func(s inventory.Server) []json.RawMessage { return s.Templates })
}

func items(inv *inventory.Inventory, field string, of func(inventory.Server) []json.RawMessage) (all []Item) {
	times := map[string]int{}
	for _, s := range inv.Servers {
		for _, raw := range of(s) {
			var fields map[string]json.RawMessage
			var key string
			if json.Unmarshal(raw, &fields) == nil && json.Unmarshal(fields[field], &key) == nil {
				all = append(all, Item{s.Name, key, key, field, raw})
				times[key]++
			}
		}
	}
	for i, item := range all {
		if times[item.Key] > 1 {
			all[i].Listed = Qualify(item.Server, item.Key)
		}
	}
	return all
}

// Prompt gets a prompt by its listed name. Its errors are those of [Box.Call].
func (b *Box) Prompt(ctx context.Context, name string, arguments map[string]string, caller Caller) (json.RawMessage, error) {
	return b.fetch(ctx, caller, func(inv *inventory.Inventory) (string, upstream.Call, error) {
		all := Prompts(inv)
		at := slices.IndexFunc(all, func(p Item) bool { return p.Listed == name })
		if at < 0 {
			return "", upstream.Call{}, fmt.Errorf("no prompt is named %q; a name is server__prompt", name)
		}
		return all[at].Server, upstream.Call{Prompt: all[at].Key, Arguments: Encode(arguments)}, nil
	})
}

// Read reads a resource. Its errors are those of [Box.Call].
func (b *Box) Read(ctx context.Context, uri string, caller Caller) (json.RawMessage, error) {
	return b.fetch(ctx, caller, func(inv *inventory.Inventory) (string, upstream.Call, error) {
		if rest, ok := strings.CutPrefix(uri, scheme); ok {
			escaped, own, _ := strings.Cut(rest, "/")
			server, err := url.QueryUnescape(escaped)
			return server, upstream.Call{URI: own}, err
		}
		server, err := b.owner(inv, uri)
		return server, upstream.Call{URI: uri}, err
	})
}

// owner picks the one server that a URI can mean. Asking each in turn would
// start them all, and show one server's addresses to the others.
func (b *Box) owner(inv *inventory.Inventory, uri string) (string, error) {
	if server, ok := b.links.Load(uri); ok {
		return server.(string), nil
	}
	var listing, matching, readable []string
	for _, r := range Resources(inv) {
		if r.Key == uri {
			listing = append(listing, r.Server)
		}
	}
	for _, t := range Templates(inv) {
		if template, err := uritemplate.New(t.Key); err == nil && template.Regexp().MatchString(uri) {
			matching = append(matching, t.Server)
		}
	}
	for _, s := range inv.Servers {
		if s.Readable {
			readable = append(readable, s.Name)
		}
	}
	for _, servers := range [][]string{listing, matching, readable} {
		switch servers = slices.Compact(servers); {
		case len(servers) == 1:
			return servers[0], nil
		case len(servers) > 1:
			return "", fmt.Errorf("%s may belong to %s: name one, as in %s", uri, strings.Join(servers, " or "), Qualify(servers[0], uri))
		}
	}
	return "", fmt.Errorf("no server has the resource %s", uri)
}

// fetch makes the call that pick chooses, to the server that it names.
func (b *Box) fetch(ctx context.Context, caller Caller, pick func(*inventory.Inventory) (string, upstream.Call, error)) (json.RawMessage, error) {
	ctx, cancel := withTimeout(ctx, b.opts.Timeout)
	defer cancel()
	inv, err := b.Inventory(ctx, ListWait)
	if err != nil {
		return nil, err
	}
	name, call, err := pick(inv)
	if err != nil {
		return nil, err
	}
	for _, m := range inv.Missing {
		if m.Name == name {
			return nil, &UnreachableError{Server: name, Err: m.Err, unsent: true}
		}
	}
	at := slices.IndexFunc(inv.Servers, func(s inventory.Server) bool { return s.Name == name && s.Config.Transport != "" })
	if at < 0 || call.Prompt == "" && (call.URI == "" || !inv.Servers[at].Readable) {
		return nil, fmt.Errorf("no server named %q offers that here; toolfold resources lists what there is", name)
	}
	if call.Target, err = b.targetFor(ctx, inv.Servers[at].Config, caller); err != nil {
		return nil, err
	}
	raw, err := b.send(ctx, call, caller.Peer)
	if err == nil && (len(raw) == 0 || raw[0] != '{') {
		err = errors.New("its answer is not a JSON object")
	}
	return raw, failure(name, err)
}
