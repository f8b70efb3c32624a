package history

import (
	"cmp"
	"path"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// isNamedFor returns a test that spares reading thousands of cards: a card's file is named for its branch.
func isNamedFor(branch string) func(card string) bool {
	slug := BranchSlug(branch)
	return func(card string) bool { return strings.Contains(path.Base(card), slug) }
}

// BranchSlug is the part of a card's file name that stands for its branch.
func BranchSlug(branch string) string {
	const longest = 40
	// Other letters than these have several encodings, which macOS and Linux treat differently.
	words := strings.FieldsFunc(strings.ToLower(branch), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !unicode.Is(unicode.Unified_Ideograph, r)
	})
	slug := []rune(cmp.Or(strings.Join(words, "-"), "task"))
	return strings.TrimSuffix(string(slug[:min(len(slug), longest)]), "-")
}

// cardsHere lists the tasks folder. It reads the folder itself, which costs far less than the list of all files.
func cardsHere(p *project.Project) []string {
	names, _ := pack.ListFolder(p, p.TasksDir()) // a folder that cannot be read shows no card
	return keep(names, func(name string) bool { return IsCardName(path.Base(name)) })
}

// IsCardName reports whether a file of this name in the tasks folder is a card.
func IsCardName(name string) bool {
	return strings.EqualFold(path.Ext(name), ".md") && name[0] != '.' && !strings.EqualFold(name, "README.md")
}
