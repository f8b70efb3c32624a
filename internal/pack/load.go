package pack

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// LoadCard reads the card at a project path. An absent file gives fs.ErrNotExist.
// Of a card with a merge conflict it returns this branch's version, marked Conflicted.
func LoadCard(p *project.Project, name string) (*Card, error) {
	doc, err := p.Markdown(name)
	if err != nil {
		return nil, err
	}
	return CardOf(p, doc)
}

// CardOf is LoadCard for text that is already parsed.
func CardOf(p *project.Project, doc *markdown.Document) (*Card, error) {
	if doc.Garbled() {
		return nil, fmt.Errorf("%s is not UTF-8 text, so it was left as it is; "+
			"save it as UTF-8, and run the command again", doc.Path)
	}
	if len(doc.LeftConflicts()) == 0 {
		return ReadCard(doc), nil
	}
	own, err := markdown.Parse(source.New(doc.Path, ownVersion(p, doc)))
	if err != nil {
		return nil, err
	}
	card := *ReadCard(own)
	card.Conflicted = true
	return &card, nil
}

// ownVersion returns a conflicted card as this branch had it. It asks git, because
// outside the markers the file has the other task's lines merged in. Only when
// git no longer knows, as after a commit of the markers, does it go by them.
func ownVersion(p *project.Project, doc *markdown.Document) string {
	// A stash and a rebase replay one's own work, which git then calls "theirs".
	revision, isTheirs := ":2", false
	if strings.Contains(doc.Text, "\n>>>>>>> Stashed changes") {
		revision, isTheirs = ":3", true
	}
	if p.Git == nil {
		return oneSide(doc, isTheirs)
	}
	if _, rebasing := p.Git.Rebasing(); !isTheirs && p.Git.Merging() {
		revision = "HEAD"
	} else if !isTheirs && rebasing {
		revision, isTheirs = "REBASE_HEAD", true
	}
	text, err := p.Git.Blob(revision + ":" + doc.Path)
	if err != nil || strings.Contains(text, "<<<<<<< ") {
		return oneSide(doc, isTheirs)
	}
	return doc.WithNewlines(strings.ReplaceAll(text, "\r\n", "\n"))
}

// oneSide drops the markers, the other side and the ancestor that diff3 shows.
// Of a conflict that lacks a marker, all the text is kept.
func oneSide(doc *markdown.Document, theirs bool) string {
	unwanted := "|=" // the markers that open text to drop
	if theirs {
		unwanted = "|<"
	}
	var cuts []source.Edit
	for _, conflict := range doc.LeftConflicts() {
		markers := conflict.Markers
		whole := len(markers) >= 3 && doc.Text[markers[len(markers)-1].Start] == '>'
		for i, marker := range markers {
			cut := source.Range{Start: marker.Start, End: doc.NextLineStart(marker.Start)}
			if whole && strings.IndexByte(unwanted, doc.Text[marker.Start]) >= 0 {
				cut.End = markers[i+1].Start
			}
			cuts = append(cuts, source.Edit{Range: cut})
		}
	}
	return source.Apply(doc.Text, cuts)
}
