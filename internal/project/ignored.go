package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/source"
)

// Ignored reports which of the paths the ignore rules match, as a file or as a
// folder, whether or not they exist. Only the .gitignore files that a clone would
// have count, and core.ignoreCase does not, so the answer is the same on every machine.
// It starts no process of its own, so the editor may ask at each keystroke.
func (p *Project) Ignored(names ...string) (map[string]bool, error) {
	ignored := make(map[string]bool, len(names))
	if len(names) == 0 || p.Git == nil {
		return ignored, nil
	}
	tree, err := p.Tree()
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		// Rules ask this of each path that they are about to call missing.
		p.addInput(name)
		if target, err := p.follow(tree, name); err == nil {
			ignored[name] = p.isIgnored(tree, target)
		}
	}
	return ignored, nil
}

// ignoreProbe is a name that only a rule for all of a folder's content matches, such as "logs/*".
const ignoreProbe = "agentpack.probe"

func (p *Project) isIgnored(tree *Tree, name string) bool {
	// Git does not look into an ignored folder, so no rule takes back a part of it.
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if rule, found := p.lastIgnoreRule(tree, dir, true); found && !rule.negated {
			return true
		}
	}
	// An allow-list ignores "*" and takes back "*/" and "*.go": the name's own rule decides.
	if rule, found := p.lastIgnoreRule(tree, name, path.Ext(name) == ""); found {
		return !rule.negated
	}
	if rule, found := p.lastIgnoreRule(tree, name, true); found {
		return !rule.negated
	}
	rule, found := p.lastIgnoreRule(tree, path.Join(name, ignoreProbe), false)
	return found && !rule.negated
}

// lastIgnoreRule returns the rule that decides: the last that matches, in the nearest file that has one.
func (p *Project) lastIgnoreRule(tree *Tree, name string, isFolder bool) (ignoreRule, bool) {
	for _, dir := range Upward(path.Dir(name)) {
		for _, rule := range slices.Backward(p.ignoreRules(tree, dir)) {
			if rule.matches(strings.TrimPrefix(name, dir+"/"), isFolder) {
				return rule, true
			}
		}
	}
	return ignoreRule{}, false
}

// ignoreRule is a line of a .gitignore.
type ignoreRule struct {
	glob        string
	negated     bool // it starts with "!"
	onlyFolders bool // it ends in a slash
	anchored    bool // it has another slash, so it is read from its file's folder and not at any depth
}

func (r ignoreRule) matches(name string, isFolder bool) bool {
	if !r.anchored {
		name = path.Base(name)
	}
	return (isFolder || !r.onlyFolders) && doublestar.MatchUnvalidated(r.glob, name)
}

type ignoreRulesKey string

func (p *Project) ignoreRules(tree *Tree, dir string) []ignoreRule {
	name := path.Join(dir, ".gitignore")
	if listed, shared := tree.File(name); !shared || listed.Mode == git.ModeSymlink { // git follows no such link
		return nil
	}
	rules, _ := MemoSaved(p, ignoreRulesKey(dir), func() ([]ignoreRule, error) {
		file, err := p.Read(name)
		if err != nil {
			return nil, err // git too goes on without a file that it cannot read
		}
		return parseIgnoreRules(file.Text), nil
	})
	return rules
}

func parseIgnoreRules(text string) []ignoreRule {
	var rules []ignoreRule
	for line := range strings.Lines(source.Plain(text)) {
		line = strings.TrimRight(line, " \r\n")
		if line == "" || line[0] == '#' {
			continue
		}
		var rule ignoreRule
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.onlyFolders = strings.CutSuffix(line, "/")
		rule.anchored = strings.Contains(line, "/")
		// Git has no {a,b}, and its "a/**" is what lies in a, without a itself.
		rule.glob = strings.ReplaceAll(strings.TrimPrefix(line, "/"), "{", `\{`)
		if strings.HasSuffix(rule.glob, "/**") {
			rule.glob += "/*"
		}
		rules = append(rules, rule)
	}
	return rules
}
