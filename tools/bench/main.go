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
	"slices"
	"strings"
	"time"
)

// The other linters are pinned, so that runs compare.
const (
	rumdlPackage      = "rumdl@0.2.75"
	claudelintPackage = "claude-code-lint@0.5.0"
)

type bench struct {
	work                         string
	agentpack, rumdl, claudelint string
	only                         string
}

func main() {
	work := flag.String("work", filepath.Join(os.TempDir(), "agentpack-bench"), "`folder` for tools and generated repositories, kept between runs")
	only := flag.String("only", "", "time only the commands whose name holds this `text`")
	inputs := flag.String("inputs", "small,tenth,large", "generated `inputs` to use")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/bench [flags] [REAL-REPOSITORY]...")
		flag.PrintDefaults()
	}
	flag.Parse()
	log.SetFlags(0)
	b := bench{work: *work, only: *only}
	if err := b.runAll(strings.Split(*inputs, ","), flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) runAll(inputs, repositories []string) error {
	if err := b.install(); err != nil {
		return err
	}
	for _, s := range []shape{{"small", 200, 20, 1, 2}, {"tenth", 10_000, 2_000, 50, 100}, {"large", 100_000, 20_000, 500, 1_000}} {
		if slices.Contains(inputs, s.name) {
			if err := b.report(s.name, func(dir string) error { return generate(dir, s) }); err != nil {
				return err
			}
		}
	}
	for _, repository := range repositories {
		if err := b.report(filepath.Base(repository), func(dir string) error { return b.adopt(repository, dir) }); err != nil {
			return err
		}
	}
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
		if err := run(b.work, "npm", "install", "--prefix", ".", "--ignore-scripts", rumdlPackage, claudelintPackage); err != nil {
			return err
		}
	}
	// npm's own entry point is a Node script, whose start-up would flatter us.
	native, _ := filepath.Glob(filepath.Join(b.work, "node_modules", "@rumdl", "*", "rumdl"))
	if len(native) == 0 {
		return errors.New("npm installed no rumdl binary for this platform")
	}
	b.rumdl = native[0]
	return nil
}

// adopt gives a clone of a real repository a committed pack, so that every rule has work to do.
func (b *bench) adopt(repository, dir string) error {
	return errors.Join(run(".", "git", "clone", "--quiet", repository, dir), run(dir, b.agentpack, "init"),
		run(dir, "git", "add", "--all"), run(dir, "git", "add", "--force", "docs/handoff"),
		run(dir, "git", "commit", "--quiet", "--no-verify", "--message", "Adopt the pack"))
}

func (b *bench) report(name string, create func(dir string) error) error {
	dir := filepath.Join(b.work, name)
	if _, err := os.Stat(dir); err != nil {
		log.Printf("making %s", dir)
		if err := create(dir); err != nil {
			return err
		}
	}
	start := time.Now()
	out, _ := command(dir, b.agentpack, "lint", "--format", "json").Output() // findings give exit 1
	var checked struct {
		Files    []string
		Findings []json.RawMessage
	}
	if err := json.Unmarshal(out, &checked); err != nil {
		return fmt.Errorf("lint in %s: %w", dir, err)
	}
	rounds := 31
	if time.Since(start) > 200*time.Millisecond {
		rounds = 7
	}
	jobs, err := b.jobs(dir, checked.Files)
	if err != nil {
		return err
	}
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return !strings.Contains(j.name, b.only) })
	figures, err := measure(dir, jobs, rounds)
	if err != nil {
		return err
	}
	fmt.Printf("\n### %s: %d Markdown files, %d findings, %d rounds\n\n| Command | Wall ms | CPU ms | Peak MB |\n|---|--:|--:|--:|\n",
		name, len(checked.Files), len(checked.Findings), rounds)
	for i, f := range figures {
		fmt.Printf("| %s | %.1f | %.1f | %.0f |\n", jobs[i].name, f.wall.Seconds()*1000, f.cpu.Seconds()*1000, f.peakMB)
	}
	if b.only != "" && b.only != "lsp" {
		return nil
	}
	return b.reportKeystrokes(dir)
}
