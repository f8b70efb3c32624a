package commands

import "mvdan.cc/sh/v3/syntax"

// HereDocument returns the here-document that a call from Split(text) reads, as
// it is written, or "" if there is none.
func HereDocument(text string, call Call) (document string) {
	file, err := parse(text)
	if err != nil {
		return ""
	}
	for node := range syntax.Preorder(file) {
		stmt, ok := node.(*syntax.Stmt)
		if !ok || stmt.Cmd == nil || rangeOf(stmt.Cmd, 0) != call.Range {
			continue
		}
		for _, redirect := range stmt.Redirs {
			if redirect.Hdoc != nil {
				document = hereText(text, redirect.Hdoc)
			}
		}
	}
	return document
}

func hereText(text string, body *syntax.Word) (document string) {
	for _, part := range body.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			document += literal.Value
		} else if r := rangeOf(part, 0); r.Start <= r.End && r.End <= len(text) {
			document += text[r.Start:r.End]
		}
	}
	return document
}
