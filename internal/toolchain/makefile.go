package toolchain

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// MakefileNames are the files that make looks for, in its order.
func MakefileNames() []string { return []string{"GNUmakefile", "makefile", "Makefile"} }

// Make returns the targets of a makefile that is run in dir.
func Make(p *project.Project, file, dir string) *Names {
	return remember(p, memoKey{"make", file, dir}, func() *Names {
		m := &makeReader{p: p, dir: dir, names: &Names{File: file, Open: Text(p, file) == ""}, seen: map[string]bool{}}
		m.variables = map[string]string{"CURDIR": ".", "PWD": "."}
		m.read(file)
		return m.names
	})
}

type makeReader struct {
	p         *project.Project
	dir       string
	names     *Names
	seen      map[string]bool
	variables map[string]string // "*" once a value is not known for sure
}

func (m *makeReader) read(file string) {
	if m.seen[file] {
		return
	}
	m.seen[file] = true
	inDefine := false
	for line := range strings.Lines(strings.ReplaceAll(Text(m.p, file), "\\\n", " ")) {
		isRecipe := strings.HasPrefix(line, "\t")
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		for _, modifier := range []string{"override ", "export "} {
			line = strings.TrimPrefix(line, modifier)
		}
		keyword, rest, _ := strings.Cut(strings.ReplaceAll(line, "\t", " "), " ")
		switch {
		case keyword == "define" || keyword == "endef":
			inDefine = keyword == "define"
		case isRecipe || line == "":
		case inDefine:
			// $(eval) may turn the body into rules, with any text for its arguments.
			if targets, operator, _ := splitMakeLine(line); operator == ":" && !strings.ContainsAny(targets, `"'@`) {
				m.addTargets(targets)
			} else if strings.Contains(line, "$(eval ") {
				m.addHiddenRule(line)
			}
		case keyword == "include" || keyword == "-include" || keyword == "sinclude":
			if strings.Contains(rest, "ENV") && m.expand(rest) == "*" { // $(ENV_FILE) holds only settings
				continue
			}
			for name := range strings.FieldsSeq(m.expand(rest)) {
				m.include(name, keyword != "include")
			}
		default:
			m.statement(line)
		}
	}
}

func (m *makeReader) statement(line string) {
	left, operator, right := splitMakeLine(line)
	switch operator {
	case ":":
		switch {
		case left == ".PHONY":
			m.addTargets(right)
		case strings.HasPrefix(left, "$") && m.expand(left) == "*" && !strings.Contains(left, "MAKECMDGOALS"):
			m.names.Computed = true
		default:
			m.addTargets(left)
		}
	case "=":
		name := strings.TrimRight(left, "+?!: \t")
		value := m.expand(right)
		old, isSet := m.variables[name]
		switch {
		case strings.HasSuffix(left, "!"):
			value = "*"
		case isSet && old != value:
			value = old + " " + value // appended, or set on another branch of a conditional
		}
		if len(value) > maxMakeValue {
			value = "*"
		}
		m.variables[name] = value
	default:
		m.addHiddenRule(line)
	}
}

// addHiddenRule looks inside a function call, which may expand to a rule.
func (m *makeReader) addHiddenRule(line string) {
	if _, inline, ok := strings.Cut(line, "$(eval "); ok {
		if targets, operator, _ := splitMakeLine(inline); operator == ":" {
			m.addTargets(targets)
		}
	} else if strings.HasPrefix(line, "$(if ") || strings.HasPrefix(line, "$(foreach ") {
		m.names.Open = m.names.Open || strings.Contains(line, ":") && !strings.Contains(line, "$(error ")
	}
}

// maxMakeValue stops variables that double one another from exhausting memory.
const maxMakeValue = 4 << 10

func (m *makeReader) addTargets(targets string) {
	m.names.Open = m.names.Open || targets == ".DEFAULT"
	for target := range strings.FieldsSeq(m.expand(strings.TrimSuffix(targets, "&"))) {
		m.names.add(strings.ReplaceAll(strings.ReplaceAll(target, "%", "*"), `\:`, ":"))
	}
}

// splitMakeLine finds the ":" of a rule or the "=" of an assignment, outside $(...).
func splitMakeLine(line string) (left, operator, right string) {
	depth := 0
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth--
		case depth == 0 && (c == '=' || c == ':' && !strings.HasPrefix(strings.TrimLeft(line[i:], ":"), "=")):
			return strings.TrimSpace(line[:i]), string(c), strings.TrimSpace(line[i+1:])
		}
	}
	return line, "", ""
}

// expand replaces each variable with its value and each function with "*". A
// variable of several words inside a word becomes "*" too.
func (m *makeReader) expand(text string) string {
	var out strings.Builder
	for out.Len() <= maxMakeValue {
		before, after, found := strings.Cut(text, "$")
		out.WriteString(before)
		if after = strings.TrimLeft(after, "$"); !found || after == "" {
			return out.String()
		}
		end := referenceEnd(after)
		value, known := m.variables[strings.Trim(after[:end], "(){}")]
		text = after[end:]
		continuesWord := before != "" && strings.TrimRight(before, " \t") == before
		inWord := continuesWord || text != "" && text[0] != ' '
		if !known || inWord && strings.Contains(value, " ") {
			value = "*"
		}
		out.WriteString(value)
	}
	return "*"
}

func referenceEnd(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if depth <= 0 {
			return i + 1
		}
	}
	return len(text)
}

func (m *makeReader) include(name string, optional bool) {
	files := m.includedFiles(name)
	for _, file := range files {
		if Text(m.p, file) == "" && !holdsOnlySettings(file) {
			m.names.Open, m.names.Sources = true, append(m.names.Sources, file)
		}
		m.read(file)
	}
	// An optional file that no clone has defines nothing that a document can rely on,
	// unless it lies in a folder that a tool fills.
	local := optional && !strings.ContainsAny(name, "/*")
	if len(files) == 0 && !local && !holdsOnlySettings(name) {
		m.names.Open = true
	}
}

// includedFiles takes an unknown folder, as in $(ROOT)/rules.mk, to be any folder.
func (m *makeReader) includedFiles(name string) (files []string) {
	anyFolder, anyBase := strings.Contains(path.Dir(name), "*"), strings.Contains(path.Base(name), "*")
	switch {
	case anyFolder && !anyBase:
		tail := path.Join("/", name[strings.LastIndexByte(name, '*')+1:])
		for _, file := range Named(m.p, path.Base(name)) {
			if strings.HasSuffix("/"+file, tail) {
				files = append(files, file)
			}
		}
	case anyBase && !anyFolder && path.Ext(name) != "":
		files = glob(m.p, m.dir, name)
	case !anyBase && !path.IsAbs(name) && Find(m.p, m.dir, name) != "":
		files = []string{path.Join(m.dir, name)}
	}
	return files
}

// holdsOnlySettings spots .env files and the dependency lists that compilers write.
func holdsOnlySettings(name string) bool {
	base := path.Base(name)
	return strings.HasPrefix(base, ".env") || strings.HasSuffix(base, ".env") || strings.HasSuffix(base, ".d")
}
