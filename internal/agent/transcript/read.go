package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"os"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// A transcript can take hundreds of megabytes, so only its two ends are read.
const (
	headBytes = 256 << 10 // holds the first request, which follows the client's own instructions
	nearBytes = 1 << 20   // the last hundred calls or so, of which every row is read
	farBytes  = 8 << 20   // a long turn: this far from the end, only requests and plans are read

	pieceBytes = 2 << 20 // what one core looks through
)

// errNotUnderstood is returned for a file in which no row is of a known kind.
var errNotUnderstood = errors.New("its format is not understood")

// client is how one program keeps its transcripts.
type client struct {
	name string
	// list returns the transcripts, written after a moment, that may be of a run in root or below it.
	list func(env []string, root string, after time.Time) []file
	// mayMatter tells, with no parsing, whether a row far from the end may hold a request, a plan or a brief.
	mayMatter func(row []byte) bool
	read      func(r *recorder, row gjson.Result)
	// These name the variables that its shell commands get: one that is always set, and one with the run's ID.
	insideVariable, idVariable string
}

func clients() []client {
	return []client{
		{"claude", listClaude, mayMatterToClaude, readClaude, "CLAUDECODE", "CLAUDE_CODE_SESSION_ID"},
		{"codex", listCodex, mayMatterToCodex, readCodex, "CODEX_SANDBOX", "CODEX_THREAD_ID"},
		{"gemini", listGemini, mayMatterToGemini, readGemini, "GEMINI_CLI", ""},
	}
}

func (c client) readFile(f file) (*recorder, error) {
	opened, info, err := open(f.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	r := c.record(opened, info.Size(), f.dir)
	if !r.understood && info.Size() > 0 {
		return nil, errNotUnderstood
	}
	if r.EndedAt.IsZero() {
		r.EndedAt = info.ModTime()
	}
	return r, nil
}

// open refuses a pipe or a device, on which a read could wait for ever.
func open(path string) (*os.File, os.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, errNotUnderstood
	}
	opened, err := os.Open(path)
	return opened, info, err
}

func (c client) record(transcript io.ReaderAt, size int64, dir string) *recorder {
	r := &recorder{Run: Run{Agent: c.name, Ended: Unknown, Edits: map[string]time.Time{}}, calls: map[string]call{}}
	r.in(dir)
	var pieces []piece
	start := int64(0)
	if r.Partial = size > headBytes+farBytes; r.Partial {
		pieces, start = []piece{{from: 0, to: headBytes, limit: headBytes}}, size-farBytes
	}
	for ; start < size; start += pieceBytes {
		pieces = append(pieces, piece{from: start, to: start + pieceBytes, limit: size})
	}
	// Picking the rows takes most of the time, and only recording them has to go in order.
	picked := make([][]string, len(pieces))
	project.InParallel(len(pieces), func(i int) { picked[i] = c.pick(transcript, pieces[i], size-nearBytes) })
	for _, row := range slices.Concat(picked...) {
		c.read(r, gjson.Parse(row))
	}
	return r
}

// piece stands for the rows that start between two offsets. Its last one may run on up to limit.
type piece struct{ from, to, limit int64 }

// pick returns a piece's rows that are worth reading. The end of a row from the piece before is no valid JSON.
func (c client) pick(transcript io.ReaderAt, p piece, near int64) (picked []string) {
	for end, row := range rows(transcript, p.from, p.limit) {
		if (end > near || c.mayMatter(row)) && gjson.ValidBytes(row) {
			picked = append(picked, string(row))
		}
		if end >= p.to {
			break
		}
	}
	return picked
}

// rows yields each line between two offsets, with the offset of its end. The first
// and the last may be parts of lines. A line is good only until the next is read.
func rows(transcript io.ReaderAt, from, to int64) iter.Seq2[int64, []byte] {
	return func(yield func(int64, []byte) bool) {
		lines := bufio.NewScanner(io.NewSectionReader(transcript, from, to-from))
		lines.Buffer(make([]byte, min(to-from+1, 64<<10)), int(to-from)+1)
		end := from
		lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
			length, line, err := bufio.ScanLines(data, atEOF)
			end += int64(length) // with its line ending, of either kind
			return length, line, err
		})
		for lines.Scan() {
			if !yield(end, bytes.TrimPrefix(lines.Bytes(), []byte(source.BOM))) {
				return
			}
		}
	}
}

// lastRowsWith yields the rows in a file's last bytes that hold any of the words, each with the offset of its end.
// It is for hooks, which ask on every tool call.
func lastRowsWith(path string, length int64, words ...string) iter.Seq2[int64, gjson.Result] {
	return func(yield func(int64, gjson.Result) bool) {
		opened, info, err := open(path)
		if err != nil {
			return
		}
		defer func() { _ = opened.Close() }()
		for end, row := range rows(opened, max(info.Size()-length, 0), info.Size()) {
			if holds(row, words...) && gjson.ValidBytes(row) && !yield(end, gjson.Parse(string(row))) {
				return
			}
		}
	}
}

// rowStart is as much of a row as shows what kind it is.
func rowStart(row []byte) []byte { return row[:min(len(row), 448)] }

func holds(row []byte, words ...string) bool {
	for _, word := range words {
		if bytes.Contains(row, []byte(word)) {
			return true
		}
	}
	return false
}
