package hooks

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

const (
	protectMigrations = "[guard]\nprotect = [\"db/migrations/**\", \"docs/**\", \"*.pem\"]\n"
	newEntry          = "\n## 2027-01-02 Round once\n\n- Choice: at the end\n- Rejected: at each step\n" +
		"- Reason: drift\n- Revisit if: never\n"
)

func sealedLine(c *client) string {
	for line := range strings.Lines(c.Read(testrepo.Decisions)) {
		if strings.HasPrefix(line, "- Choice:") {
			return strings.TrimSpace(line)
		}
	}
	c.t.Fatal("the sample log has no entry")
	return ""
}

func TestProtectedFiles(t *testing.T) {
	eachClient(t, protectMigrations, func(c *client) {
		c.refused(c.before(c.writing("db/migrations/2.sql", "x")), "db/migrations/2.sql", "guard.protect")
		c.refused(c.before(c.writing("store/../db/migrations/2.sql", "x")), "guard.protect")
		for _, name := range []string{".agentpack.toml", ".claude/settings.json", ".claude/settings.local.json",
			".codex/hooks.json", ".gemini/settings.json"} {
			c.refused(c.before(c.editing(name, "a", "b")), name, "protected")
		}
		c.Symlink("alias", ".agentpack.toml")
		c.refused(c.before(c.writing("alias", "x")), ".agentpack.toml")
		for _, name := range []string{"db/migrations.go", ".claude/commands/x.md", "../elsewhere/a.pem",
			testrepo.State} {
			c.quiet(c.before(c.writing(name, "x")))
		}
	})
}

func TestSealedDecisions(t *testing.T) {
	eachClient(t, protectMigrations, func(c *client) {
		log, line := c.Read(testrepo.Decisions), sealedLine(c)
		c.refused(c.before(c.editing(testrepo.Decisions, line, "- Choice: another")), "append-only", "agentpack decide")
		c.refused(c.before(c.writing(testrepo.Decisions, "# Decisions\n"+newEntry)), "sealed decision")
		c.quiet(c.before(c.writing(testrepo.Decisions, log+newEntry)))
		c.quiet(c.before(c.editing(testrepo.Decisions, line, line+"\n- Status: superseded")))

		c.Write(testrepo.Files{testrepo.Decisions: testrepo.AsWindows(log + newEntry)})
		c.quiet(c.before(c.editing(testrepo.Decisions, "- Reason: drift", "- Reason: sums drift")))
		c.refused(c.before(c.editing(testrepo.Decisions, line, "- Choice: another")), "append-only")

		// What is already rewritten stops neither a new entry nor its own repair.
		c.Write(testrepo.Files{testrepo.Decisions: strings.Replace(log, line, "- Choice: another", 1)})
		c.quiet(c.before(c.editing(testrepo.Decisions, "# Decisions", "# Decisions\n"+newEntry)))
		c.quiet(c.before(c.writing(testrepo.Decisions, log)))
	})
}

func TestWritesByShellCommands(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", protectMigrations)
	c.Write(testrepo.Files{"db/migrations/1.sql": "x", "db/seed.sql": "x", "out/test.pem": "x",
		".gitignore": "out/\n", ".claude/settings.json": "{}"})
	c.Symlink("alias", "db/migrations/1.sql")
	c.Symlink("alias.pem", "db/seed.sql")
	expand := strings.NewReplacer("@M", "db/migrations/1.sql", "@D", testrepo.Decisions, "@LOG",
		c.Read(testrepo.Decisions), "@ROOT", c.Dir).Replace
	for _, command := range []string{
		"echo x > @M", "echo x >> @M", "make 2>@M", ": >| '@M'", "echo x | sudo tee -a @M", "sed -i s/a/b/ @M",
		"sed -i '' -e s/a/b/ @M",
		"sed -Ei.bak s/a/b/ db/seed.sql @M", "sed --in-place --expression=s/a/b/ @M", "perl -pi -e s/a/b/ @M",
		"rm -f -- @M", "rm -rf db", "rm -r .claude/",
		"rm db/migrations/*.sql", "mv @M old.sql", "mv db/seed.sql db/migrations/",
		"cp -t db/migrations db/seed.sql", "cp a @ROOT/@M", "truncate -s 0 @M",
		"dd if=a of=@M", "touch db/migrations/2.sql", "git rm @M", "git -C db mv migrations old",
		"cd db && rm migrations/1.sql", "bash -lc 'rm @M'",
		"if true; then /bin/rm @M; fi", "git apply <<'E'\n--- a/@M\n+++ b/@M\n@@ -1 +1 @@\n-x\n+y\nE",
		"cat <<E > @M\n" + strings.Repeat("long\n", 9000) + "E",
		"apply_patch <<'E'\n*** Begin Patch\n*** Delete File: @M\n*** End Patch\nE", "agentpack handoff; rm @M",
		"cd db && apply_patch <<'E'\n*** Begin Patch\n*** Delete File: migrations/1.sql\n*** End Patch\nE",
		"agentpack hooks uninstall", "rm -r d?", "touch db/migrations/*.new", "rm alias.pem",
		"echo x > @D", "rm @D", "rm -rf docs", "sed -i s/a/b/ @D", "mv @D x.md", "echo x | tee @D",
		"cat > @D <<'E'\n# Decisions\nE",
	} {
		if !c.before(c.shell(expand(command))).refused {
			t.Errorf("not refused: %.80q", command)
		}
	}
	for _, command := range []string{
		"cat @M", "cat < @M > /tmp/x", "sed -n 1p @M", "sed -i s/migrations/x/ db/seed.sql",
		"sed -i -f @M db/seed.sql", "cp @M copy.sql", "echo 'rm @M'",
		"grep -ri x @M 2>/dev/null", "git add @M", "git rm --cached @M", "rm -rf out", "rm db/seed.sql",
		"cd store && rm db/migrations/1.sql",
		`cd "$X" && rm @M`, "perl -Mstrict -ne print @M", "cat > notes.txt <<'E'\nrm @M\nE", "not ( shell",
		"echo x >> @D", "cat >>@D <<'E'\n## x\nE", "echo x | tee -a @D", "sed -i '$a x' @D",
		"cat > @D <<'E'\n@LOG" + newEntry + "E",
		"rm alias", "agentpack hooks uninstall --help",
		"git restore @D", "agentpack decide x --choice y", "cat > docs/handoff/STATE.md <<E\nx\nE",
	} {
		if got := c.before(c.shell(expand(command))); got.refused {
			t.Errorf("%.80q: %s", command, got.text)
		}
	}
}

func TestToolsThatNameAFolderOrSeveralFiles(t *testing.T) {
	t.Parallel()
	c := newClient(t, "gemini", protectMigrations)
	c.refused(c.before(fields{"tool_name": "run_shell_command",
		"tool_input": fields{"command": "touch 1.sql", "dir_path": "db/migrations"}}), "guard.protect")
	c.refused(c.before(fields{"tool_name": "run_shell_command",
		"tool_input": fields{"command": "touch ../migrations/1.sql", "dir_path": c.Path("db/it's")}}), "guard.protect")
	c.name = "codex"
	c.refused(c.before(c.patch("*** Add File: a.go\n+x\n*** Update File: go.sum\n*** Move to: db/migrations/1.sql")),
		"guard.protect")
	c.refused(c.before(c.patch("*** Update File: "+testrepo.Decisions+"\n*** Move to: x.md")), "append-only")
	c.quiet(c.before(c.patch("*** Update File: " + testrepo.Decisions + "\n@@\n" + prefixed("+", newEntry))))
	c.name = "claude"
	c.refused(c.before(fields{"tool_name": "MultiEdit",
		"tool_input": fields{"file_path": testrepo.Decisions, "edits": []fields{
			{"old_string": "# Decisions", "new_string": "# Log"}, {"old_string": sealedLine(c), "new_string": ""},
		}}}), "append-only")
}

func TestReviewBeforeTheFirstRiskyWrite(t *testing.T) {
	eachClient(t, "[guard]\nreview = [\"api/**\"]\n", func(c *client) {
		c.Append(testrepo.State, "\n## Task rules\n\n- Leave the schema alone\n")
		c.refused(c.before(c.writing("go.mod", "x")), "go.mod", "Leave the schema alone", "no checkpoint yet",
			"within the goal?")
		c.quiet(c.prompt("go on"))
		c.quiet(c.before(c.writing("go.mod", "y")))

		c.quiet(c.run("go test ./...", 0, goPassed))
		id := c.checkpoints()[0].ID
		for _, name := range []string{"web/package.json", ".github/workflows/ci.yml", "api/v1.proto"} {
			c.refused(c.before(c.shell("echo x > "+name)), name, id)
			c.quiet(c.before(c.shell("echo x > " + name)))
		}
		c.quiet(c.before(c.shell("cat Cargo.toml")))
		c.quiet(c.before(c.writing("store/package.go", "x")))
	})
}

func FuzzEvents(f *testing.F) {
	f.Add(`{"hook_event_name":"PreToolUse","tool_name":"apply_patch",` +
		`"tool_input":{"command":"*** Begin Patch\n*** Update File: a\n@@ a\n-b\n+c\n` +
		`*** End of File\n*** Move to: d"}}`)
	f.Add(`{"hook_event_name":"AfterTool","tool_name":"replace",` +
		`"tool_input":{"file_path":"a","edits":[1,{"old_string":"a"}]},"tool_response":{"llmContent":[]}}`)
	f.Fuzz(func(t *testing.T, input string) {
		p, err := readPayload(strings.NewReader(input))
		if err != nil {
			return
		}
		for _, a := range append(installable(), copilot()) {
			event := a.event(p)
			if again := a.event(p); again.Call.Identity != event.Call.Identity || again.Result != event.Result {
				t.Errorf("%s reads one payload in two ways", a.Name)
			}
			for _, write := range event.Call.Writes {
				if write.Apply != nil {
					write.Apply("a\nb\n") // must not panic
				}
			}
		}
	})
}
