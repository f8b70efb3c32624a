package edit

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/pack"
)

func TestARemarkBesideAFactCountsAsReplaced(t *testing.T) {
	for _, language := range []pack.Language{pack.English, pack.Chinese} {
		first, second := observed(true), observed(true)
		first.Language, second.Language = language, language
		first.Workspace.Unpushed, second.Run.Result = 3, "7 passed, 0 failed"
		text := write(t, "", first)
		if replaced := update(t, text, second).Replaced; len(replaced) > 0 {
			t.Errorf("the tool's own facts count as replaced: %q", replaced)
		}
		text = strings.Replace(text, first.Run.Result, first.Run.Result+", but only on the second try", 1)
		if replaced := update(t, text, second).Replaced; !strings.Contains(strings.Join(replaced, ""), "second try") {
			t.Errorf("replaced: %q", replaced)
		}
	}
}
