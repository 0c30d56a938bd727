package catalog

import (
	"regexp"
	"slices"

	"example.com/sigilo.git/mcpserver/toolfold/internal/jsontree"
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

	root := jsontree.Parse(t.InputSchema)
	note(root.First("type").Text() != "object", `a schema that is not "type":"object"`)
	for _, p := range root.First("properties").Members() {
		note(!portableParameter.MatchString(p.Key) || len(p.Key) > maxParameterName, "a parameter name that is too long or outside A-Za-z0-9_.-")
	}
	dropUnusedDefs(root) // reported as waste
	eachSchema(root, func(o *jsontree.Value) {
		for _, keyword := range []string{"$ref", "anyOf", "oneOf", "allOf"} {
			note(o.First(keyword) != nil, keyword)
		}
		kind := o.First("type")
		note(kind.Type() == "array", "a list of types")
		note(kind.Text() == "array" && o.First("items") == nil, "an array without items")
	})
	return faults
}
