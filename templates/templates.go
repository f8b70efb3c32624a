// Package templates holds the texts that agentpack writes. They end in .tmpl so
// that no coding agent, and no lint of this repository, takes them for its own.
package templates

import (
	"embed"
	"strings"
	"text/template"
)

//go:embed *.tmpl
var files embed.FS

// Render executes a block that file defines, or the whole file if block is "".
// It panics on a fault in a template, which no user's input can cause.
func Render(file, block string, data any) string {
	file += ".tmpl"
	if block == "" {
		block = file
	}
	parsed := template.Must(template.New(file).Funcs(template.FuncMap{"join": strings.Join}).ParseFS(files, file))
	var out strings.Builder
	if err := parsed.ExecuteTemplate(&out, block, data); err != nil {
		panic(err)
	}
	return out.String()
}
