package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-playground/validator/v10"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/source"
)

// origin rewords the libraries' errors, which speak of Go types and tags, in
// terms of the file that the user wrote.
type origin struct{ file *source.File }

// Locate returns the config file and the place in it of a dotted key such as
// "decisions.since". The file is nil for the default config.
func (c *Config) Locate(key string) (*source.File, source.Range) {
	if c.origin.file == nil {
		return nil, source.Range{}
	}
	return c.origin.file, c.origin.rangeOf(key)
}

type writtenKey struct {
	name string
	at   source.Range
}

func (o origin) keys() []writtenKey {
	var parser unstable.Parser
	parser.Reset([]byte(o.file.Content()))
	var keys []writtenKey
	var table []string
	for parser.NextExpression() {
		expression := parser.Expression()
		var parts []string
		var at source.Range
		if expression.Kind == unstable.KeyValue {
			parts = slices.Clone(table)
		}
		for it := expression.Key(); it.Next(); {
			parts = append(parts, string(it.Node().Data))
			at.Start = o.file.Start() + int(it.Node().Raw.Offset)
			at.End = at.Start + int(it.Node().Raw.Length)
		}
		if expression.Kind != unstable.KeyValue {
			table = parts
		}
		keys = append(keys, writtenKey{strings.Join(parts, "."), at})
	}
	return keys
}

// rangeOf finds key, or else the inline table that holds it.
func (o origin) rangeOf(key string) source.Range {
	var nearest source.Range
	for _, written := range o.keys() {
		if strings.EqualFold(written.name, key) {
			return written.at
		}
		if strings.HasPrefix(key, written.name+".") {
			nearest = written.at
		}
	}
	return nearest
}

func (o origin) errorAt(key, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", o.file.Path, o.file.LineNumber(o.rangeOf(key).Start), fmt.Sprintf(format, args...))
}

func (o origin) explainDecoding(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: %s", o.file.Path, line, explainUnknown(unknown.Errors[0].Key()))
	}
	fault, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %s", o.file.Path, strings.TrimPrefix(err.Error(), "toml: "))
	}
	line, _ := fault.Position()
	var untyped map[string]any
	if toml.Unmarshal([]byte(o.file.Content()), &untyped) == nil { // so a value has the wrong type
		for _, key := range slices.Backward(o.keys()) {
			if o.file.LineNumber(key.at.Start) <= line {
				wanted := describe(typeOf(strings.Split(key.name, ".")))
				return fmt.Errorf("%s:%d: %s must be %s", o.file.Path, line, key.name, wanted)
			}
		}
	}
	return fmt.Errorf("%s:%d: not valid TOML: %s", o.file.Path, line, strings.TrimPrefix(fault.Error(), "toml: "))
}

func explainUnknown(key []string) string {
	known := 0
	for known < len(key)-1 && typeOf(key[:known+1]) != nil {
		known++
	}
	name := key[known]
	message := fmt.Sprintf("unknown key %q; ", strings.Join(key[:known+1], "."))
	if known > 0 && typeOf([]string{name}) != nil {
		return message + "it belongs at the top, above the first [table]"
	}
	for _, table := range keysOf(typeOf(nil)) {
		if slices.Contains(keysOf(typeOf([]string{table})), name) {
			return message + "it belongs under [" + table + "]"
		}
	}
	return message + display.OneOf(name, keysOf(typeOf(key[:known])))
}

func (o origin) explainValue(fault validator.FieldError) error {
	key, index, _ := strings.Cut(strings.TrimPrefix(fault.Namespace(), "Config."), "[")
	if key == "rules" {
		key += "." + strings.TrimSuffix(index, "]")
	}
	value := fmt.Sprint(fault.Value())
	switch fault.Tag() {
	case "oneof":
		return o.errorAt(key, "%s cannot be %q; %s", key, value, display.OneOf(value, strings.Fields(fault.Param())))
	case "min":
		return o.errorAt(key, "%s must be %s or more", key, fault.Param())
	case "glob":
		return o.errorAt(key, "%s: %q is not a valid glob", key, value)
	case "inside":
		return o.errorAt(key, "%s must be a relative path to a file inside the repository", key)
	case "duration":
		_, err := ParseDuration(value)
		return o.errorAt(key, "%s: %v", key, err)
	case "revision":
		return o.errorAt(key, "%s must be a commit ID or a tag, not %q", key, value)
	}
	return o.errorAt(key, "%s must not hold an empty string", key)
}

// typeOf returns the Go type behind a key, or nil if there is no such key.
func typeOf(key []string) reflect.Type {
	t := reflect.TypeFor[Config]()
	for _, name := range key {
		if t.Kind() == reflect.Map {
			t = t.Elem()
		} else if i := slices.Index(keysOf(t), name); i >= 0 {
			t = t.Field(i).Type
		} else {
			return nil
		}
	}
	return t
}

func keysOf(t reflect.Type) []string {
	var keys []string
	if t != nil && t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if field.IsExported() {
				keys = append(keys, field.Tag.Get("toml"))
			}
		}
	}
	return keys
}

func describe(t reflect.Type) string {
	switch {
	case t == nil:
		return "a plain value"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Int:
		return "a whole number"
	case t.Kind() == reflect.String:
		return "a string in quotes"
	case t.Kind() == reflect.Slice:
		return `a list of strings, such as ["a", "b"]`
	}
	return "a table with the documented keys and types"
}
