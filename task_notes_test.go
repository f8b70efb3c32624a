package main

import "testing"

func TestReplacedTextGetsANoteOnlyIfItWasTyped(t *testing.T) {
	sh(t, withPack(t, ""), `
agentpack start moon --next measure
test -z "$(agentpack handoff --next draw 2>&1 | grep replaced)"
printf '\n## Assumptions\n\nThe gauge is right.\n' >>docs/handoff/STATE.md
agentpack finish
agentpack start sun 2>&1 | grep 'agentpack checkpoint diff'
agentpack tasks --all | grep 'finished .* moon'`)
}

func TestACardIsWrittenWhereNoCheckpointCanBe(t *testing.T) {
	sh(t, withPack(t, ""), `
rm -rf .git/agentpack; touch .git/agentpack
agentpack start moon
agentpack finish 2>&1 | grep 'no checkpoint was saved'
agentpack start sun 2>&1 | grep 'docs/handoff/.replaced has a copy'
test "$(git status --porcelain)" = ' M docs/handoff/STATE.md'
agentpack tasks --all | grep 'finished .* moon'`)
}

func TestALongDecisionIsCutOnlyInTheList(t *testing.T) {
	sh(t, withPack(t, ""), `
today=$(date +%F)
printf '\n## D-1 Cents (%s)\n\n- Choice: %s END\n' $today "$(seq -s ' ' 200)" >>docs/handoff/DECISIONS.md
agentpack decisions | grep -x "D-1 Cents ($today)"
test -z "$(agentpack decisions | grep END)"
agentpack decisions --format json | grep END`)
}

func TestAnItemOfTodayFromBeforeTheTaskIsNotItsDecision(t *testing.T) {
	sh(t, withPack(t, ""), `
printf '\n## %s\n\n- Keep cents\n- Use UTC\n' $(date +%F) >>docs/handoff/DECISIONS.md
agentpack start "tides"
echo '- Drop XML' >>docs/handoff/DECISIONS.md
summary=$(agentpack finish)
echo "$summary" | grep 'Drop XML'
test -z "$(echo "$summary" | grep 'Keep cents')"`)
}
