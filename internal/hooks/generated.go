package hooks

import (
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/scaffold"
	"github.com/agentpack/agentpack/templates"
)

// generated is a file that Install writes whole: the skill, or opencode's plugin.
// Its last line has a checksum of the rest. While that fits, the file is ours to
// upgrade and remove, in any clone. Once someone has edited it, it is theirs.
type generated struct {
	name string // a project path
	body string
}

func (a *Agent) skillFile(p *project.Project) generated {
	block := "en"
	if language, _ := scaffold.PackLanguage(p); language == pack.Chinese {
		block = "zh"
	}
	return generated{p.FromPack(a.skill), templates.Render("skill", block, nil)}
}

func (a *Agent) pluginFile(p *project.Project) generated {
	return generated{p.FromPack(a.Settings), templates.Render("opencode.js", "", nil)}
}

const checksumLabel = "Written by agentpack, which leaves it alone once you edit it. Checksum "

func (g generated) sign(body string) string {
	line := fmt.Sprintf("%s%.4x", checksumLabel, sha256.Sum256([]byte(body)))
	if path.Ext(g.name) == ".md" {
		return body + "\n<!-- " + line + " -->\n"
	}
	return body + "\n// " + line + "\n"
}

// isOurs overlooks the line endings, which git may have converted.
func (g generated) isOurs(text string) bool {
	text = source.Plain(text)
	end := strings.LastIndex(text, "\n\n")
	return end >= 0 && text == g.sign(text[:end+1])
}

func (g generated) isCurrent(text string) bool { return source.Plain(text) == g.sign(g.body) }
