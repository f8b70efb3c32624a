package toolchain

import (
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// maxExpansions bounds a generative name such as py3{11,12}-django{4,5}.
const maxExpansions = 4096

// Tox returns the factors that environment names may be made of: tox accepts
// any hyphenated combination of those that its config mentions. It is nil if
// there is no config in or above dir.
func Tox(p *project.Project, dir string) *Names {
	for _, at := range project.Upward(dir) {
		if names := remember(p, memoKey{"tox", at}, func() *Names { return toxAt(p, at) }); names != nil {
			return names
		}
	}
	return nil
}

func toxAt(p *project.Project, dir string) *Names {
	if file := Find(p, dir, "tox.ini"); file != "" {
		return toxINI(file, Text(p, file))
	}
	if file := Find(p, dir, "setup.cfg"); file != "" && strings.Contains(Text(p, file), "[tox:tox]") {
		return toxINI(file, Text(p, file))
	}
	file := Find(p, dir, "pyproject.toml")
	config := Load(p, file).Get("tool", "tox")
	if legacy := config.Get("legacy_tox_ini").Text(); legacy != "" {
		return toxINI(file, legacy)
	}
	if !config.Exists() {
		if file = Find(p, dir, "tox.toml"); file == "" {
			return nil
		}
		config = Load(p, file)
	}
	listed := config.Get("env_list")
	generatesNames := len(listed.Texts()) < len(listed.Items()) || config.Get("env_base").Exists()
	names := &Names{File: file, Open: !config.Exists() || generatesNames}
	addFactors(names, strings.Join(append(listed.Texts(), config.Get("env").Keys()...), " "))
	return names
}

func toxINI(file, text string) *Names {
	names := &Names{File: file, Open: text == ""}
	key := ""
	for line := range strings.Lines(text) {
		value := strings.TrimSpace(line)
		if section, ok := strings.CutPrefix(value, "[testenv:"); ok {
			addFactors(names, strings.TrimSuffix(section, "]"))
		}
		if before, after, ok := strings.Cut(value, "="); ok && !strings.ContainsAny(strings.TrimSpace(before), " :<>") {
			key, value = strings.TrimSpace(before), after
		}
		switch condition, _, isConditional := strings.Cut(value, ": "); {
		case strings.HasPrefix(value, "[") || strings.HasPrefix(value, "#"):
		case key == "envlist" || key == "env_list":
			names.Open = names.Open || strings.ContainsAny(value, "[:") // a substitution
			addFactors(names, value)
		case isConditional:
			addFactors(names, strings.ReplaceAll(condition, "!", ""))
		}
	}
	return names
}

func addFactors(names *Names, expression string) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t,-", r) }
	for _, environment := range expandBraces(expression) {
		for _, factor := range strings.FieldsFunc(environment, isSeparator) {
			if !names.Has(factor) {
				names.add(factor)
			}
		}
	}
}

// expandBraces multiplies out {a,b}. A range such as {10-13} becomes "*".
func expandBraces(text string) []string {
	done := []string{""}
	for {
		before, rest, found := strings.Cut(text, "{")
		choices, after, _ := strings.Cut(rest, "}")
		if strings.Trim(choices, "0123456789-, ") == "" && strings.Contains(choices, "-") {
			choices = "*"
		}
		var next []string
		for _, start := range done {
			for choice := range strings.SplitSeq(choices, ",") {
				if next = append(next, start+before+strings.TrimSpace(choice)); len(next) > maxExpansions {
					return []string{"*"}
				}
			}
		}
		if done, text = next, after; !found {
			return done
		}
	}
}
