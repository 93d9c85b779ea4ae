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

var errReaderDied = unreadable("The file is damaged, or takes more than %d MB of memory to read.", MostMemoryBytes>>20)

// ask gives a stranger's message or file a process of its own. Whatever the input does to that
// process becomes an error with the code unsupported.
func ask(ctx context.Context, limit time.Duration, request Request) (answer Answer, err error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	output, err := program.Reader.Output(limited, rawjson.Of(request))
	switch {
	case ctx.Err() != nil:
		return Answer{}, ctx.Err()
	case limited.Err() != nil:
		return Answer{}, unreadable("Reading the file took more than %d seconds.", int(limit.Seconds()))
	case err != nil && program.Status(err) == 0:
		return Answer{}, fault.New(fault.Unavailable, "kairos-reader could not be started: %v.", err).
			WithFix("Download Kairos again, and run the install.sh that comes with it.")
	case err != nil || json.Unmarshal(output, &answer) != nil:
		return Answer{}, errReaderDied
	case answer.Refusal != nil:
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
