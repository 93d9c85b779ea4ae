package mcpserver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"kairos/shared/gate"
	"kairos/shared/lazy"
	"kairos/shared/rawjson"
	"kairos/shared/tool"
)

// longestLine leaves room for the envelope, so that a request just above the limit is
// refused as a tool's result.
const longestLine = 3 * tool.MaxRequest

// stream stands between stdio and the SDK, which would end the connection without a word at
// the first bad line, and drop the answers still owed when the input ends.
type stream struct {
	in      *bufio.Reader
	pending []byte

	mu  sync.Mutex
	out io.Writer
	// owed holds the ids of the requests that have no answer yet.
	owed map[jsonrpc.ID]bool
}

func newStream(in io.Reader, out io.Writer) *stream {
	return &stream{in: bufio.NewReaderSize(in, 64<<10), out: out, owed: map[jsonrpc.ID]bool{}}
}

func (s *stream) Read(into []byte) (int, error) {
	for len(s.pending) == 0 {
		line, whole, err := s.nextLine()
		if len(line) > 0 && s.admit(line, whole) {
			s.pending = append(line, '\n')
		} else if err != nil {
			s.awaitAnswers()
			return 0, err
		}
	}
	n := copy(into, s.pending)
	s.pending = s.pending[n:]
	return n, nil
}

// nextLine keeps only the two ends of a line that is too long, where its id may be.
func (s *stream) nextLine() (line []byte, whole bool, err error) {
	const end = 200
	for whole = true; ; {
		chunk, err := s.in.ReadSlice('\n')
		if line = append(line, chunk...); len(line) > longestLine || !whole && len(line) > 2*end {
			line, whole = append(line[:end], line[len(line)-end:]...), false
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), whole, err
		}
	}
}

func (s *stream) admit(line []byte, whole bool) bool {
	switch {
	case !whole:
		return s.reject(line, jsonrpc.CodeInvalidRequest, tool.ErrTooLarge.Message+" "+tool.ErrTooLarge.Fix)
	case !json.Valid(line):
		return s.reject(line, jsonrpc.CodeParseError, "The line is not valid JSON. Send one JSON-RPC message on each line.")
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		return s.reject(line, jsonrpc.CodeInvalidRequest, "The line is not a JSON-RPC 2.0 message. Send one on each line, not a batch.")
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.owed[request.ID] = true
	}
	return true
}

// outerID finds a request's id where clients put it: before its params, or last.
var outerID = lazy.Regexp(`^\{[^{]*?"id"\s*:\s*(\d+|"[^"\\]*")\s*[,}]|[^{\s]\s*,\s*"id"\s*:\s*(\d+|"[^"\\]*")\s*\}$`)

func (s *stream) reject(line []byte, code int64, message string) bool {
	id := json.RawMessage("null")
	if match := outerID().FindSubmatch(line); match != nil && json.Valid(append(match[1], match[2]...)) {
		id = append(match[1], match[2]...)
	}
	_, _ = s.Write(append(rawjson.Of(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: message}}), '\n'))
	return false
}

// answerID finds the id at the start of a response as the SDK writes it.
var answerID = lazy.Regexp(`^\{"jsonrpc":"2.0","id":(-?\d+|"(?:[^"\\]|\\.)*"),"(?:result|error)"`)

func (s *stream) Write(message []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if match := answerID().FindSubmatch(message[:min(len(message), 400)]); match != nil {
		var value any
		_ = json.Unmarshal(match[1], &value)
		id, _ := jsonrpc.MakeID(value)
		delete(s.owed, id)
	}
	return s.out.Write(message)
}

func (s *stream) awaitAnswers() {
	for giveUp := time.Now().Add(gate.CallTime); time.Now().Before(giveUp); time.Sleep(2 * time.Millisecond) {
		s.mu.Lock()
		owed := len(s.owed)
		s.mu.Unlock()
		if owed == 0 {
			return
		}
	}
}

func (*stream) Close() error { return nil }
