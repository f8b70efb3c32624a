package brief

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
)

// maxNamed is how many names one sentence gives. The brief's lists and the JSON have the rest.
const maxNamed = 8

func code(text string) string { return pack.CodeSpan(text) }

func (r *Report) names(changes []fingerprint.Change) string {
	return r.someCode(fingerprint.Paths(changes))
}

func (r *Report) someCode(texts []string) string {
	spans := slices.Clone(texts)
	for i := range min(len(spans), maxNamed) {
		spans[i] = code(spans[i])
	}
	return r.some(spans)
}

func (r *Report) some(all []string) string {
	text := strings.Join(all[:min(len(all), maxNamed)], r.say(", ", "、"))
	if len(all) > maxNamed {
		text += r.sayf(" and %d more", " 及另外 %d 个", len(all)-maxNamed)
	}
	return text
}

func (r *Report) files(n int) string {
	return r.language.Pick(display.Count(n, "file"), fmt.Sprintf("%d 个文件", n))
}

func (r *Report) commits(n int) string {
	return r.language.Pick(display.Count(n, "commit"), fmt.Sprintf("%d 个提交", n))
}

func (r *Report) clauses(said []string) string { return strings.Join(said, r.say("; ", "；")) }
