package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/agentpack/agentpack/internal/safefile"
)

// maxMessage holds the largest file that we read, even if JSON escapes every byte of it.
const maxMessage = 8 * safefile.MaxSize

// message is a request, a notification (no ID) or a response (no Method). We read
// them ourselves because jsonrpc2.Conn ends the session at the first malformed one.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  json.RawMessage `json:"error"`

	fault *jsonrpc2.Error // set if it is malformed
}

// readMessage fails only when the stream does.
func readMessage(in *bufio.Reader) (message, error) {
	length, err := readHeader(in)
	if err != nil {
		return message{}, err
	}
	if length > maxMessage {
		_, err := in.Discard(length)
		return message{fault: rpcError(jsonrpc2.CodeInvalidRequest, "the message is larger than %d MiB", maxMessage>>20)}, err
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(in, body); err != nil {
		return message{}, err
	}
	var m message
	err = json.Unmarshal(body, &m)
	if _, broken := errors.AsType[*json.SyntaxError](err); broken {
		m.fault = rpcError(jsonrpc2.CodeParseError, "the message is not JSON: %v", err)
	} else if err != nil || m.Method == "" && m.Result == nil && m.Error == nil {
		m.fault = rpcError(jsonrpc2.CodeInvalidRequest, "the message is neither a request nor a response")
	}
	return m, nil
}

// readHeader returns the length of the next body. It looks for the field anywhere
// in a line, because a body with a wrong or absent length runs into the next header.
func readHeader(in *bufio.Reader) (int, error) {
	const field = "content-length:"
	length := -1
	for {
		raw, err := in.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
		line := strings.ToLower(strings.TrimSpace(string(raw)))
		if line == "" && length >= 0 {
			return length, nil
		}
		if i := strings.LastIndex(line, field); i >= 0 {
			if length, err = strconv.Atoi(strings.TrimSpace(line[i+len(field):])); err != nil {
				length = -1
			}
		}
	}
}

func rpcError(code int64, format string, args ...any) *jsonrpc2.Error {
	return &jsonrpc2.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// writer sends messages, and keeps the first error for the main loop to end on.
type writer struct {
	out *bufio.Writer
	err error
}

func (w *writer) send(fields object) {
	fields["jsonrpc"] = "2.0"
	if w.err == nil {
		w.err = errors.Join(jsonrpc2.VSCodeObjectCodec{}.WriteObject(w.out, fields), w.out.Flush())
	}
}

func (w *writer) notify(method string, params any) {
	w.send(object{"method": method, "params": params})
}

func (w *writer) reply(id json.RawMessage, result any, fault *jsonrpc2.Error) {
	if fault != nil {
		w.send(object{"id": id, "error": fault})
	} else {
		w.send(object{"id": id, "result": result})
	}
}
