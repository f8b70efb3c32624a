package edit

import (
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
	// Sealed lists the entries that were ever sealed, which Amends may also name.
	Sealed func() ([]*pack.Entry, error)
}

// Append adds the draft after every byte that is there, and returns the entry's name.
func (a Appender) Append(draft Draft) (name string, err error) {
	for _, text := range slices.Concat([]string{draft.Title}, draft.Supersedes, draft.Amends, draft.values()) {
		if matches := secret.Find(text); len(matches) > 0 {
			return "", fmt.Errorf("nothing was written: the text holds a credential (%s); name where it is kept instead", matches[0].Kind)
		}
	}
	p := a.Project
	target, err := p.Resolve(p.DecisionsPath())
	if err != nil {
		return "", err
	}
	if _, err := p.Read(target); errors.Is(err, project.ErrSparse) {
		return "", err
	}
	// Names are checked under the lock, against what other writers have added.
	err = safefile.Update(p.Root, target, func(old string) (string, error) {
		if old == "" {
			old = a.EmptyLog
		}
		var text string
		name, text, err = a.extend(p.WithBuffers(map[string]string{target: old}), draft)
		return text, err
	})
	return name, err
}

func (d Draft) values() []string {
	var values []string
	for _, field := range pack.RequiredDecisionFields() {
		values = append(values, d.Fields[field])
	}
	return values
}

func (a Appender) extend(view *project.Project, draft Draft) (name, text string, err error) {
	catalog, err := pack.LoadDecisions(view)
	if err != nil {
		return "", "", err
	}
	log, err := pack.LoadLog(view, view.DecisionsPath())
	if err != nil {
		return "", "", err
	}
	language := a.languageOf(log)
	heading := a.heading(catalog, draft.Title)
	entry := "## " + heading + "\n\n"
	for _, field := range pack.RequiredDecisionFields() {
		entry += fieldLine(language, field, draft.Fields[field])
	}
	for _, field := range []pack.Field{pack.Supersedes, pack.Amends} {
		targets, err := a.targets(catalog, field, draft)
		if err != nil {
			return "", "", err
		}
		for _, target := range targets {
			entry += fieldLine(language, field, target.Name())
		}
	}
	text = log.Doc.Text + log.Doc.WithNewlines(blankLineAfter(log.Doc.Content())+entry)
	added, err := lastEntry(source.New(log.Doc.Path, text), len(log.Doc.Text))
	if err != nil {
		return "", "", err
	}
	return added.Name(), text, nil
}

// languageOf follows the labels of the newest entry that has ours.
func (a Appender) languageOf(log *pack.Log) pack.Language {
	for _, entry := range slices.Backward(log.Entries) {
		if choice, ok := entry.Fields.Get(pack.Choice); ok && choice.Exact {
			if strings.Contains(log.Doc.Slice(choice.Label), pack.Choice.Label(pack.Chinese)) {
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
	if read, _ := pack.FindTimestamp(source.New("", heading), source.Range{End: len(heading)}); read.Range.End > len(date) {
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

func (a Appender) targets(catalog *pack.Catalog, field pack.Field, draft Draft) ([]*pack.Entry, error) {
	names := draft.Supersedes
	if field == pack.Amends {
		names = draft.Amends
	}
	var targets []*pack.Entry
	for _, name := range names {
		target, err := pack.ResolveLink(catalog, pack.Link{Field: field, Name: name}, nil, a.Sealed)
		if unclear, ok := errors.AsType[*pack.UnclearName](err); ok {
			return nil, fmt.Errorf("nothing was written: %w; %s", err, unclear.Help)
		} else if err != nil {
			return nil, err
		}
		if successors := catalog.Successors()[target]; field == pack.Supersedes && len(successors) > 0 {
			return nil, fmt.Errorf("nothing was written: %q is already superseded; supersede %q instead", target.Name(), successors[0].Name())
		}
		targets = append(targets, target)
	}
	return targets, nil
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
		return nil, fmt.Errorf("nothing was written: %s would pass %d MiB; move old entries, whole, to a DECISIONS-*.md beside it", file.Path, safefile.MaxSize>>20)
	}
	doc, err := markdown.Parse(file)
	if err != nil {
		return nil, err
	}
	if entries := pack.ReadLog(doc).Entries; len(entries) > 0 && entries[len(entries)-1].Range.Start >= start {
		return entries[len(entries)-1], nil
	}
	open := doc.Blocks[len(doc.Blocks)-1]
	return nil, fmt.Errorf("nothing was written: %s:%d opens a code fence or an HTML block that is never closed, and would hide the entry; close it",
		file.Path, file.LineNumber(open.Range.Start))
}
