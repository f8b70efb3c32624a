package lint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/internal/source"
)

// BaselineName is the name to suggest. A commit that changes only this file is not work.
const BaselineName = ".agentpack-baseline.json"

// version goes up with any change to the keys or to Fingerprint.
const version = 1

// Baseline is the content of a baseline file.
type Baseline struct {
	Version int        `json:"agentpack_baseline"`
	Entries []Accepted `json:"findings"`
}

// Accepted accepts Count findings with one fingerprint. File, Rule and Message are
// for the person who reviews the file.
type Accepted struct {
	File        string `json:"file"`
	Rule        string `json:"rule"`
	Message     string `json:"message"`
	Fingerprint string `json:"fingerprint"`
	Count       int    `json:"count"`
}

// NewBaseline accepts every finding but those of the guarded rules.
func NewBaseline(findings []Diagnostic, rules []*Rule) *Baseline {
	b := &Baseline{Version: version, Entries: []Accepted{}}
	guarded, index := GuardedNames(rules), map[string]int{}
	for _, d := range findings {
		if slices.Contains(guarded, d.Rule) {
			continue
		}
		fingerprint := Fingerprint(d)
		if _, ok := index[fingerprint]; !ok {
			index[fingerprint] = len(b.Entries)
			b.Entries = append(b.Entries, Accepted{
				File: d.File.Path, Rule: d.Rule, Message: secret.Redact(d.Message), Fingerprint: fingerprint,
			})
		}
		b.Entries[index[fingerprint]].Count++
	}
	// Not by line, so that moving text does not reorder the file.
	slices.SortFunc(b.Entries, func(a, b Accepted) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	return b
}

// Hide drops the accepted findings from a result. It returns their number, and
// the number of accepted findings that the result did not have.
func (b *Baseline) Hide(result *Result, rules []*Rule) (hidden, gone int) {
	guarded, allowance := GuardedNames(rules), map[string]int{}
	for _, entry := range b.Entries {
		allowance[entry.Fingerprint] += entry.Count
		gone += entry.Count
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(d Diagnostic) bool {
		fingerprint := Fingerprint(d)
		if allowance[fingerprint] <= 0 || slices.Contains(guarded, d.Rule) {
			return false
		}
		allowance[fingerprint]--
		hidden++
		return true
	})
	return hidden, gone - hidden
}

// ReadBaseline loads the baseline at an operating system path.
func ReadBaseline(name string) (*Baseline, error) {
	text, err := safefile.Read(locate(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no baseline %s; write one with `agentpack lint --write-baseline %[1]s`", name)
	}
	if err != nil {
		return nil, err
	}
	return parse(source.New(name, text))
}

func parse(file *source.File) (*Baseline, error) {
	b := new(Baseline)
	err := json.Unmarshal([]byte(file.Content()), b)
	syntax, broken := errors.AsType[*json.SyntaxError](err)
	value, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	lineAt := func(read int64) int { return file.LineNumber(file.Start() + int(read) - 1) }
	const remedy = "mend it, or record a new one with --write-baseline"
	switch {
	case b.Version > version:
		return nil, fmt.Errorf("%s is a baseline of version %d, and this agentpack reads version %d; update agentpack",
			file.Path, b.Version, version)
	case broken:
		return nil, fmt.Errorf("%s:%d: the baseline is not valid JSON: %w; %s", file.Path, lineAt(syntax.Offset), err, remedy)
	case b.Version < 1:
		return nil, fmt.Errorf("%s is not a baseline; give a file that --write-baseline wrote", file.Path)
	case mistyped:
		return nil, fmt.Errorf("%s:%d: the value of %s is of the wrong type; %s",
			file.Path, lineAt(value.Offset), value.Field, remedy)
	}
	return b, err
}

// Write saves the baseline at an operating system path. It replaces only an
// earlier baseline, though that may be broken, as after a merge conflict.
func (b *Baseline) Write(name string) error {
	data, err := json.MarshalIndent(b, "", "  ")
	if err != nil {
		return err
	}
	dir, base := locate(name)
	return safefile.Update(dir, base, func(old string) (string, error) {
		file := source.New(name, old)
		content := strings.TrimSpace(file.Content())
		if content != "" && (content[0] != '{' || !strings.Contains(content, `"agentpack_baseline"`)) {
			return "", fmt.Errorf("%s exists and is not a baseline, so it was left alone; choose another name, such as %s",
				name, BaselineName)
		}
		return old[:file.Start()] + file.WithNewlines(string(data)+"\n"), nil
	})
}

// locate splits a path that the user gave, which may lie outside the repository.
func locate(name string) (dir, base string) {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	return filepath.Dir(name), filepath.Base(name)
}
