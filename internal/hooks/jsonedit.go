package hooks

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/agentpack/agentpack/internal/source"
)

// maxContainers bounds the parser's recursion. Real settings have a few dozen.
const maxContainers = 10_000

const jsonSpace = " \t\r\n"

// document is JSON, with any comments, that is edited as text so that no other
// byte moves. An edit gives a new text, which must be parsed before the next.
type document struct {
	text string
	root hujson.Value
}

func parseDocument(text string) (*document, error) {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxContainers {
		return nil, fmt.Errorf("it has more than %d lists and objects", maxContainers)
	}
	// Spaces stand in for a BOM, so that the offsets hold.
	plain := text
	if rest, ok := strings.CutPrefix(text, source.BOM); ok {
		plain = strings.Repeat(" ", len(source.BOM)) + rest
	}
	root, err := hujson.Parse([]byte(plain + "\n")) // a last comment needs its line ended
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	return &document{text, root}, nil
}

// child is a member of an object or an element of an array.
type child struct {
	name  string
	start int // of the name, in an object
	value *hujson.Value
}

func children(container *hujson.Value) []child {
	if container == nil {
		return nil
	}
	var all []child
	switch v := container.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			all = append(all, child{literal(&v.Members[i].Name), v.Members[i].Name.StartOffset, &v.Members[i].Value})
		}
	case *hujson.Array:
		for i := range v.Elements {
			all = append(all, child{"", v.Elements[i].StartOffset, &v.Elements[i]})
		}
	}
	return all
}

// member returns an object's value for name, or nil. As in the agents' own
// parsers, the last of a repeated name counts.
func member(object *hujson.Value, name string) (found *hujson.Value) {
	for _, c := range children(object) {
		if c.name == name {
			found = c.value
		}
	}
	return found
}

// at returns the value of a key such as "permissions.allow", or nil.
func (d *document) at(key string) *hujson.Value {
	value := &d.root
	for name := range strings.SplitSeq(key, ".") {
		value = member(value, name)
	}
	return value
}

// literal is the text of a string, number or boolean, and "" for anything else.
func literal(value *hujson.Value) string {
	if value != nil {
		if text, ok := value.Value.(hujson.Literal); ok {
			return text.String()
		}
	}
	return ""
}

// comma is the offset of the comma that follows a value, or -1.
func (d *document) comma(value *hujson.Value) int {
	if at := value.EndOffset + len(value.AfterExtra); d.text[at] == ',' {
		return at
	}
	return -1
}

// spaceBefore is where the white space that ends at offset begins. Spaces at the
// end of an earlier line may belong to a comment, and are not part of it.
func (d *document) spaceBefore(offset int) int {
	start := len(strings.TrimRight(d.text[:offset], jsonSpace))
	return start + max(strings.IndexAny(d.text[start:offset], "\r\n"), 0)
}

// indentAt is the indentation of the line that holds offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indentStep is one level of the file's indentation.
func (d *document) indentStep() string {
	if members := children(&d.root); len(members) > 0 && d.indentAt(members[0].start) != "" {
		return d.indentAt(members[0].start)
	}
	return "  "
}

// add appends compact JSON to a container, laid out like its neighbours. The
// name is empty for an array.
func (d *document) add(container *hujson.Value, name, value string) (string, error) {
	siblings, closing := children(container), container.EndOffset-1
	at := d.spaceBefore(closing)
	closesOnOwnLine := strings.Contains(d.text[at:closing], "\n")
	text := value
	if name != "" {
		text = fmt.Sprintf("%q: %s", name, value)
	}
	if closesOnOwnLine || len(siblings) == 0 {
		outer := d.indentAt(container.StartOffset)
		var indented bytes.Buffer
		if err := json.Indent(&indented, []byte(value), outer+d.indentStep(), d.indentStep()); err != nil {
			return "", err
		}
		text = "\n" + outer + d.indentStep() + strings.TrimSuffix(text, value) + indented.String()
		if !closesOnOwnLine {
			text += "\n" + outer
		}
		text = source.New("", d.text).WithNewlines(text)
	}
	if len(siblings) == 0 {
		return d.text[:at] + text + d.text[at:], nil
	}
	last := siblings[len(siblings)-1].value
	if d.comma(last) >= 0 {
		return d.text[:at] + text + "," + d.text[at:], nil
	}
	return d.text[:last.EndOffset] + "," + d.text[last.EndOffset:at] + text + d.text[at:], nil
}

// remove takes out a container's child, with its comma. Comments around it stay.
func (d *document) remove(container *hujson.Value, index int) string {
	siblings := children(container)
	gone := siblings[index]
	start, end := d.spaceBefore(gone.start), gone.value.EndOffset
	before, after := d.text[:start], d.text[end:]
	if comma := d.comma(gone.value); comma >= 0 {
		after = d.text[end:comma] + d.text[comma+1:]
	} else if index > 0 {
		comma = d.comma(siblings[index-1].value)
		before = d.text[:comma] + d.text[comma+1:start]
	}
	if !strings.HasPrefix(after, "\n") && !strings.HasPrefix(after, "\r\n") {
		before += d.text[start:gone.start] // or what follows could end up in a comment
	}
	return before + after
}

// trail leads from the root to a value: each step is a container and the index of a child.
type trail []step

type step struct {
	container *hujson.Value
	index     int
}

func (s step) child() child { return children(s.container)[s.index] }

// prune removes the outermost value on the way that holds only the way's end.
func (d *document) prune(way trail) string {
	for _, at := range slices.Backward(way) {
		if !d.holdsOnly(at) {
			return d.remove(at.container, at.index)
		}
	}
	if isBlank(d.text[:d.root.StartOffset] + d.text[d.root.EndOffset:]) {
		return ""
	}
	return d.remove(&d.root, 0)
}

// holdsOnly reports whether the container has no comment and no other child.
func (d *document) holdsOnly(at step) bool {
	only := at.child()
	around := d.text[at.container.StartOffset+1:only.start] + d.text[only.value.EndOffset:at.container.EndOffset-1]
	return strings.Trim(around, jsonSpace+",") == ""
}
