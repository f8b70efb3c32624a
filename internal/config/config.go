// Package config reads .agentpack.toml.
package config

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// FileName is the config's name in the pack's root.
const FileName = ".agentpack.toml"

// HandoffDir is where the card and the log live unless the config moves them.
const HandoffDir = "docs/handoff"

// Config is the user's settings over the defaults. Paths and globs are
// relative to the pack's root.
type Config struct {
	Handoff   bool              `toml:"handoff"`
	Team      bool              `toml:"team"`
	Exclude   []string          `toml:"exclude" validate:"dive,glob"`
	Rules     map[string]string `toml:"rules" validate:"dive,oneof=off warning error"`
	State     State             `toml:"state"`
	Decisions Decisions         `toml:"decisions"`
	Guard     Guard             `toml:"guard"`

	origin origin
}

// State says where STATE.md is and when it is stale.
type State struct {
	Path       string `toml:"path" validate:"inside"`
	MaxCommits int    `toml:"max_commits" validate:"min=0"`
	MaxAge     string `toml:"max_age" validate:"omitempty,duration"`
	// RequireCard makes a team's branch with work and no card stale.
	RequireCard bool `toml:"require_card"`
	// Ignore and IgnoreAuthors add to the defaults.
	Ignore        []string `toml:"ignore" validate:"dive,glob"`
	IgnoreAuthors []string `toml:"ignore_authors" validate:"dive,required"`
	Include       []string `toml:"include" validate:"dive,glob"`
}

// Decisions says where DECISIONS.md is and since which commit it is append-only.
type Decisions struct {
	Path  string `toml:"path" validate:"inside"`
	Since string `toml:"since" validate:"omitempty,revision"`
}

// Guard tunes the hooks. Zero turns a limit off.
type Guard struct {
	Protect         []string `toml:"protect" validate:"dive,glob"`
	Review          []string `toml:"review" validate:"dive,glob"`
	MaxIdleSteps    int      `toml:"max_idle_steps" validate:"min=0"`
	SummaryInterval int      `toml:"summary_interval" validate:"min=0"`
	MaxSteps        int      `toml:"max_steps" validate:"min=0"`
	MaxMinutes      int      `toml:"max_minutes" validate:"min=0"`
}

// Default is the config of a repository that has none.
func Default() *Config {
	return &Config{
		Handoff:   true,
		State:     State{Path: HandoffDir + "/STATE.md"},
		Decisions: Decisions{Path: HandoffDir + "/DECISIONS.md"},
		Guard:     Guard{MaxIdleSteps: 40, SummaryInterval: 12},
	}
}

// Match reports whether one of the globs matches name or a folder above it. As
// in .gitignore, a glob with no slash before its end matches at any depth.
func Match(globs []string, name string) bool {
	for _, glob := range globs {
		glob = strings.TrimSuffix(glob, "/")
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
		if doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name) {
			return true
		}
	}
	return false
}

// ParseDuration reads Go's durations, and whole days such as "14d".
func ParseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if number, ok := strings.CutSuffix(text, "d"); ok {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		duration = time.Duration(days) * 24 * time.Hour
	}
	if err == nil && duration <= 0 {
		err = errors.New("not positive")
	}
	if err != nil {
		return 0, fmt.Errorf("%q is not a duration; write one such as 90s, 30m, 12h or 14d", text)
	}
	return duration, nil
}
