package mcpserver

import (
	"encoding/json"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"kairos/shared/api/front"
	"kairos/shared/text/rawjson"
)

// answers writes to the client, and knows which of its requests are still open.
type answers struct {
	mu      sync.Mutex
	out     io.Writer
	open    map[jsonrpc.ID]openRequest
	batches map[jsonrpc.ID]*batch
}

type openRequest struct {
	// endless marks a subscription, which is answered only when it is ended.
	endless   bool
	cancelled bool
}

// batch collects the answers that go out together.
type batch struct {
	missing int
	answers []json.RawMessage
}

func newAnswers(out io.Writer) *answers {
	return &answers{out: out, open: map[jsonrpc.ID]openRequest{}, batches: map[jsonrpc.ID]*batch{}}
}

// track records a request or a cancellation on its way to the SDK.
func (a *answers) track(request *jsonrpc.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if request.IsCall() {
		a.open[request.ID] = openRequest{endless: request.Method == "subscriptions/listen"}
		return
	}
	var params mcp.CancelledParams
	if request.Method != "notifications/cancelled" || json.Unmarshal(request.Params, &params) != nil {
		return
	}
	id, _ := jsonrpc.MakeID(params.RequestID) // an invalid id is that of no open request
	if _, isOpen := a.open[id]; isOpen {
		a.open[id] = openRequest{cancelled: true}
	}
}

func (a *answers) expectBatch(calls []jsonrpc.ID, rejected []json.RawMessage) {
	a.mu.Lock()
	defer a.mu.Unlock()
	together := &batch{missing: len(calls), answers: rejected}
	for _, id := range calls {
		a.batches[id] = together
	}
	_ = a.writeIfComplete(together) // the next answer meets the same error
}

// write sends one of the SDK's messages, except the answer to a cancelled request.
func (a *answers) write(message jsonrpc.Message) error {
	encoded, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	response, isResponse := message.(*jsonrpc.Response)
	if !isResponse {
		return a.writeLine(encoded)
	}
	wanted := !a.open[response.ID].cancelled
	together := a.batches[response.ID]
	delete(a.open, response.ID)
	delete(a.batches, response.ID)
	if together != nil {
		together.missing--
		if wanted {
			together.answers = append(together.answers, encoded)
		}
		return a.writeIfComplete(together)
	}
	if !wanted {
		return nil
	}
	return a.writeLine(encoded)
}

// send writes an answer that is not the SDK's.
func (a *answers) send(answer json.RawMessage) {
	a.mu.Lock()
	defer a.mu.Unlock()
	_ = a.writeLine(answer) // the next answer meets the same error
}

func (a *answers) writeIfComplete(together *batch) error {
	if together.missing > 0 || len(together.answers) == 0 {
		return nil
	}
	return a.writeLine(rawjson.Of(together.answers))
}

func (a *answers) writeLine(text []byte) error {
	_, err := a.out.Write(append(text, '\n'))
	return err
}

// awaitOpenCalls returns when every call has been answered or has run out of time.
func (a *answers) awaitOpenCalls(stop <-chan struct{}) {
	giveUp := time.After(front.CallTime)
	for a.hasOpenCalls() {
		select {
		case <-time.After(2 * time.Millisecond):
		case <-giveUp:
			return
		case <-stop:
			return
		}
	}
}

func (a *answers) hasOpenCalls() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, request := range a.open {
		if !request.endless {
			return true
		}
	}
	return false
}
