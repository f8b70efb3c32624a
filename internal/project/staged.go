package project

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/safefile"
)

type stagedInstructionsKey struct{}

// stagedText reads a file from the index. A lint reads every instruction file,
// and a monorepo has hundreds, so they all come through one process.
func (p *Project) stagedText(target string) (string, error) {
	tree, err := p.Tree()
	if err != nil {
		return "", err
	}
	file, ok := tree.File(target)
	if !ok {
		return "", fmt.Errorf("%s: %w", target, fs.ErrNotExist)
	}
	// Most files are staged just as they are saved, and the disk needs no process.
	if saved, err := safefile.Read(p.Root, target); err == nil && git.IsBlob(file.Object, []byte(saved)) {
		return saved, nil
	}
	var blobs map[string]git.Object
	if IsInstructionName(target) {
		blobs, err = MemoSaved(p, stagedInstructionsKey{}, func() (map[string]git.Object, error) {
			isOther := func(f git.ListedFile) bool { return !IsInstructionName(f.Path) }
			return p.readBlobs(slices.DeleteFunc(slices.Clone(tree.Files), isOther))
		})
	} else {
		blobs, err = p.readBlobs([]git.ListedFile{file})
	}
	if err == nil && blobs[target].Size > safefile.MaxSize {
		err = fmt.Errorf("%s: %w", target, safefile.ErrTooLarge)
	}
	return blobs[target].Content, err
}

func (p *Project) readBlobs(files []git.ListedFile) (map[string]git.Object, error) {
	objects, err := p.Git.OpenObjects(safefile.MaxSize)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	blobs := make(map[string]git.Object, len(files))
	for _, file := range files {
		if blobs[file.Path], err = objects.Read(file.Object); err != nil {
			return nil, err
		}
	}
	return blobs, nil
}
