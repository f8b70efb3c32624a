package project

import "strings"

// retry is where matching goes on if a star has to take more of the name.
type retry struct{ pattern, name string }

// matchesPattern matches a path as git does for .gitignore. The glob libraries differ from it: git
// compares bytes, has [[:digit:]] and no {a,b}, and lets no set match a slash.
//
// A star first takes nothing. At a mismatch the last "*" takes one more byte or, if it has
// reached a slash, the last "**/" takes one more folder. No earlier star need ever take more.
func matchesPattern(pattern, name string) bool {
	var star, folders retry
	for whole := pattern; pattern != "" || name != ""; {
		if rest := strings.TrimLeft(pattern, "*"); rest != pattern {
			before := whole[:len(whole)-len(pattern)]
			crosses := strings.HasPrefix(pattern, "**") && (before == "" || strings.HasSuffix(before, "/"))
			switch {
			case crosses && rest == "":
				return true
			case crosses && rest[0] == '/':
				pattern, star, folders = rest[1:], retry{}, retry{rest[1:], name}
				continue
			case crosses && strings.HasPrefix(rest, `\/`): // at least one folder
				folders = retry{pattern, name}
			}
			pattern, star = rest, retry{rest, name}
		} else if rest, ok := matchFirstByte(pattern, name); ok {
			pattern, name = rest, name[1:]
		} else if star.name != "" && star.name[0] != '/' {
			star.name = star.name[1:]
			pattern, name = star.pattern, star.name
		} else if _, below, ok := strings.Cut(folders.name, "/"); ok {
			pattern, name, folders.name, star = folders.pattern, below, below, retry{}
		} else {
			return false
		}
	}
	return true
}

// matchFirstByte matches the name's first byte, and returns what is left of the pattern.
func matchFirstByte(pattern, name string) (rest string, ok bool) {
	if pattern == "" || name == "" {
		return "", false
	}
	switch pattern[0] {
	case '?':
		return pattern[1:], name[0] != '/'
	case '[':
		rest, ok = matchSet(pattern[1:], name[0])
		return rest, ok && name[0] != '/'
	}
	c, rest := cutByte(pattern)
	return rest, c == name[0]
}

// cutByte takes a byte that may be escaped. After a lone backslash it is 0, which no name holds.
func cutByte(pattern string) (c byte, rest string) {
	if pattern = strings.TrimPrefix(pattern, `\`); pattern == "" {
		return 0, ""
	}
	return pattern[0], pattern[1:]
}

// matchSet reads what follows a "[". A set that is not closed, or has an unknown class, matches nothing.
func matchSet(set string, c byte) (rest string, ok bool) {
	negated := strings.HasPrefix(set, "!") || strings.HasPrefix(set, "^")
	if negated {
		set = set[1:]
	}
	for found := false; set != ""; {
		inner, after, _ := strings.Cut(set, "]")
		if len(inner) > 2 && strings.HasPrefix(inner, "[:") && strings.HasSuffix(inner, ":") {
			members := posixClass(inner[2 : len(inner)-1])
			if members == "" {
				break
			}
			_, inClass := matchSet(members+"]", c)
			set, found = after, found || inClass
		} else {
			var first, last byte
			if first, set = cutByte(set); strings.HasPrefix(set, "-") && !strings.HasPrefix(set, "-]") {
				last, set = cutByte(set[1:])
			}
			found = found || c == first || first < c && c <= last
		}
		if rest, isClosed := strings.CutPrefix(set, "]"); isClosed { // a "]" that comes first is a member
			return rest, found != negated
		}
	}
	return "", false
}

func posixClass(name string) string {
	return map[string]string{
		"alnum": "0-9A-Za-z", "alpha": "A-Za-z", "blank": " \t", "cntrl": "\x01-\x1f\x7f", "digit": "0-9",
		"graph": `\!-~`, "lower": "a-z", "print": " -~", "punct": "{-~!-/:-@[-`", "space": " \t\n\r",
		"upper": "A-Z", "xdigit": "0-9A-Fa-f",
	}[name]
}
