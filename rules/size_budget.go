package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/lint"
)

// maxLostNames keeps a message to a few lines. `agentpack context` lists more.
const maxLostNames = 8

func sizeBudget() *lint.Rule {
	return &lint.Rule{
		Name:     "size-budget",
		Summary:  "The AGENTS.md files from the root to a folder pass the 32,768 bytes that Codex reads",
		Severity: lint.Error,
		Check:    checkSizeBudget,
	}
}

// checkSizeBudget reports each cut once, in the file where it falls. The files
// below that one are lost whole, and are only named.
func checkSizeBudget(pass *lint.Pass) {
	p := pass.Project
	firstCut := func(chain *agent.Context) string {
		isCut := func(f agent.File) bool { return f.Cut && p.IsInstruction(f.Name) }
		if i := slices.IndexFunc(chain.Files, isCut); i >= 0 {
			return chain.Files[i].Name
		}
		return ""
	}
	lostBelow := sync.OnceValue(func() map[string][]string {
		lost := map[string][]string{}
		for _, chain := range agent.Chains(p, func(string) bool { return true }) {
			if cut := firstCut(chain); cut != chain.Last().Name {
				lost[cut] = append(lost[cut], chain.Last().Name)
			}
		}
		return lost
	})
	for _, chain := range ownChains(pass) {
		file := chain.Last()
		if firstCut(chain) != file.Name {
			continue
		}
		details := chainSum(chain)
		if below := lostBelow()[file.Name]; len(below) > 0 {
			details = append(details, "not read at all: "+display.List(below, maxLostNames))
		}
		pass.Report(lint.Diagnostic{
			File:  file.Source,
			Range: agent.LineFrom(file.Source, file.Kept),
			Message: fmt.Sprintf("Codex stops reading here: the chain is %d bytes and its budget is %d%s",
				chain.Kept()+chain.Lost(), agent.Budget, lostSections(pass, file)),
			Help: fmt.Sprintf("take out at least %s, such as by moving detail into files that this one links to",
				display.Count(chain.Lost(), "byte")),
			Details: details,
		})
	}
}

// ownChains leaves out the files of templates and examples. They are read where they
// are copied to, or by the example's own agent, without this repository's files above them.
func ownChains(pass *lint.Pass) []*agent.Context {
	return slices.DeleteFunc(agent.Chains(pass.Project, pass.Selected), func(chain *agent.Context) bool {
		name, _ := pass.Project.InPack(chain.Last().Name)
		dir := strings.ToLower(path.Dir(name))
		words := strings.FieldsFunc(dir, func(r rune) bool { return !unicode.IsLetter(r) })
		isSample := slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains([]string{"template", "example", "sample"}, strings.TrimSuffix(word, "s"))
		})
		// examples/AGENTS.md tells how to work on the examples.
		// Nobody starts Codex in .cursor/, whose file is for that tool.
		return isSample && dir != "examples" || dir != "." && path.Base(dir)[0] == '.'
	})
}

func lostSections(pass *lint.Pass, file agent.File) string {
	const maxTitle = 60
	partly, wholly := file.LostSections(pass.Project, maxLostNames)
	var names []string
	if partly != "" {
		names = append(names, `the rest of "`+display.Shorten(partly, maxTitle)+`"`)
	}
	for _, title := range wholly {
		names = append(names, `"`+display.Shorten(title, maxTitle)+`"`)
	}
	if len(names) == 0 {
		return ""
	}
	return "; it loses " + strings.ReplaceAll(display.List(names, maxLostNames), "\n", " ")
}

// chainSum shows what a chain of several files is made of.
func chainSum(chain *agent.Context) []string {
	if len(chain.Files) == 1 {
		return nil
	}
	var sizes []string
	for _, file := range chain.Files {
		sizes = append(sizes, fmt.Sprintf("%s (%d)", file.Name, len(file.Source.Text)))
	}
	return []string{"the chain: " + display.List(sizes, maxLostNames)}
}
