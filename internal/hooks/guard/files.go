package guard

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/project"
)

// absolute is where a path leads from dir, or "" if that depends on a dir that is not known.
func absolute(dir, name string) string {
	switch name = NativePath(name, os.PathSeparator); {
	case filepath.IsAbs(name):
		return filepath.Clean(name)
	case dir == "":
		return ""
	}
	return filepath.Join(dir, name)
}

// NativePath turns Git Bash's /c/repo into C:/repo on Windows, which the separator shows.
func NativePath(name string, separator byte) string {
	rest, fromRoot := strings.CutPrefix(strings.TrimPrefix(name, "/cygdrive"), "/")
	drive, rest, _ := strings.Cut(rest, "/")
	if separator != '\\' || !fromRoot || len(drive) != 1 {
		return name
	}
	return strings.ToUpper(drive) + ":/" + rest
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// nameIn is a file's project path as the disk spells it, or "" if it lies outside.
func nameIn(p *project.Project, file string) string {
	name, err := p.Rel(file)
	if err != nil || !ignoresCase(p) {
		return name
	}
	spelled := "."
	for part := range strings.SplitSeq(name, "/") {
		entries, _ := os.ReadDir(p.Abs(spelled)) // what does not exist yet keeps its spelling
		isThisPart := func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), part) }
		if at := slices.IndexFunc(entries, isThisPart); at >= 0 {
			part = entries[at].Name()
		}
		spelled = path.Join(spelled, part)
	}
	return spelled
}

type ignoresCaseKey struct{}

// ignoresCase asks the disk, since macOS and Windows can have either kind.
func ignoresCase(p *project.Project) bool {
	ignores, _ := project.Memo(p, ignoresCaseKey{}, func() (bool, error) {
		return slices.ContainsFunc([]string{".git", p.ConfigPath(), p.StatePath()}, func(name string) bool {
			plain, _ := os.Stat(p.Abs(name))
			upper, _ := os.Stat(p.Abs(strings.ToUpper(name)))
			return os.SameFile(plain, upper) // false if either is absent
		}), nil
	})
	return ignores
}

// matches is config.Match, in any letter case where the disk ignores that.
func matches(p *project.Project, globs []string, name string) bool {
	if !ignoresCase(p) {
		return config.Match(globs, name)
	}
	return slices.ContainsFunc(globs, func(glob string) bool {
		return config.Match([]string{strings.ToLower(glob)}, strings.ToLower(name))
	})
}

// exists is also true of a symlink that leads nowhere.
func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
