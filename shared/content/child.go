package content

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"kairos/shared/fault"
	"kairos/shared/macos/program"
	"kairos/shared/text/rawjson"
)

// mostMessageTime is shorter than MostTime, since Mail's own text is there to fall back on.
const mostMessageTime = 10 * time.Second

// ask runs kairos-reader once. Whatever the input does to it is an error with the code unsupported.
func ask(ctx context.Context, limit time.Duration, request Request) (answer Answer, err error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	output, err := program.Reader.Output(limited, rawjson.Of(request))
	_, ran := errors.AsType[*program.Failure](err)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return answer, ctx.Err()
	case limited.Err() != nil:
		return answer, unreadable("Reading the file took more than %d seconds.", int(limit.Seconds()))
	case ran:
		return answer, unreadable("The file is damaged, or takes more than %d MB of memory to read.", MostMemoryBytes>>20)
	default:
		return answer, fault.New(fault.Unavailable, "kairos-reader could not be started: %v.", err).WithFix("Download Kairos again, and run the install.sh that comes with it.")
	}
	if err := json.Unmarshal(output, &answer); err != nil {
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
