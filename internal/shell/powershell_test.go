package shell

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func TestPowerShellIsReadAsSh(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ script, want string }{
		{`(gc s\a.txt) -replace 'x', 'y' | Set-Content -Path s\a.txt`, "cat s/a.txt; $_ -replace x y; tee s/a.txt"},
		{`set-content -Value (Get-Date) -Enc utf8 "my notes.txt"`, "Get-Date; tee my notes.txt"},
		{"@'\nRemove-Item a\n'@ | Out-File -Append -FilePath:log.md", "$_; tee -a log.md"},
		{`Remove-Item -Recurse -Force a, b -Confirm:$false`, "rm -r a b"},
		{`Remove-Item a -WhatIf # Remove-Item b`, "true"},
		{"Copy-Item -Destination C:\\to `\r\n -LiteralPath from", "cp from C:/to"},
		{`ren db\a.sql b.sql; New-Item -Path db -Name c.sql`, "mv db/a.sql db/b.sql; tee db/c.sql"},
		{`ni -ItemType Directory db; sl db && git push 2>&1 *> $null`, "mkdir; cd db; git push"},
		{`if (Test-Path a) { $text = Get-Content a 2>> err.txt }`, "ls a; cat a >err.txt; if $_ $_"},
		{`Add-Content "$dir\a" x <# Remove-Item b #>`, "tee -a $_"},
	} {
		calls, err := Split(FromPowerShell(c.script))
		var got []string
		for _, call := range calls {
			words := call.Args()
			for _, target := range call.Writes {
				words = append(words, ">"+target.Text)
			}
			got = append(got, strings.Join(words, " "))
		}
		if err != nil || strings.Join(got, "; ") != c.want {
			t.Errorf("%q gives %q (%v), want %q", c.script, got, err, c.want)
		}
	}
}

func TestAnyPowerShellBecomesValidSh(t *testing.T) {
	t.Parallel()
	pieces := strings.Fields("Set-Content ren -Path -Name a\\b * $x = ' \" ` ( ) { } | & ; > 2>&1 @' <# #")
	piece := rapid.SampledFrom(append(pieces, " ", "\n"))
	seeded.Check(t, func(t *rapid.T) {
		script := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		if _, err := Split(FromPowerShell(script)); err != nil {
			t.Fatalf("%q gives %q: %v", script, FromPowerShell(script), err)
		}
	})
}
