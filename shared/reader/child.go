package reader

import (
	"context"
	"encoding/json"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/program"
	"kairos/shared/text/rawjson"
)

// mostMessageTime is shorter than MostTime, since Mail's own text is there to fall back on.
const mostMessageTime = 10 * time.Second

// child is one run of kairos-reader, which answers one request after the other.
type child struct {
	*program.Running
	answers *json.Decoder
}

func startReader() (*child, error) {
	running, err := program.Reader.Start(context.Background(), nil)
	if err != nil {
		return nil, fault.New(fault.Unavailable, "kairos-reader could not be started: %v.", err).WithFix("Download Kairos again, and run the install.sh that comes with it.")
	}
	return &child{Running: running, answers: json.NewDecoder(running.Output)}, nil
}

func (r *child) stop() {
	r.Kill()
	r.Wait()
}

// ask gives a stranger's message or file a process of its own.
func ask(ctx context.Context, limit time.Duration, request Request) (Answer, error) {
	r, err := startReader()
	if err != nil {
		return Answer{}, err
	}
	defer r.stop()
	return r.ask(ctx, limit, request)
}

var errReaderDied = unreadable("The file is damaged, or takes more than %d MB of memory to read.", MostMemoryBytes>>20)

// ask turns whatever the input does to the program into an error with the code unsupported.
func (r *child) ask(ctx context.Context, limit time.Duration, request Request) (answer Answer, err error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer context.AfterFunc(limited, r.Kill)()
	_, _ = r.Input.Write(rawjson.Of(request)) // if that fails, so does reading the answer
	err = r.answers.Decode(&answer)
	switch {
	case err == nil && answer.Refusal != nil:
		return answer, answer.Refusal
	case err == nil:
		return answer, nil
	case ctx.Err() != nil:
		return Answer{}, ctx.Err()
	case limited.Err() != nil:
		return Answer{}, unreadable("Reading the file took more than %d seconds.", int(limit.Seconds()))
	}
	return Answer{}, errReaderDied
}

// ParseMessage reads a message, as far as the source has it.
func ParseMessage(ctx context.Context, source Source) (Body, error) {
	answer, err := ask(ctx, mostMessageTime, Request{Source: &source})
	if fault.Is(err, fault.Unsupported) {
		return Body{Garbled: true, Unparsed: true}, nil
	}
	return answer.Body, err
}
