package content

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/program"
	"kairos/shared/text/rawjson"
)

// mostMessageTime is shorter than MostTime, since Mail's own text is there to fall back on.
const mostMessageTime = 10 * time.Second

// Reader is one run of kairos-reader, which answers one request.
type Reader struct {
	ctx   context.Context
	kill  context.CancelFunc
	input *io.PipeWriter
	// output and err are set once ended is closed.
	ended  chan struct{}
	output []byte
	err    error
}

// StartReader returns at once. Called before the script that fetches the input, it keeps
// the time that the program takes to start out of the call.
func StartReader(ctx context.Context) *Reader {
	running, kill := context.WithCancel(ctx)
	stdin, input := io.Pipe()
	r := &Reader{ctx: ctx, kill: kill, input: input, ended: make(chan struct{})}
	go func() {
		defer close(r.ended)
		defer stdin.Close()
		r.output, r.err = program.Reader.OutputFor(running, stdin)
	}()
	return r
}

// Stop ends the program, whether or not it was asked.
func (r *Reader) Stop() {
	r.kill()
	_ = r.input.Close()
}

// ask runs kairos-reader once.
func ask(ctx context.Context, limit time.Duration, request Request) (Answer, error) {
	reader := StartReader(ctx)
	defer reader.Stop()
	return reader.ask(limit, request)
}

// ask turns whatever the input does to the program into an error with the code unsupported.
func (r *Reader) ask(limit time.Duration, request Request) (answer Answer, err error) {
	timer := time.AfterFunc(limit, r.kill)
	_, _ = r.input.Write(rawjson.Of(request)) // if that fails, the way the program ended says why
	_ = r.input.Close()
	<-r.ended
	tookTooLong := !timer.Stop()
	err = r.err
	_, ran := errors.AsType[*program.Failure](err)
	switch {
	case err == nil:
	case r.ctx.Err() != nil:
		return answer, r.ctx.Err()
	case tookTooLong:
		return answer, unreadable("Reading the file took more than %d seconds.", int(limit.Seconds()))
	case ran:
		return answer, unreadable("The file is damaged, or takes more than %d MB of memory to read.", MostMemoryBytes>>20)
	default:
		return answer, fault.New(fault.Unavailable, "kairos-reader could not be started: %v.", err).WithFix("Download Kairos again, and run the install.sh that comes with it.")
	}
	if err := json.Unmarshal(r.output, &answer); err != nil {
		return answer, err
	}
	if answer.Refusal != nil {
		return answer, answer.Refusal
	}
	return answer, nil
}

// ParseMessage reads a message, as far as the source has it.
func ParseMessage(ctx context.Context, source Source) (Body, error) {
	answer, err := ask(ctx, mostMessageTime, Request{Source: &source})
	if fault.Is(err, fault.Unsupported) {
		return Body{Garbled: true, Unparsed: true}, nil
	}
	return answer.Body, err
}
