package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/internal/source"
)

// Draft is a decision in its author's own words, none of which is Markdown yet.
type Draft struct {
	Title      string
	Fields     map[pack.Field]string // the required ones
	Supersedes []string
	Amends     []string
}

// Appender adds entries to a project's log.
type Appender struct {
	Project *project.Project
	Now     time.Time
	// Language is used while the log has none of its own, and EmptyLog opens a new file.
	Language pack.Language
	EmptyLog string
	// OnTeamBranch gives the entry a file of its own, which no merge can conflict on.
	OnTeamBranch bool
	// Sealed holds the entries that were ever sealed, which Amends may also name. It may be nil.
	Sealed *pack.Catalog
}

// Added is an entry that was written, and the project path of its file.
type Added struct{ Name, File string }

// Append adds the draft to the log, and changes no byte that is there.
func (a Appender) Append(draft Draft) (Added, error) {
	for _, text := range draft.texts() {
		if refusal := secret.Refusal(text); refusal != "" {
			return Added{}, fmt.Errorf("nothing was written: the text %s; name where it is kept instead", refusal)
		}
	}
	if a.OnTeamBranch || pack.IsLogFolder(a.Project) {
		return a.addFile(draft)
	}
	p := a.Project
	target, err := p.Resolve(p.DecisionsPath())
	if err != nil {
		return Added{}, err
	}
	if _, err := p.Read(target); errors.Is(err, project.ErrSparse) {
		return Added{}, err
	}
	added := Added{File: p.DecisionsPath()}
	// Names are checked under the lock, against what other writers have added.
	err = safefile.Update(p.Root, target, func(old string) (text string, err error) {
		added.Name, text, err = a.extend(p.WithBuffers(map[string]string{target: cmp.Or(old, a.EmptyLog)}), draft)
		return text, err
	})
	return added, err
}

func (d Draft) texts() []string {
	texts := slices.Concat([]string{d.Title}, d.Supersedes, d.Amends)
	for _, field := range pack.RequiredDecisionFields() {
		texts = append(texts, d.Fields[field])
	}
	return texts
}

// extend returns the entry's name, and the log with the entry at its end.
func (a Appender) extend(view *project.Project, draft Draft) (name, text string, err error) {
	catalog, err := pack.LoadDecisions(view)
	if err != nil {
		return "", "", err
	}
	log, err := pack.LoadLog(view, view.DecisionsPath())
	if err != nil {
		return "", "", err
	}
	fields, err := a.fieldLines(catalog, draft)
	if err != nil {
		return "", "", err
	}
	entry := "## " + a.heading(catalog, draft.Title) + "\n\n" + fields
	text = log.Doc.Text + log.Doc.WithNewlines(blankLineAfter(log.Doc.Content())+entry)
	added, err := lastEntry(source.New(log.Doc.Path, text), len(log.Doc.Text))
	if err != nil {
		return "", "", err
	}
	return added.Name(), text, nil
}

// addFile writes the entry as an ADR, or as a team's decision.
func (a Appender) addFile(draft Draft) (Added, error) {
	p := a.Project
	catalog, err := pack.LoadDecisions(p)
	if err != nil {
		return Added{}, err
	}
	fields, err := a.fieldLines(catalog, draft)
	if err != nil {
		return Added{}, err
	}
	name, text := a.teamFile(catalog, draft.Title, fields)
	if pack.IsLogFolder(p) {
		name, text = a.adrFile(catalog, a.languageOf(catalog), draft.Title, fields)
	}
	if len(catalog.Entries) > 0 {
		text = catalog.Entries[len(catalog.Entries)-1].Doc.WithNewlines(text)
	}
	// A folder that is numbered by date may have this title today already.
	for n, stem := 2, strings.TrimSuffix(name, ".md"); ; n++ {
		if _, err := p.Read(name); err != nil {
			break
		}
		name = fmt.Sprintf("%s-%d.md", stem, n)
	}
	doc, err := markdown.Parse(source.New(name, text))
	if err != nil {
		return Added{}, err
	}
	return Added{pack.ReadEntryFile(doc).Entries[0].Name(), name}, safefile.Replace(p.Root, name, "", text)
}

// fieldLines returns the list under the entry's heading.
func (a Appender) fieldLines(catalog *pack.Catalog, draft Draft) (string, error) {
	language, lines := a.languageOf(catalog), ""
	for _, field := range pack.RequiredDecisionFields() {
		lines += fieldLine(language, field, draft.Fields[field])
	}
	for _, name := range draft.Supersedes {
		target, err := resolve(catalog, pack.Supersedes, name, nil)
		if err != nil {
			return "", err
		}
		if successors := catalog.Successors()[target]; len(successors) > 0 {
			return "", fmt.Errorf("nothing was written: %q is already superseded; supersede %q instead",
				target.Name(), catalog.UniqueName(successors[0]))
		}
		lines += fieldLine(language, pack.Supersedes, catalog.UniqueName(target))
	}
	for _, name := range draft.Amends {
		target, err := resolve(catalog, pack.Amends, name, a.Sealed)
		if err != nil {
			return "", err
		}
		lines += fieldLine(language, pack.Amends, catalog.UniqueName(target))
	}
	return lines, nil
}

func resolve(catalog *pack.Catalog, field pack.Field, name string, sealed *pack.Catalog) (*pack.Entry, error) {
	target, unclear := catalog.Resolve(pack.Link{Field: field, Name: name}, nil, sealed)
	if unclear != nil {
		return nil, fmt.Errorf("nothing was written: %s; %s", unclear.Message, unclear.Help)
	}
	return target, nil
}

// languageOf follows the labels of the newest entry that has ours.
func (a Appender) languageOf(catalog *pack.Catalog) pack.Language {
	for _, entry := range slices.Backward(catalog.Entries) {
		if choice, ok := entry.Fields.Get(pack.Choice); ok && choice.Exact {
			if strings.Contains(entry.Doc.Slice(choice.Label), pack.Choice.Label(pack.Chinese)) {
				return pack.Chinese
			}
			return pack.English
		}
	}
	return a.Language
}

// heading keeps every entry nameable: a title used earlier on the same day gets a
// number, and one that would be read as part of the date gets a dash before it.
func (a Appender) heading(catalog *pack.Catalog, title string) string {
	date := a.Now.Format(time.DateOnly)
	heading := date + " " + pack.Inert(title)
	read, _ := pack.FindTimestamp(source.New("", heading), source.Range{End: len(heading)})
	if read.Range.End > len(date) {
		heading = date + " — " + pack.Inert(title)
	}
	taken := map[string]bool{}
	for _, entry := range catalog.Entries {
		if entry.Date.Date == date {
			taken[markdown.Plain(entry.Doc.Slice(entry.Head))] = true
		}
	}
	numbered := heading
	for n := 2; taken[markdown.Plain(numbered)]; n++ {
		numbered = fmt.Sprintf("%s (%d)", heading, n)
	}
	return numbered
}

func fieldLine(language pack.Language, field pack.Field, value string) string {
	return "- " + field.Label(language) + language.Colon() + pack.Inert(value) + "\n"
}

func blankLineAfter(text string) string {
	if strings.TrimSpace(text) == "" && !strings.Contains(text, " ") {
		return ""
	}
	text = strings.ReplaceAll(text[max(len(text)-4, 0):], "\r", "")
	return strings.Repeat("\n", 2-min(len(text)-len(strings.TrimRight(text, "\n")), 2))
}

// lastEntry reads the new entry back. A fence or a comment left open above would swallow it.
func lastEntry(file *source.File, start int) (*pack.Entry, error) {
	if len(file.Text) > safefile.MaxSize {
		return nil, fmt.Errorf("nothing was written: %s would pass %d MiB; "+
			"move old entries, whole, to a DECISIONS-*.md beside it", file.Path, safefile.MaxSize>>20)
	}
	doc, err := markdown.Parse(file)
	if err != nil {
		return nil, err
	}
	if entries := pack.ReadLog(doc).Entries; len(entries) > 0 && entries[len(entries)-1].Range.Start >= start {
		return entries[len(entries)-1], nil
	}
	open := doc.Blocks[len(doc.Blocks)-1]
	return nil, fmt.Errorf("nothing was written: %s:%d opens a code fence or an HTML block that is never closed, "+
		"and would hide the entry; close it", file.Path, file.LineNumber(open.Range.Start))
}
