package rules

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const referencePath = "../docs/rules.md"

func TestReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Rules\n\n<!-- Generated from rules/all.go by `UPDATE=1 go test ./rules`. -->\n\n" +
		"Each name links to the rule's page, which `agentpack explain RULE` prints too. A rule may lower a doubtful finding to a warning, " +
		"or raise a sure one to an error; its page says when. [The config](config.md) changes a default.\n\n" +
		"| Rule | Default | `--fix` | Fires when |\n|---|---|---|---|\n")
	for _, rule := range All() {
		fix := ""
		if rule.Fixable {
			fix = "yes"
		}
		fmt.Fprintf(&page, "| [`%[1]s`](../rules/docs/%[1]s.md) | %s | %s | %s |\n", rule.Name, rule.Severity, fix, strings.ReplaceAll(rule.Summary, "|", `\|`))
	}
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(referencePath, []byte(page.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if written, _ := os.ReadFile(referencePath); string(written) != page.String() {
		t.Error("docs/rules.md is out of date; run UPDATE=1 go test ./rules")
	}
}
