package brief

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
)

// compareFields checks a card that was written without the tool, by what its
// Workspace says. It cannot see a second edit to a file that was already uncommitted.
func (r *Report) compareFields() error {
	branch := r.cardBranch()
	base, lost := r.baseCommit()
	status := r.status
	switch {
	case r.project.Git == nil || branch == "" && base == "":
		r.drift(Unverifiable, nil, "The card has no fingerprint, and no branch or base commit that git could confirm, so nothing was verified; `agentpack handoff` records them.",
			"状态卡没有指纹，也没有可由 git 确认的分支或基线提交，因此什么都没有验证；运行 `agentpack handoff` 即可记录。")
	case lost:
		r.drift(WorkMissing, nil, "The card's base commit %s is not in this clone: it was never pushed, or was squashed or not fetched.",
			"基线提交 %s 不在这个克隆里：它没有推送，或已被压缩，或没有拉取。", code(base))
		base = ""
	}
	if r.project.Git == nil {
		return nil
	}
	if branch != "" && status.Branch != "" && branch != status.Branch {
		r.drift(OtherBranch, nil, "The card was written on %s; this is %s.", "状态卡写于分支 %s，当前分支是 %s。", code(branch), code(status.Branch))
	}

	// The card covers the commit that last really updated it; one that is being edited covers HEAD.
	stored := status.Head
	edited := status.Head == "" || slices.ContainsFunc(status.Files, func(file git.DirtyFile) bool { return file.Path == r.card.Doc.Path })
	if !edited {
		update, err := history.LastUpdate(r.project)
		if err != nil {
			return err
		}
		if update != nil {
			stored = update.ID
		} else if base == "" {
			r.drift(Unverifiable, nil, "The history here does not show what was committed after the card. In a shallow clone, run `git fetch --unshallow`.",
				"这里的历史看不出状态卡之后有哪些提交。若是浅克隆，请运行 `git fetch --unshallow`。")
		}
	}
	r.since = cmp.Or(base, stored)
	return r.compareFiles(stored, edited)
}

// compareFiles counts each change since r.since as drift, unless the card describes it.
// stored is the commit that holds the card; edited means that the card has changed since.
func (r *Report) compareFiles(stored string, edited bool) error {
	changes, err := r.snapshot.Since(r.since)
	if err != nil {
		return err
	}
	later, err := r.snapshot.Since(stored)
	afterCard, dirty, listed := setOf(fingerprint.Paths(later)), r.uncommitted(), r.listedFiles()
	pending, claimsPending := r.pendingFiles()
	r.Changed, _ = r.splitWork(slices.DeleteFunc(slices.Clone(changes), func(change fingerprint.Change) bool {
		described := within(pending, change.Path) || within(listed, change.Path) || claimsPending && len(pending) == 0 && (len(listed) == 0 || !afterCard[change.Path])
		if dirty[change.Path] {
			return described && (claimsPending || edited && !r.says(pack.Uncommitted))
		}
		return described && (!afterCard[change.Path] || within(pending, change.Path))
	}))

	// Without a base commit, the pending work may have gone into the card's own commit.
	if r.since == stored && !edited && len(pending) > 0 && err == nil {
		var storedWith []git.Commit
		storedWith, err = r.log(stored + "^!")
		for _, commit := range storedWith {
			for _, change := range commit.Changes {
				changes = append(changes, fingerprint.Change{Path: change.Path})
			}
		}
	}
	for _, name := range pending {
		here := slices.ContainsFunc(changes, func(change fingerprint.Change) bool { return within([]string{name}, change.Path) })
		if !here && r.project.IsWork(r.project.Config, name) {
			r.Missing = append(r.Missing, fingerprint.Change{Path: name, Kind: fingerprint.Modified})
		}
	}
	return err
}

// within reports whether name is one of the paths, lies under one, or ends in one.
func within(paths []string, name string) bool {
	return slices.ContainsFunc(paths, func(p string) bool { return strings.Contains("/"+name+"/", "/"+p+"/") })
}

func (r *Report) says(field pack.Field) bool {
	value, _ := r.card.Field(field)
	return value.Range.Len() > 0
}

// field returns a field's text, or "" if it is absent, "None" or a blank.
func (r *Report) field(field pack.Field) string {
	value, ok := r.card.Field(field)
	if !ok || isVacant(r.card.Doc, value.Range) {
		return ""
	}
	return value.Text()
}

func (r *Report) fieldWords(field pack.Field) []string {
	return strings.FieldsFunc(r.field(field), func(c rune) bool { return strings.ContainsRune(" ,;:()，；：、。（）", c) })
}

func (r *Report) cardBranch() string {
	words := r.fieldWords(pack.Branch)
	if len(words) == 0 || pack.IsNone(r.field(pack.Branch)) || strings.EqualFold(words[0], "detached") || words[0] == "HEAD" {
		return ""
	}
	return strings.TrimSuffix(words[0], ".")
}

// baseCommit returns the commit that the card names, and whether this clone lacks it.
func (r *Report) baseCommit() (id string, lost bool) {
	for _, word := range r.fieldWords(pack.BaseCommit) {
		if id = strings.ToLower(strings.TrimSuffix(word, ".")); len(id) >= edit.ShortestCommit && strings.Trim(id, "0123456789abcdef") == "" && r.project.Git != nil {
			type lostKey string
			lost, _ = project.MemoSaved(r.project, lostKey(id), func() (bool, error) {
				return !strings.HasPrefix(r.status.Head, id) && !r.project.Git.HasCommit(id), nil
			})
			return id, lost
		}
	}
	return "", false
}

// pendingFiles returns the project paths that Uncommitted names, and whether it claims any work at all.
func (r *Report) pendingFiles() (names []string, claimed bool) {
	words := r.fieldWords(pack.Uncommitted)
	if len(words) == 0 || pack.IsNone(r.field(pack.Uncommitted)) ||
		slices.Contains([]string{"no", "none", "clean", "0", "否", "干净"}, strings.ToLower(strings.TrimSuffix(words[0], "."))) {
		return nil, false
	}
	for _, word := range words {
		if word = strings.TrimSuffix(word, "."); strings.ContainsAny(word, "./") && !strings.ContainsAny(word, "*{") && word != "e.g" {
			names = append(names, r.project.FromPack(word))
		}
	}
	return names, true
}
