package rules

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/lint"
)

func TestEachRuleHasOnePage(t *testing.T) {
	entries, err := pages.ReadDir("docs")
	if err != nil {
		t.Fatal(err)
	}
	var documented []string
	for _, entry := range entries {
		documented = append(documented, strings.TrimSuffix(entry.Name(), ".md"))
	}
	slices.Sort(documented)
	if names := slices.Sorted(slices.Values(lint.Names(All()))); !slices.Equal(names, documented) {
		t.Errorf("rules: %v\npages: %v", names, documented)
	}
}

// A page's bad example must fire its rule, and its good example must not.
func TestPageExamples(t *testing.T) {
	for _, rule := range All() {
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			page, err := markdown.Parse(source.New(rule.Name, Page(rule.Name)))
			if err != nil {
				t.Fatal(err)
			}
			var titles []string
			for _, heading := range page.Headings {
				titles = append(titles, heading.Text)
			}
			if want := []string{rule.Name, "Why it matters", "Bad example", "Good example", "How to clear it"}; !slices.Equal(titles, want) {
				t.Fatalf("headings are %q, want %q", titles, want)
			}
			var options lint.Options
			if rule.NeedsRun {
				options.RunOutput = io.Discard
			}
			if len(only(lintWith(t, playExample(t, page, page.Headings[2]), options), rule.Name)) == 0 {
				t.Error("the bad example does not fire")
			}
			if found := only(lintWith(t, playExample(t, page, page.Headings[3]), options), rule.Name); len(found) > 0 {
				t.Errorf("the good example fires: %q", describeAll(found))
			}
		})
	}
}

// playExample starts from the clean English pack and takes each fence in turn:
// "file=PATH" replaces a file, "append=PATH" adds to one, and a bare "sh" is run.
func playExample(t *testing.T, page *markdown.Document, example markdown.Heading) *testrepo.Repo {
	t.Helper()
	repo := testrepo.Pack(t, "en")
	for _, block := range page.BlocksIn(example.Body) {
		text := page.PlainText(block) + "\n"
		if _, name, ok := strings.Cut(block.Info, " file="); ok {
			repo.Write(testrepo.Files{name: text})
		} else if _, name, ok := strings.Cut(block.Info, " append="); ok {
			repo.Append(name, "\n"+text)
		} else if block.Info == "sh" {
			if _, err := repo.Try("sh", "-ec", text); err != nil {
				t.Fatal(err)
			}
		}
	}
	return repo
}

func TestTheManualsPackIsClean(t *testing.T) {
	text, err := os.ReadFile("../docs/pack.md")
	if err != nil {
		t.Fatal(err)
	}
	page, err := markdown.Parse(source.New("pack.md", string(text)))
	if err != nil {
		t.Fatal(err)
	}
	repo := playExample(t, page, page.Headings[0])
	if changed := repo.Git("diff", "--name-only"); changed != testrepo.State {
		t.Fatalf("the examples changed %q", changed)
	}
	repo.Clock = time.Date(2026, 12, 21, 8, 30, 0, 0, time.UTC)
	repo.Commit("Hand over")
	if found := lintWith(t, repo, lint.Options{}).Findings; len(found) > 0 {
		t.Errorf("got %q", describeAll(found))
	}
}

func TestCleanPacks(t *testing.T) {
	for _, language := range []string{"en", "zh"} {
		files := testrepo.PackFiles(t, language)
		for _, form := range []string{"LF", "BOM and CRLF"} {
			repo := testrepo.New(t, files)
			repo.Commit("Start")
			if found := lintWith(t, repo, lint.Options{}).Findings; len(found) > 0 {
				t.Errorf("%s with %s: %q", language, form, describeAll(found))
			}
			for _, name := range []string{testrepo.Agents, testrepo.Claude, testrepo.State, testrepo.Decisions} {
				files[name] = testrepo.AsWindows(files[name])
			}
		}
	}
}
