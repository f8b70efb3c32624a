package git

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync"
)

// Cache keeps answers that cannot change, such as what a commit removed, in one
// file under the git directory. A key must name all that its answer rests on.
//
// A file that is absent, damaged or read-only only makes the cache empty, so no
// call returns an error. It is safe for concurrent use.
type Cache struct {
	file  string
	limit int

	mutex   sync.Mutex
	entries map[string]cacheEntry
	changed bool
}

type cacheEntry struct {
	answer string
	used   bool // by this process
}

// OpenCache reads the cache of a name, which should end in the version of its
// format. Its file never grows past limit bytes.
func (r *Repo) OpenCache(name string, limit int) *Cache {
	file := filepath.Join(r.sharedDir(), "agentpack", "cache", name)
	c := &Cache{file: file, limit: limit, entries: map[string]cacheEntry{}}
	if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() && info.Size() <= int64(limit) {
		data, _ := os.ReadFile(file) // what was not read fails the checksum
		c.decode(data)
	}
	return c
}

// Get returns the answer for a key, and whether there is one.
func (c *Cache) Get(key string) (string, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	entry, found := c.entries[key]
	if found && !entry.used {
		c.entries[key] = cacheEntry{entry.answer, true}
	}
	return entry.answer, found
}

// Put records an answer in memory.
func (c *Cache) Put(key, answer string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.entries[key], c.changed = cacheEntry{answer, true}, true
}

// Save writes the file if an answer was added. Past the limit, it keeps only
// those that this process used. Of two processes that save at once, one wins.
func (c *Cache) Save() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.changed {
		return
	}
	c.changed = false
	data, complete := c.encode(false)
	if !complete {
		data, _ = c.encode(true)
	}
	// A write that is torn, or mixed with another's, fails the checksum.
	if os.MkdirAll(filepath.Dir(c.file), 0o777) == nil {
		_ = os.Remove(c.file) // so that a symlink in its place is not followed
		_ = os.WriteFile(c.file, data, 0o666)
	}
}

// encode gives each key and answer after its length, and then a checksum.
func (c *Cache) encode(onlyUsed bool) (data []byte, complete bool) {
	complete = true
	for key, entry := range c.entries {
		if onlyUsed && !entry.used {
			continue
		}
		longer := appendField(appendField(data, key), entry.answer)
		if len(longer)+crc32.Size > c.limit {
			complete = false
			continue
		}
		data = longer
	}
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), complete
}

func appendField(data []byte, field string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(field))), field...)
}

func (c *Cache) decode(data []byte) {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return
	}
	text := string(data[:end])
	var fields []string
	for at := 0; at < end; {
		length, width := binary.Uvarint(data[at:end])
		if at += width; width <= 0 || length > uint64(end-at) {
			return
		}
		fields = append(fields, text[at:at+int(length)])
		at += int(length)
	}
	c.entries = make(map[string]cacheEntry, len(fields)/2)
	for ; len(fields) >= 2; fields = fields[2:] {
		c.entries[fields[0]] = cacheEntry{answer: fields[1]}
	}
}
