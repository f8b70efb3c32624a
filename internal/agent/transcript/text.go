package transcript

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A brief opens with one of these titles, and ends one paragraph below one of these headings.
// It is known by them when it comes back in a transcript, as a prompt or as a hook's context.
const (
	BriefTitle        = "# Handoff brief"
	BriefTitleChinese = "# 交接简报"
	BriefEnd          = "## Before you edit"
	BriefEndChinese   = "## 动手之前"
)

// HookSignature opens what our hooks say, which Gemini records in the person's name.
const HookSignature = "agentpack: "

// injectedTags enclose what clients and editors add to a prompt. A person's own tags are kept.
const injectedTags = "system-reminder hook_context session_context environment_context hook_prompt " +
	"task-notification subagent_notification turn_aborted user_shell_command ide_opened_file ide_selection " +
	"local-command-caveat local-command-stdout local-command-stderr command-name command-message command-args " +
	"bash-input bash-stdout bash-stderr"

// typedText is what the person typed of a prompt.
func typedText(prompt string) string {
	for tag := range strings.FieldsSeq(injectedTags) {
		prompt = without(prompt, "<"+tag+">", "</"+tag+">")
	}
	if start := briefStart(prompt); start >= 0 {
		_, last := cutAny(prompt[start:], BriefEnd, BriefEndChinese)
		_, after, _ := strings.Cut(strings.TrimSpace(last), "\n")
		prompt = prompt[:start] + after
	}
	if prompt = strings.TrimSpace(prompt); strings.HasPrefix(prompt, HookSignature) {
		return ""
	}
	return prompt
}

// briefStart is the offset of a brief in text, or -1.
func briefStart(text string) int {
	before, _ := cutAny(text, BriefTitle+"\n", BriefTitle+"\r\n", BriefTitleChinese+"\n", BriefTitleChinese+"\r\n")
	if len(before) == len(text) {
		return -1
	}
	return len(before)
}

// cutAny is strings.Cut at the first of the separators that text holds.
func cutAny(text string, separators ...string) (before, after string) {
	for _, separator := range separators {
		if before, after, ok := strings.Cut(text, separator); ok {
			return before, after
		}
	}
	return text, ""
}

// without removes each stretch from opening to closing. An opening that is never closed is only a word.
func without(text, opening, closing string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(text, opening)
		_, after, closed := strings.Cut(rest, closing)
		if !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}

func between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	inside, _, _ := strings.Cut(rest, closing)
	return inside
}

// textOf reads a message's content: a string, or a list of parts of which some have text.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, part := range content.Array() {
		if text := part.Get("text").Str; text != "" && !part.Get("thought").Bool() {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// numberAfter reads the number that ends the first line with the label, as in "Exit code 3".
func numberAfter(text, label string) (int, bool) {
	number, err := strconv.Atoi(strings.TrimSpace(between(text, label, "\n")))
	return number, err == nil
}

// resetTime finds when a quota returns in a client's message, as in "resets 7pm (Europe/Rome)".
func resetTime(message string) string {
	_, when := cutAny(message, " resets ", " reset at ", " try again at ", "Try again at ")
	when, _ = cutAny(when, "\n", " · ", ". ")
	return strings.TrimSuffix(strings.TrimPrefix(when, "at "), ".")
}
