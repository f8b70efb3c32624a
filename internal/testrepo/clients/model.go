package clients

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Step is the model's answer to one request: words, tool calls or both, or else an error.
type Step struct {
	Text    string
	Calls   []ToolCall
	Tokens  int // the context in use; a large number makes the client compact its history
	Headers map[string]string

	Status int // an HTTP error, with Body as its JSON
	Body   any

	Forever bool // it answers every later request too
}

// ToolCall names one of the client's tools. Input is JSON, or a string for a Codex tool that takes free text.
type ToolCall struct {
	Tool  string
	Input any
}

// Say ends the model's turn with words.
func Say(text string) Step { return Step{Text: text} }

// Call has the client use a tool.
func Call(tool string, input any) Step { return Step{Calls: []ToolCall{{tool, input}}} }

// Request is what a client sent to the model.
type Request struct {
	Body string // as JSON
	Text string // the prompts, messages and tool results in it, each on a new line
	New  string // those of them that the request before did not hold
}

type object = map[string]any

// model answers from a script. Only a request that offers tools takes a step:
// the others ask for a title or a summary, and come when the client likes.
type model struct {
	mutex    sync.Mutex
	script   []Step
	result   Result
	previous []string // the texts of the last request that took a step
	answers  int
}

func (m *model) heard() Result {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.result
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body) // a cut body is no JSON either
	var body object
	if json.Unmarshal(data, &body) != nil {
		http.NotFound(w, r)
		return
	}
	if strings.HasSuffix(r.URL.Path, "count_tokens") || strings.HasSuffix(r.URL.Path, "countTokens") {
		writeJSON(w, http.StatusOK, object{"input_tokens": 100, "totalTokens": 100})
		return
	}
	step, number := m.next(string(data), body)
	step.Tokens = cmp.Or(step.Tokens, 100)
	for name, value := range step.Headers {
		w.Header().Set(name, value)
	}
	switch {
	case step.Status != 0:
		writeJSON(w, step.Status, step.Body)
	case strings.HasSuffix(r.URL.Path, "/messages"):
		writeEvents(w, anthropicEvents(step, number, body["model"]))
	case strings.HasSuffix(r.URL.Path, "/responses"):
		writeEvents(w, openAIEvents(step, number))
	case strings.HasSuffix(r.URL.Path, ":streamGenerateContent"):
		writeEvents(w, []object{geminiAnswer(step)})
	default:
		writeJSON(w, http.StatusOK, geminiAnswer(step))
	}
}

// next picks the answer to a request, and a number that no other answer has.
func (m *model) next(raw string, body object) (Step, int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.answers++
	texts := textsIn(body, "")
	added := without(texts, m.previous)
	offersTools := strings.Contains(raw, `"input_schema"`) || strings.Contains(raw, `"parameters`)
	switch {
	case asksForSummary(strings.Join(added, "\n"), offersTools):
		m.result.Summaries++
		m.previous = nil
		return Say("<summary><state_snapshot>Work is under way.</state_snapshot></summary>"), m.answers
	case !offersTools:
		return Say("{}"), m.answers
	}
	m.previous = texts
	m.result.Requests = append(m.result.Requests, Request{raw, strings.Join(texts, "\n"), strings.Join(added, "\n")})
	if len(m.script) == 0 {
		return Say("The script has ended."), m.answers
	}
	step := m.script[0]
	if !step.Forever {
		m.script = m.script[1:]
	}
	return step, m.answers
}

// asksForSummary knows each client's request by a phrase. Gemini's phrase stays in the history afterwards.
func asksForSummary(text string, offersTools bool) bool {
	return strings.Contains(text, "detailed summary of the conversation") ||
		strings.Contains(text, "CONTEXT CHECKPOINT COMPACTION") ||
		strings.Contains(text, "state_snapshot") && !offersTools
}

// textsIn collects the prose in a request of any protocol, and leaves out the tools' descriptions.
func textsIn(value any, key string) []string {
	var texts []string
	switch value := value.(type) {
	case string:
		if slices.Contains([]string{"text", "content", "output", "error", "system", "instructions"}, key) {
			texts = append(texts, value)
		}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item, key)...)
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, textsIn(value[key], key)...)
		}
	}
	return texts
}

// without removes one of texts for each of old, so that a text said once more is kept.
func without(texts, old []string) []string {
	rest := slices.Clone(texts)
	for _, text := range old {
		if i := slices.Index(rest, text); i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		}
	}
	return rest
}
