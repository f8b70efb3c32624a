package project

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/source"
)

type (
	resolveKey  string
	readKey     string
	markdownKey string
)

// Resolve follows symlinks to the real project path, which need not exist.
func (p *Project) Resolve(name string) (string, error) {
	return MemoSaved(p, resolveKey(name), func() (string, error) { return safefile.Resolve(p.Root, name) })
}

// Read returns a file's text, through symlinks: its Path is the target's. An
// absent file gives fs.ErrNotExist; see safefile for the other errors.
func (p *Project) Read(name string) (*source.File, error) {
	target, err := p.Resolve(name)
	if err != nil {
		return nil, err
	}
	return remember(p.cacheFor(target), readKey(target), func() (*source.File, error) {
		text, err := p.text(target)
		if err != nil {
			return nil, err
		}
		return source.New(target, text), nil
	})
}

// Markdown returns a file parsed, or the error of reading or parsing it.
func (p *Project) Markdown(name string) (*markdown.Document, error) {
	file, err := p.Read(name)
	if err != nil {
		return nil, err
	}
	return remember(p.cacheFor(file.Path), markdownKey(file.Path), func() (*markdown.Document, error) {
		return markdown.Parse(file)
	})
}

// IsBuffer reports whether an unsaved text stands in for the file at a real path.
func (p *Project) IsBuffer(target string) bool {
	_, ok := p.buffers[target]
	return ok
}

func (p *Project) cacheFor(target string) *cache {
	if p.IsBuffer(target) {
		return p.view
	}
	return p.saved
}

func (p *Project) text(target string) (string, error) {
	if text, ok := p.buffers[target]; ok {
		if len(text) > safefile.MaxSize {
			return "", fmt.Errorf("%s: %w", target, safefile.ErrTooLarge)
		}
		return text, nil
	}
	if p.staged {
		return p.stagedText(target)
	}
	text, err := safefile.Read(p.Root, target)
	keepsHandoff := p.Config != nil && p.Config.Handoff
	// A card or a log that passed for absent would be written anew, over the one in git.
	if errors.Is(err, fs.ErrNotExist) && keepsHandoff && (target == p.StatePath() || target == p.DecisionsPath()) {
		if tree, treeErr := p.Tree(); treeErr == nil {
			if file, _ := tree.File(target); file.Sparse {
				return "", fmt.Errorf("%s: %w", target, ErrSparse)
			}
		}
	}
	return text, err
}

// ErrSparse is why a file that git tracks is not on the disk.
var ErrSparse = errors.New("it is in the repository but outside this sparse checkout; " +
	"add its folder with `git sparse-checkout add`")

// IsAbsent reports whether err means that there is no file of ours to read:
// nothing there, a folder, or a symlink that dangles, loops or leaves the repository.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, safefile.ErrNotFile) ||
		errors.Is(err, safefile.ErrOutside) || errors.Is(err, safefile.ErrLinkLoop)
}

// IsLinkAsText reports whether git holds a symlink for this file and checked
// it out as the text of its target's name, as it does without core.symlinks.
func (p *Project) IsLinkAsText(file *source.File) bool {
	tree, _ := p.Tree() // empty on failure, which lint and init report
	listed, _ := tree.File(file.Path)
	return listed.Mode == git.ModeSymlink && !strings.Contains(file.Text, "\n")
}
