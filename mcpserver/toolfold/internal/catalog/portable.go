package catalog

import (
	"regexp"
	"slices"

	"github.com/tailscale/hujson"
)

const (
	maxClientName    = 63
	maxParameterName = 64
)

var (
	portableName      = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	portableParameter = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)
)

// Unportable lists what in t some clients or model APIs refuse or misread.
func (t Tool) Unportable() []string {
	var faults []string
	note := func(is bool, fault string) {
		if is && !slices.Contains(faults, fault) {
			faults = append(faults, fault)
		}
	}
	note(!portableName.MatchString(t.Name), "a name outside A-Za-z0-9_-")
	note(len(t.ClientName()) > maxClientName, "a name over 63 characters with its prefix")

	root := parse(t.InputSchema)
	note(text(member(root, "type")) != "object", `a schema that is not "type":"object"`)
	for _, p := range members(member(root, "properties")) {
		note(!portableParameter.MatchString(key(p)) || len(key(p)) > maxParameterName, "a parameter name that is too long or outside A-Za-z0-9_.-")
	}
	dropUnusedDefs(root) // reported as waste
	eachSchema(root, func(o *hujson.Object) {
		for _, keyword := range []string{"$ref", "anyOf", "oneOf", "allOf"} {
			note(member(o, keyword) != nil, keyword)
		}
		kind := member(o, "type")
		note(kind != nil && kind.Kind() == '[', "a list of types")
		note(text(kind) == "array" && member(o, "items") == nil, "an array without items")
	})
	return faults
}

// member is the value of an object's key, or nil.
func member(n node, name string) node {
	for _, m := range members(n) {
		if key(m) == name {
			return m.Value.Value
		}
	}
	return nil
}
