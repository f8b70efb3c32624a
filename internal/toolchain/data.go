package toolchain

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
)

// Data is a value in a JSON, TOML or YAML file. Manifests allow several shapes
// for one key, so every accessor takes any shape and gives nothing for a wrong one.
type Data struct{ value any }

// Load reads a file in the format that its extension names. The result is
// absent if the file is missing, empty or invalid.
func Load(p *project.Project, name string) Data {
	if name == "" {
		return Data{}
	}
	data, _ := load(p, name) // Unreadable gives the error
	return data
}

// loadAll reads the files in parallel, as a monorepo has hundreds.
func loadAll(p *project.Project, names []string) []Data {
	all := make([]Data, len(names))
	project.InParallel(len(names), func(i int) { all[i] = Load(p, names[i]) })
	return all
}

// isData reports whether a file's name says that it is JSON, TOML or YAML.
func isData(name string) bool { return shell.InList(".json .jsonc .toml .yml .yaml", path.Ext(name)) }

func load(p *project.Project, name string) (Data, error) {
	return project.MemoSaved(p, memoKey{"data", name}, func() (Data, error) {
		return decode(path.Ext(name), []byte(Text(p, name)))
	})
}

func decode(extension string, text []byte) (Data, error) {
	var table map[string]any
	var err error
	switch extension {
	case ".toml":
		err = toml.Unmarshal(text, &table)
	case ".yml", ".yaml":
		err = yaml.Unmarshal(text, &table)
	default:
		// Unmarshal bounds nesting and hujson does not, so only a syntax that
		// comments or trailing commas could explain gets a second reading.
		if err = json.Unmarshal(text, &table); err != nil && len(text) <= maxCommentedJSON {
			if text, err = hujson.Standardize(text); err == nil {
				err = json.Unmarshal(text, &table)
			}
		}
	}
	if err != nil || table == nil {
		return Data{}, cmp.Or(err, errors.New("it is empty"))
	}
	return Data{table}, nil
}

// maxCommentedJSON is far above any deno.jsonc.
const maxCommentedJSON = 128 << 10

// Exists reports whether there is a value.
func (d Data) Exists() bool { return d.value != nil }

// Get descends through nested tables.
func (d Data) Get(keys ...string) Data {
	for _, key := range keys {
		table, _ := d.value.(map[string]any)
		d = Data{table[key]}
	}
	return d
}

// Keys lists a table's keys, sorted.
func (d Data) Keys() []string {
	table, _ := d.value.(map[string]any)
	return slices.Sorted(maps.Keys(table))
}

// Text returns a string.
func (d Data) Text() string {
	text, _ := d.value.(string)
	return text
}

// isTrue reports whether the value is the boolean true.
func (d Data) isTrue() bool { return d.value == true }

// Items returns a list's items; any other value is a list of one.
func (d Data) Items() []Data {
	list, isList := d.value.([]any)
	if !isList && d.Exists() {
		return []Data{d}
	}
	items := make([]Data, len(list))
	for i, item := range list {
		items[i] = Data{item}
	}
	return items
}

// Texts returns the strings among Items.
func (d Data) Texts() []string {
	var texts []string
	for _, item := range d.Items() {
		if item.Text() != "" {
			texts = append(texts, item.Text())
		}
	}
	return texts
}

// Table returns the keys of one table of a file, such as package.json's scripts.
func Table(p *project.Project, file string, keys ...string) *Names {
	data := Load(p, file)
	return &Names{File: file, List: data.Get(keys...).Keys(), Open: !data.Exists()}
}
