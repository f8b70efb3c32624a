package checkpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/git"
)

// record is the text that describes a checkpoint: its note, and then a field on
// each line. It is not JSON, because a file's name need not be UTF-8.
func (c *Checkpoint) record() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\nHash: %s\nTree: %s\nTime: %d\nBranch: %s\nAutomatic: %t\nForeign: %t\n",
		c.Note, c.hash, c.tree, c.Time.Unix(), c.Branch, c.Automatic, c.foreign)
	for _, name := range c.LeftOut {
		fmt.Fprintf(&text, "Left-out: %q\n", name)
	}
	for _, name := range c.only {
		fmt.Fprintf(&text, "Only: %q\n", name)
	}
	for _, name := range slices.Sorted(maps.Keys(c.modes)) {
		fmt.Fprintf(&text, "Mode: %q %o\n", name, c.modes[name])
	}
	for _, name := range slices.Sorted(maps.Keys(c.wrote)) {
		fmt.Fprintf(&text, "Wrote: %q %s\n", name, c.wrote[name])
	}
	return text.String()
}

func parseRecord(text string) Checkpoint {
	note, fields, _ := strings.Cut(text, "\n")
	c := Checkpoint{Note: note, modes: map[string]fs.FileMode{}, wrote: map[string]string{}}
	for line := range strings.SplitSeq(fields, "\n") {
		field, value, _ := strings.Cut(line, ": ")
		quoted, _ := strconv.QuotedPrefix(value)
		name, _ := strconv.Unquote(quoted)
		afterName := strings.TrimSpace(value[len(quoted):])
		switch field {
		case "Hash":
			c.hash, c.ID = value, git.ShortID(value)
		case "Tree":
			c.tree = value
		case "Time":
			seconds, _ := strconv.ParseInt(value, 10, 64)
			c.Time = time.Unix(seconds, 0)
		case "Branch":
			c.Branch = value
		case "Automatic":
			c.Automatic = value == "true"
		case "Foreign":
			c.foreign = value == "true"
		case "Left-out":
			c.LeftOut = append(c.LeftOut, name)
		case "Only":
			c.only = append(c.only, name)
		case "Mode":
			mode, _ := strconv.ParseUint(afterName, 8, 32)
			c.modes[name] = fs.FileMode(mode)
		case "Wrote":
			c.wrote[name] = afterName
		}
	}
	return c
}

// readRecords returns the checkpoints in a store's folder, newest first. It needs no lock.
func readRecords(dir string) ([]Checkpoint, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []Checkpoint
	for _, entry := range entries {
		number, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		name := filepath.Join(dir, entry.Name())
		text, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue // just dropped
		} else if err != nil {
			return nil, err
		}
		c := parseRecord(string(text))
		if c.number = number; c.hash == "" || c.tree == "" {
			return nil, fmt.Errorf("%s no longer describes a checkpoint; delete it to use the others", name)
		}
		all = append(all, c)
	}
	slices.SortFunc(all, func(a, b Checkpoint) int { return b.number - a.number })
	return all, nil
}
