package report

import "github.com/fatih/color"

// Palette colours text by meaning. The zero value leaves text plain.
type Palette struct{ Enabled bool }

func (p Palette) paint(text string, attributes ...color.Attribute) string {
	if !p.Enabled || text == "" {
		return text
	}
	style := color.New(attributes...)
	style.EnableColor()
	return style.Sprint(text)
}

// Bad marks an error.
func (p Palette) Bad(text string) string { return p.paint(text, color.FgRed, color.Bold) }

// Warn marks a warning.
func (p Palette) Warn(text string) string { return p.paint(text, color.FgYellow, color.Bold) }

// Good marks a success.
func (p Palette) Good(text string) string { return p.paint(text, color.FgGreen, color.Bold) }

// Hint marks advice.
func (p Palette) Hint(text string) string { return p.paint(text, color.FgCyan) }

// Bold marks a title.
func (p Palette) Bold(text string) string { return p.paint(text, color.Bold) }

// Dim marks what matters least.
func (p Palette) Dim(text string) string { return p.paint(text, color.Faint) }
