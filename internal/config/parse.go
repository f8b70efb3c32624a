package config

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-playground/validator/v10"
	"github.com/pelletier/go-toml/v2"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/source"
)

// Parse reads a config. Its errors give the line and the nearest valid name.
func Parse(file *source.File) (*Config, error) {
	if !utf8.ValidString(file.Text) {
		return nil, fmt.Errorf("%s is not UTF-8; save it as UTF-8", file.Path)
	}
	config := Default()
	config.origin = origin{file}
	err := toml.NewDecoder(strings.NewReader(file.Content())).DisallowUnknownFields().Decode(config)
	if err != nil {
		return nil, config.origin.explainDecoding(err)
	}
	for _, name := range []*string{&config.State.Path, &config.Decisions.Path} {
		*name = path.Clean(strings.ReplaceAll(*name, `\`, "/"))
	}
	if err := config.validate(); err != nil {
		return nil, err
	}
	return config, nil
}

// CheckRules refuses a [rules] key that is not one of the known names.
func (c *Config) CheckRules(known []string) error {
	for _, name := range slices.Sorted(maps.Keys(c.Rules)) {
		if !slices.Contains(known, name) {
			hint := display.DidYouMean(name, known)
			if hint == "" {
				hint = "`agentpack explain` lists the rules"
			}
			return c.origin.errorAt("rules."+name, "unknown rule %q; %s", name, hint)
		}
	}
	return nil
}

func (c *Config) validate() error {
	checker := validator.New()
	checker.RegisterTagNameFunc(func(field reflect.StructField) string { return field.Tag.Get("toml") })
	for tag, valid := range map[string]func(string) bool{
		"glob":     func(s string) bool { return s != "" && doublestar.ValidatePattern(s) },
		"inside":   func(s string) bool { return s != "." && filepath.IsLocal(s) },
		"duration": func(s string) bool { _, err := ParseDuration(s); return err == nil },
		"revision": func(s string) bool { return s[0] != '-' && !strings.ContainsAny(s, " \t\r\n\x00") },
	} {
		check := func(f validator.FieldLevel) bool { return valid(f.Field().String()) }
		if err := checker.RegisterValidation(tag, check); err != nil {
			return err
		}
	}
	err := checker.Struct(c)
	if faults, ok := errors.AsType[validator.ValidationErrors](err); ok {
		return c.origin.explainValue(faults[0])
	}
	if err == nil && c.State.Path == c.Decisions.Path {
		return c.origin.errorAt("decisions.path", "state.path and decisions.path name the same file")
	}
	return err
}
