//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

const (
	keystrokes    = 200
	keystrokeName = "lsp keystroke, 95th percentile"
)

type object = map[string]any

// measureKeystrokes types into the root AGENTS.md, grown to the 32 KiB budget, and
// times each change until its diagnostics arrive from a real `agentpack lsp`.
func (b *bench) measureKeystrokes(dir string) (figure, error) {
	name, err := filepath.EvalSymlinks(filepath.Join(dir, "AGENTS.md"))
	if err != nil {
		return figure{}, err
	}
	saved, err := os.ReadFile(name)
	if err != nil {
		return figure{}, err
	}
	text := strings.Repeat(string(saved)+"\n", 32<<10/len(saved)+1)[:32<<10-keystrokes]
	text = text[:strings.LastIndexByte(text, '\n')+1]
	uri := (&url.URL{Scheme: "file", Path: name}).String()

	server := command(dir, b.agentpack, "lsp")
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return figure{}, err
	}
	var codec jsonrpc2.VSCodeObjectCodec
	replies := bufio.NewReader(out)
	send := func(method string, params object, id ...int) {
		message := object{"jsonrpc": "2.0", "method": method, "params": params}
		if len(id) > 0 {
			message["id"] = id[0]
		}
		err = errors.Join(err, codec.WriteObject(in, message))
	}
	await := func(version int) {
		for err == nil {
			var message struct {
				Params struct {
					URI         string
					Version     int
					Diagnostics json.RawMessage
				}
			}
			if err = codec.ReadObject(replies, &message); message.Params.URI == uri && message.Params.Version == version {
				return
			}
		}
	}

	send("initialize", object{"capabilities": object{}}, 1)
	send("initialized", object{})
	send("textDocument/didOpen",
		object{"textDocument": object{"uri": uri, "languageId": "markdown", "version": 1, "text": text}})
	await(1)
	var times []time.Duration
	for version := 2; len(times) < keystrokes && err == nil; version++ {
		time.Sleep(20 * time.Millisecond) // a very fast typist
		text += "x"
		start := time.Now()
		send("textDocument/didChange",
			object{"textDocument": object{"uri": uri, "version": version}, "contentChanges": []object{{"text": text}}})
		await(version)
		times = append(times, time.Since(start))
	}
	send("shutdown", nil, 2)
	send("exit", nil)
	if err := errors.Join(err, in.Close(), server.Wait()); err != nil {
		return figure{}, fmt.Errorf("lsp: %w", err)
	}
	cpu := (server.ProcessState.UserTime() + server.ProcessState.SystemTime()) / keystrokes
	return figure{keystrokeName, percentile(times, 95), cpu, peakMB(server.ProcessState)}, nil
}
