package source

import "strings"

// Plain returns text without a BOM and with LF endings, for reading or comparing it. Its offsets are not the file's.
func Plain(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, BOM), "\r\n", "\n")
}
