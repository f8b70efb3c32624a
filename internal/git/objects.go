package git

import (
	"bufio"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// Object is a commit, a tree or a blob. Its ID is empty if there is no such object.
type Object struct {
	ID      string
	Type    string
	Size    int
	Content string // empty past the reader's size limit
}

// Objects reads any number of objects through one process, for one goroutine at a time.
type Objects struct {
	repo   *Repo
	limit  int
	ctx    context.Context
	cancel context.CancelFunc
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr strings.Builder
	err    error // why the process ended
}

// OpenObjects starts the process. Close ends it.
func (r *Repo) OpenObjects(sizeLimit int) (*Objects, error) {
	o := &Objects{repo: r, limit: sizeLimit}
	return o, o.start()
}

func (o *Objects) start() error {
	o.ctx, o.cancel = context.WithTimeout(context.Background(), deadline)
	o.cmd = o.repo.command(o.ctx, historyCommand("cat-file", "--batch")...)
	o.cmd.Stderr = &o.stderr
	in, inErr := o.cmd.StdinPipe()
	out, outErr := o.cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, o.cmd.Start()); err != nil {
		defer o.cancel()
		return failure(o.ctx, o.cmd.Args[1:], err, "")
	}
	o.in, o.out = in, bufio.NewReader(out)
	return nil
}

// Commit returns the ID of the commit that a revision names, or "".
func (o *Objects) Commit(revision string) (string, error) {
	if o.err != nil {
		return "", o.err
	}
	object, err := o.Read(revision)
	if ExitCode(err) > 0 { // git dies of some that name nothing, such as "@{upstream}"
		*o = Objects{repo: o.repo, limit: o.limit}
		o.err = o.start()
		return "", o.err
	}
	if object.ID != "" && object.Type != "commit" { // a second step, because nothing may follow ":/subject"
		object, err = o.Read(object.ID + "^{commit}")
	}
	return object.ID, err
}

// Read returns the object that name stands for: an ID, "main^{commit}" or "HEAD:README.md".
func (o *Objects) Read(name string) (Object, error) {
	if o.err != nil || strings.ContainsAny(name, "\r\n\x00") {
		return Object{}, o.err
	}
	object, err := o.read(name)
	if err != nil {
		o.Close()
		o.err = cmp.Or(o.err, err)
	}
	return object, o.err
}

func (o *Objects) read(name string) (Object, error) {
	if _, err := io.WriteString(o.in, name+"\n"); err != nil {
		return Object{}, err
	}
	header, err := o.out.ReadString('\n')
	object := parseObjectHeader(header)
	if object.ID == "" {
		return object, err
	}
	if object.Size > o.limit {
		_, err = o.out.Discard(object.Size + 1)
		return object, err
	}
	content := make([]byte, object.Size+1) // a line feed follows
	_, err = io.ReadFull(o.out, content)
	object.Content = string(content[:object.Size])
	return object, err
}

// Close ends the process and waits for it.
func (o *Objects) Close() {
	if o.cmd.Process != nil && o.cmd.ProcessState == nil {
		_ = o.in.Close() // Wait reports what matters
		err := o.cmd.Wait()
		o.err = failure(o.ctx, o.cmd.Args[1:], err, o.stderr.String())
		o.cancel()
	}
}

// parseObjectHeader reads "ID TYPE SIZE". Any other answer ends in a word, such as "missing".
func parseObjectHeader(line string) Object {
	fields := strings.Fields(line)
	if len(fields) != 3 {
		return Object{}
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil {
		return Object{}
	}
	return Object{ID: fields[0], Type: fields[1], Size: size}
}

// Sizes returns the size of each of the objects that exists, without unpacking any.
func (r *Repo) Sizes(ids []string) (map[string]int, error) {
	out, err := r.runWithInput(strings.Join(ids, "\n")+"\n", historyCommand("cat-file", "--batch-check", "--buffer")...)
	sizes := make(map[string]int, len(ids))
	for line := range strings.Lines(out) {
		if object := parseObjectHeader(line); object.ID != "" {
			sizes[object.ID] = object.Size
		}
	}
	return sizes, err
}

// IsBlob reports whether id names the blob that holds the parts, joined.
func IsBlob(id string, parts ...[]byte) bool {
	return BlobID(len(id) == hex.EncodedLen(sha256.Size), parts...) == id
}

// BlobID returns the name that git gives the parts, joined.
func BlobID(usesSHA256 bool, parts ...[]byte) string {
	hash := sha1.New()
	if usesSHA256 {
		hash = sha256.New()
	}
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	hash.Write(fmt.Appendf(nil, "blob %d\x00", size))
	for _, part := range parts {
		hash.Write(part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
