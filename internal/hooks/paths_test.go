package hooks

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/hooks/guard"
	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestGuardsHoldInANestedRepository(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", protectMigrations)
	c.Write(testrepo.Files{".git/info/exclude": "third/\n",
		"third/app/.agentpack.toml": "[guard]\nprotect = [\"gen\"]\n"})
	c.Git("init", "-q", "third/lib")
	c.Git("init", "-q", "third/app")
	c.refused(c.before(c.writing("third/app/gen/a.go", "x")), "gen/a.go", "guard.protect")
	c.quiet(c.before(c.writing("third/lib/gen/a.go", "x")))

	for _, c.cwd = range []string{"third/lib", "third/app"} {
		c.refused(c.before(c.writing("db/migrations/2.sql", "x")), "guard.protect")
		c.refused(c.before(c.shell("rm ../../"+testrepo.Decisions)), "append-only")
	}
	for _, cwd := range []string{"third/lib", "third/app"} {
		if cwd == "third/app" { // it has a pack of its own, so only Claude Code can say whose the session is
			c.Env = append(c.Env, "CLAUDE_PROJECT_DIR="+c.Dir)
		}
		c.cwd, c.session = "", cwd
		c.quiet(c.prompt("go"))
		c.cwd = cwd
		c.writeMany(filepath.Base(cwd), 5)
		c.refused(c.stop(), "5 files")
	}
}

func TestMonitorRunsCommandsToo(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", protectMigrations)
	monitor := func(command string) fields {
		return fields{"tool_name": "Monitor", "tool_input": fields{"command": command}}
	}
	c.refused(c.before(monitor("echo x > db/migrations/2.sql")), "guard.protect")
	c.quiet(c.after(monitor(goTest), 0, "Monitor started"))
	if saved := c.checkpoints(); len(saved) > 0 {
		t.Errorf("a test that has only begun was taken for a pass: %v", saved)
	}
}

func TestWritesByPowerShell(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", protectMigrations)
	c.Write(testrepo.Files{"db/migrations/1.sql": "x", "db/seed.sql": "x"})
	judge := func(tool, command string) heard {
		command = strings.ReplaceAll(command, "@M", `db\migrations\1.sql`)
		return c.before(fields{"tool_name": tool, "tool_input": fields{"command": command}})
	}
	for _, command := range []string{
		"Set-Content -Path @M -Value x", "'x' | Out-File -Encoding utf8 @M", "add-content @M x", "echo x > @M",
		"del @M",
		"(gc @M) -replace 'a', 'b' | sc @M", `Remove-Item -Recurse -Force .\db`,
		`Copy-Item -Dest db\migrations -Path a.sql`,
		`Move-Item @M old.sql`, `Rename-Item db\seed.sql seed.pem`, `Set-Location db; ni migrations\2.sql`,
		`Remove-Item db\migrations\*.sql`, `Clear-Content docs\handoff\DECISIONS.md`,
	} {
		if !judge("PowerShell", command).refused {
			t.Errorf("not refused: %s", command)
		}
	}
	c.refused(judge("Bash", "Set-Content @M x"), "guard.protect")
	c.refused(judge("Bash", "powershell.exe -NoProfile -Command 'del @M'"), "guard.protect")
	for _, command := range []string{
		"Get-Content @M", "Copy-Item @M copy.sql", "Set-Content list.txt @M", "Remove-Item @M -WhatIf",
		"Write-Output 'del @M'", `Add-Content docs\handoff\DECISIONS.md '## New'`,
	} {
		c.quiet(judge("PowerShell", command))
	}
}

func TestGitBashPaths(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"/c/repo/a.sql": "C:/repo/a.sql", "/cygdrive/d/x": "D:/x", "/c": "C:/", "/tmp/a": "/tmp/a", "c/a": "c/a",
	} {
		if got := guard.NativePath(name, '\\'); got != want || guard.NativePath(name, '/') != name {
			t.Errorf("%s is %s on Windows, want %s, and itself elsewhere", name, got, want)
		}
	}
	if runtime.GOOS == "windows" {
		c := newClient(t, "claude", protectMigrations)
		root := "/" + strings.Replace(filepath.ToSlash(c.Dir), ":", "", 1)
		c.refused(c.before(c.shell("echo x > '"+root+"/a.pem'")), "guard.protect")
		c.refused(c.before(c.shell("cd '"+root+"' && touch a.pem")), "guard.protect")
	}
}

func TestAnotherLetterCase(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", protectMigrations)
	c.Write(testrepo.Files{"db/migrations/1.sql": "x"})
	commands := []string{
		"touch DB/Migrations/2.sql", "touch key.PEM", "touch .AgentPack.toml", "touch .Codex/HOOKS.json", "rm -r DB",
		"rm DOCS/handoff/decisions.md",
	}
	if _, err := os.Stat(c.Path(".GIT")); err != nil {
		for _, command := range commands {
			c.quiet(c.before(c.shell(command)))
		}
		c.Symlink(".GIT", ".git") // this is how the hooks see that a disk ignores case
	}
	for _, command := range commands {
		if !c.before(c.shell(command)).refused {
			t.Errorf("not refused: %s", command)
		}
	}
}

func TestATildeIsTheHomeFolder(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", protectMigrations)
	for _, env := range [][]string{{"HOME=" + c.Dir, "USERPROFILE=" + t.TempDir()}, {"HOME=", "USERPROFILE=" + c.Dir}} {
		c.Env = append(c.Env, env...)
		c.refused(c.before(c.shell("touch ~/db/migrations/2.sql")), "guard.protect")
	}
}

func TestAPackIsOpenedOnceForAllItsFolders(t *testing.T) {
	t.Parallel()
	c := newClient(t, "claude", "")
	c.Write(testrepo.Files{"app/.agentpack.toml": protectMigrations, "app/a/old/1": "", "app/b/old/1": "",
		"app/c/old/1.pem": ""})
	c.Commit("Add an app")
	c.Env = append(c.Env, "GIT_TRACE="+c.Path(".git/trace"))
	c.refused(c.before(c.shell("rm -r app/a/old app/b/old app/c/old")), "guard.protect")
	if trace := c.Read(".git/trace"); strings.Count(trace, "git ls-files") != 1 {
		t.Errorf("the files must be listed once:\n%s", trace)
	}
}
