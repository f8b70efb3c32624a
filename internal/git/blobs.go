package git

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Blob returns the content of one object.
func (r *Repo) Blob(object string) (string, error) {
	return r.run("cat-file", "blob", "--end-of-options", object)
}

// StreamBlobs hands each entry its content in turn, without holding it in memory.
func (r *Repo) StreamBlobs(entries []TreeEntry, use func(TreeEntry, io.Reader) error) error {
	if len(entries) == 0 {
		return nil
	}
	var input strings.Builder
	for _, entry := range entries {
		input.WriteString(entry.Object + "\n")
	}
	args := []string{"cat-file", "--batch=%(objectsize)", "--buffer"}
	return r.stream(input.String(), args, func(batch *bufio.Reader) error {
		return splitBlobs(batch, entries, use)
	})
}

func splitBlobs(batch *bufio.Reader, entries []TreeEntry, use func(TreeEntry, io.Reader) error) error {
	for _, entry := range entries {
		header, _ := batch.ReadString('\n') // an early end leaves no size to read
		size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
		if err != nil {
			return fmt.Errorf("%s: git does not have its content, object %s", entry.Path, entry.Object)
		}
		content := &exactReader{io.LimitedReader{R: batch, N: size}}
		if err := use(entry, content); err != nil {
			return err
		}
		if _, err := batch.Discard(int(content.N) + len("\n")); err != nil {
			return err
		}
	}
	return nil
}

// exactReader fails if git stops early, so that half a file is never taken for all of it.
type exactReader struct{ io.LimitedReader }

func (e *exactReader) Read(buffer []byte) (int, error) {
	n, err := e.LimitedReader.Read(buffer)
	if errors.Is(err, io.EOF) && e.N > 0 {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
