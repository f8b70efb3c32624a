// Package templates holds the texts that agentpack writes. They end in .tmpl so
// that no coding agent, and no lint of this repository, takes them for its own.
package templates

import (
	"embed"
	"strings"
	"sync"
	"text/template"
)

//go:embed *.tmpl
var files embed.FS

// parsed holds each file's template after its first use: an editor asks for the
// text of a missing section on every keystroke.
var parsed sync.Map

// Render executes a block that file defines, or the whole file if block is "".
// It panics on a fault in a template, which no user's input can cause.
func Render(file, block string, data any) string {
	file += ".tmpl"
	if block == "" {
		block = file
	}
	set, ok := parsed.Load(file)
	if !ok {
		set = template.Must(template.New(file).Funcs(template.FuncMap{"join": strings.Join}).ParseFS(files, file))
		parsed.Store(file, set)
	}
	var out strings.Builder
	if err := set.(*template.Template).ExecuteTemplate(&out, block, data); err != nil {
		panic(err)
	}
	return out.String()
}
