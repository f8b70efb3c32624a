//go:build unix

// Command bench times agentpack beside other linters and git, and prints the
// figures for docs/performance.md. Run it from the root: go run ./tools/bench
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The other linters are pinned, so that runs compare.
const (
	rumdlPackage      = "rumdl@0.2.75"
	claudelintPackage = "claude-code-lint@0.5.0"
)

type bench struct {
	work                         string
	agentpack, rumdl, claudelint string
	only                         *regexp.Regexp
	rounds                       int
	asTheyAre                    bool
	real                         summary
}

func main() {
	work := flag.String("work", filepath.Join(os.TempDir(), "agentpack-bench"),
		"`folder` for tools and generated repositories, kept between runs")
	only := flag.String("only", "", "time only the commands whose name matches this `pattern`")
	rounds := flag.Int("rounds", 21, "how many `times` to run each command")
	asTheyAre := flag.Bool("no-pack", false, "give the real repositories no pack")
	inputs := flag.String("inputs", "small,large", "generated `inputs` to use")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/bench [flags] [REAL-REPOSITORY]...")
		flag.PrintDefaults()
	}
	flag.Parse()
	log.SetFlags(0)
	pattern, err := regexp.Compile(*only)
	if err == nil {
		b := bench{work: *work, only: pattern, rounds: *rounds, asTheyAre: *asTheyAre}
		err = b.runAll(strings.Split(*inputs, ","), flag.Args())
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) runAll(inputs, repositories []string) error {
	if err := b.install(); err != nil {
		return err
	}
	shapes := []shape{{"small", 200, 20, 1, 2}, {"large", 100_000, 20_000, 500, 1_000}}
	for _, s := range shapes {
		if slices.Contains(inputs, s.name) {
			if _, err := b.report(s.name, func(dir string) error { return generate(dir, s) }); err != nil {
				return err
			}
		}
	}
	for _, repository := range repositories {
		name := filepath.Base(repository)
		if b.asTheyAre {
			name += "-no-pack"
		}
		figures, err := b.report(name, func(dir string) error { return b.adopt(repository, dir) })
		if err != nil {
			return err
		}
		b.real = append(b.real, figures)
	}
	b.real.print()
	return nil
}

func (b *bench) install() error {
	b.agentpack = filepath.Join(b.work, "agentpack")
	b.claudelint = filepath.Join(b.work, "node_modules", ".bin", "claudelint")
	if err := errors.Join(os.MkdirAll(b.work, 0o777), os.Setenv("CGO_ENABLED", "0")); err != nil {
		return err
	}
	if err := run(".", "go", "build", "-trimpath", "-o", b.agentpack, "."); err != nil {
		return err
	}
	if _, err := os.Stat(b.claudelint); err != nil {
		err := run(b.work, "npm", "install", "--prefix", ".", "--ignore-scripts", rumdlPackage, claudelintPackage)
		if err != nil {
			return err
		}
	}
	// npm's own entry point is a Node script, whose start-up would flatter us.
	native, _ := filepath.Glob(filepath.Join(b.work, "node_modules", "@rumdl", "*", "rumdl"))
	if len(native) == 0 {
		return errors.New("npm installed no rumdl binary for this platform")
	}
	b.rumdl = native[0]
	// resume reads the agents' transcripts, and the figures must not depend on whose machine this is.
	return errors.Join(os.Setenv("HOME", filepath.Join(b.work, "home")),
		os.Unsetenv("CLAUDE_CONFIG_DIR"), os.Unsetenv("CODEX_HOME"))
}

// adopt gives a clone of a real repository a committed pack, so that every rule has work to do.
func (b *bench) adopt(repository, dir string) error {
	if err := run(".", "git", "clone", "--quiet", repository, dir); err != nil || b.asTheyAre {
		return err
	}
	return errors.Join(
		run(dir, b.agentpack, "init", "--state", "docs/handoff/STATE.md", "--decisions", "docs/handoff/DECISIONS.md"),
		run(dir, b.agentpack, "handoff", "--no-test", "--goal", "be timed", "--next", "compare"),
		run(dir, "git", "add", "--all"), run(dir, "git", "add", "--force", "docs/handoff"),
		run(dir, "git", "commit", "--quiet", "--no-verify", "--message", "Adopt the pack"))
}

// report times the commands in one input, which it makes on first use, and prints their table.
func (b *bench) report(name string, create func(dir string) error) ([]figure, error) {
	dir := filepath.Join(b.work, name)
	if _, err := os.Stat(dir); err != nil {
		log.Printf("making %s", dir)
		if err := create(dir); err != nil {
			return nil, err
		}
	}
	out, _ := command(dir, b.agentpack, "lint", "--format", "json").Output() // findings give exit 1
	var checked struct {
		Files    []string
		Findings []json.RawMessage
	}
	if err := json.Unmarshal(out, &checked); err != nil {
		return nil, fmt.Errorf("lint in %s: %w", dir, err)
	}
	jobs := slices.DeleteFunc(b.jobs(dir, checked.Files), func(j job) bool { return !b.only.MatchString(j.name) })
	figures, err := measure(dir, jobs, b.rounds)
	if err == nil && b.only.MatchString(keystrokeName) {
		var keystroke figure
		keystroke, err = b.measureKeystrokes(dir)
		figures = append(figures, keystroke)
	}
	fmt.Printf("\n### %s: %d Markdown files, %d findings\n\n", name, len(checked.Files), len(checked.Findings))
	fmt.Print("| Command | Wall ms | CPU ms | Peak MB |\n|---|--:|--:|--:|\n")
	for _, f := range figures {
		fmt.Printf("| %s | %.1f | %.1f | %.0f |\n", f.name, f.wall.Seconds()*1000, f.cpu.Seconds()*1000, f.peakMB)
	}
	return figures, err
}
