package mcpserver

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/shared/macos/footprint"
	"kairos/shared/text/rawjson"
	"kairos/shared/tool"
)

// batchRevision is the one revision of MCP under which a server must accept batches.
const batchRevision = "2025-03-26"

// stdio is the transport. The SDK's own would end the connection without a word at the first
// bad line, answer a cancelled call, and drop the answers still owed when the input ends.
type stdio struct {
	lines   <-chan line
	answers *answers
	// queued holds the messages that were read and not yet handed to the SDK.
	queued         []jsonrpc.Message
	acceptsBatches bool
}

func newStdio(in io.Reader, out io.Writer) *stdio {
	return &stdio{lines: readLines(in), answers: newAnswers(out)}
}

// wantsNewSession reports that the last session ended at a handshake, not with the input.
func (s *stdio) wantsNewSession() bool { return len(s.queued) > 0 }

// Connect starts a session.
func (s *stdio) Connect(context.Context) (mcp.Connection, error) {
	closed := make(chan struct{})
	return &session{stdio: s, closed: closed, close: sync.OnceFunc(func() { close(closed) })}, nil
}

// session is the transport as one of the SDK's sessions sees it.
type session struct {
	*stdio
	started bool
	closed  chan struct{}
	close   func()
}

func (s *session) Read(ctx context.Context) (jsonrpc.Message, error) {
	for len(s.queued) == 0 {
		select {
		case next, more := <-s.lines:
			if !more {
				return s.end()
			}
			s.admit(next)
		case <-s.closed:
			return nil, io.EOF
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	message := s.queued[0]
	if request, ok := message.(*jsonrpc.Request); ok {
		if request.Method == "initialize" {
			// A client that probed with server/discover may fall back to the handshake. The
			// SDK keeps a session at its first revision, so the handshake gets a new one.
			if s.started {
				return s.end()
			}
			var params mcp.InitializeParams
			_ = json.Unmarshal(request.Params, &params) // the SDK reports bad params
			s.acceptsBatches = params.ProtocolVersion == batchRevision
		}
		s.answers.track(request)
	}
	s.started = true
	s.queued = slices.Delete(s.queued, 0, 1)
	return message, nil
}

func (s *session) end() (jsonrpc.Message, error) {
	s.answers.awaitOpenCalls(s.closed)
	return nil, io.EOF
}

func (s *session) Write(_ context.Context, message jsonrpc.Message) error {
	defer footprint.ReleaseWhenIdle()
	return s.answers.write(message)
}

func (s *session) Close() error {
	s.close()
	return nil
}

func (*session) SessionID() string { return "" }

// admit queues the messages of a line, or answers it with an error.
func (s *stdio) admit(next line) {
	const oneEach = "Send one JSON-RPC message on each line."
	switch {
	case next.tooLong:
		s.answers.send(rejection(next.text, jsonrpc.CodeInvalidRequest, tool.ErrTooLarge.Message+" "+tool.ErrTooLarge.Fix))
	case !json.Valid(next.text):
		s.answers.send(rejection(next.text, jsonrpc.CodeParseError, "The line is not valid JSON. "+oneEach))
	case next.text[0] == '[':
		members, _ := rawjson.Items(next.text)
		if !s.acceptsBatches || len(members) == 0 {
			s.answers.send(rejection(nil, jsonrpc.CodeInvalidRequest, "Only MCP "+batchRevision+" has batches, and none may be empty. "+oneEach))
			return
		}
		s.admitBatch(members)
	default:
		message, err := jsonrpc.DecodeMessage(next.text)
		if err != nil {
			s.answers.send(notAMessage(next.text))
			return
		}
		s.queued = append(s.queued, message)
	}
}

func (s *stdio) admitBatch(members []json.RawMessage) {
	var calls []jsonrpc.ID
	var rejected []json.RawMessage
	for _, member := range members {
		message, err := jsonrpc.DecodeMessage(member)
		if err != nil {
			rejected = append(rejected, notAMessage(member))
			continue
		}
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			if request.Method == "initialize" || slices.Contains(calls, request.ID) {
				rejected = append(rejected, rejection(member, jsonrpc.CodeInvalidRequest, "A batch cannot hold initialize, or one id twice."))
				continue
			}
			calls = append(calls, request.ID)
		}
		s.queued = append(s.queued, message)
	}
	s.answers.expectBatch(calls, rejected)
}

func notAMessage(text []byte) json.RawMessage {
	return rejection(text, jsonrpc.CodeInvalidRequest, "This is not a JSON-RPC 2.0 message.")
}

// rejection answers text that never reaches the SDK.
func rejection(text []byte, code int64, message string) json.RawMessage {
	return rawjson.Of(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", guessID(text), jsonrpc.Error{Code: code, Message: message}})
}
