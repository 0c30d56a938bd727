package console

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/sigilo.git/sdk/api"
)

// An input is a field of an operation, as a command's flag or argument.
type input struct {
	field    api.Field
	name     string // --flag or ARGUMENT
	position int    // among the arguments; -1 for a flag
	texts    []string
}

// ownFlags are ours. A field that has such a name gets --param-NAME.
var ownFlags = []string{"help", "json", "fields", "jq", "limit", "all"}

// bind gives a command a flag or an argument for each field of an operation.
func bind(cmd *cobra.Command, op *api.Operation, flags map[string]string) (inputs []*input) {
	arguments := strings.Fields(cmd.Use)[1:]
	unbound := len(arguments)
	for _, f := range op.Fields() {
		if isPaging(op, f) {
			continue
		}
		in := &input{field: f, name: strings.ToUpper(f.Name)}
		inputs = append(inputs, in)
		if in.position = slices.Index(arguments, in.name); in.position >= 0 {
			unbound--
			continue
		}
		name := cmp.Or(flags[f.Name], strings.ReplaceAll(f.Name, "_", "-"))
		if slices.Contains(ownFlags, name) {
			name = "param-" + name
		}
		in.addFlag(cmd, name)
	}
	if cmd.Args == nil && unbound > 0 {
		panic(fmt.Sprintf("console: %q has an argument that is no field of %s; correct it, or set Args", cmd.Use, op.Name))
	}
	if cmd.Args == nil {
		cmd.Args = cobra.ExactArgs(len(arguments))
		cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if i := slices.IndexFunc(inputs, func(in *input) bool { return in.position == len(args) }); i >= 0 {
				return inputs[i].item().Enum, cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
	}
	return inputs
}

// isPaging reports whether a field is one that [Limit] and the SDK set.
func isPaging(op *api.Operation, f api.Field) bool {
	_, paged := reflect.New(op.In).Interface().(api.Paged)
	return paged && slices.ContainsFunc(api.ShapeOf(reflect.TypeFor[api.Paging]()).Fields, func(p api.Field) bool { return p.Name == f.Name })
}

func (in *input) addFlag(cmd *cobra.Command, name string) {
	in.name = "--" + name
	flag := cmd.Flags().VarPF(in, name, "", in.usage())
	if in.field.Shape.Type == api.TypeBoolean {
		flag.NoOptDefVal, flag.DefValue = "true", "0" // help shows no default of 0
	}
	Choices(cmd, name, in.item().Enum...)
}

// Choices makes the shell complete a flag with the given values, and no others.
func Choices[T ~string](cmd *cobra.Command, flag string, values ...T) {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	// This fails only if there is no such flag.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// item returns the shape of one use of the flag.
func (in *input) item() *api.Shape {
	if shape := in.field.Shape; shape.Type == api.TypeList && shape.Elem.Scalar() {
		return shape.Elem
	}
	return in.field.Shape
}

func (in *input) usage() string {
	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(in.field.Required, "required")
	note(in.item().Enum != nil, strings.Join(in.item().Enum, ", "))
	note(in.item().Format == api.FormatTime, timeForms)
	note(in.field.Bounds() != "", in.field.Bounds())
	note(in.item() != in.field.Shape, "repeatable")

	usage := strings.ReplaceAll(in.field.Description, "`", "'") // pflag would take what they hold for the value's name
	if notes != nil {
		usage += " (" + strings.Join(notes, "; ") + ")"
	}
	return strings.TrimSpace(usage)
}

// Type, Set and String make an input a pflag.Value.

func (in *input) Type() string {
	if in.item().Format == api.FormatTime {
		return "TIME"
	}
	return cmp.Or(map[api.Type]string{api.TypeBoolean: "bool", api.TypeString: "TEXT", api.TypeInteger: "N", api.TypeNumber: "N", api.TypeEither: "VALUE"}[in.item().Type], "JSON")
}

func (in *input) Set(text string) error {
	if in.item() == in.field.Shape {
		in.texts = nil // the last one wins, so that a user can override an alias
	}
	in.texts = append(in.texts, text)
	return nil
}

func (in *input) String() string { return strings.Join(in.texts, "") }

// decode checks a command line as the service would check the request.
func decode(t reflect.Type, inputs []*input, args []string) (decoded any, err error) {
	values := map[string]json.RawMessage{}
	for _, in := range inputs {
		if in.position >= 0 {
			in.texts = args[in.position : in.position+1]
		}
		if in.texts != nil {
			if values[in.field.Name], err = in.json(); err != nil {
				return nil, byFlag(inputs, err)
			}
		}
	}
	decoded, err = api.DecodeAs(t, values)
	return decoded, byFlag(inputs, err)
}

// json takes what people type, where that leaves no doubt.
func (in *input) json() (json.RawMessage, error) {
	texts := slices.Clone(in.texts)
	for i, text := range texts {
		switch item := in.item(); {
		case text == "null" && item.Type != api.TypeString && !in.field.Nullable: // it would turn a filter off
			return nil, api.Invalidf(in.field.Name, "is null; give it a value, or leave it out")
		case item.Enum != nil:
			texts[i] = spellAsDeclared(text, item.Enum)
		case item.Format == api.FormatTime:
			t, ok := parseTime(text, time.Now())
			if !ok {
				return nil, api.Invalidf(in.field.Name, "must be %s", timeForms)
			}
			texts[i] = t.Format(time.RFC3339Nano)
		case item.Type == api.TypeBoolean:
			if value, err := strconv.ParseBool(text); err == nil {
				texts[i] = strconv.FormatBool(value)
			}
		}
	}
	return in.field.FromText(texts...)
}

// spellAsDeclared ignores the case of a list of values, and the spaces and
// quotes around them.
func spellAsDeclared(list string, values []string) string {
	words := strings.Split(list, ",")
	for i, word := range words {
		same := func(value string) bool { return strings.EqualFold(value, strings.Trim(word, " \t\r\n\"")) }
		if j := slices.IndexFunc(values, same); j >= 0 && !slices.Contains(values, word) {
			words[i] = values[j]
		}
	}
	return strings.Join(words, ",")
}

// byFlag names the flag or argument in an error, in place of its field.
func byFlag(inputs []*input, err error) error {
	e, ok := errors.AsType[*api.Error](err)
	if !ok {
		return err
	}
	for _, in := range inputs {
		if rest, ok := strings.CutPrefix(e.Field, in.field.Name); ok && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			if in.item().Scalar() {
				rest = "" // an item's number would not help
			}
			return fmt.Errorf("%s%s: %s", in.name, rest, e.Detail)
		}
	}
	return err
}
