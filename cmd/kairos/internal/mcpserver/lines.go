package mcpserver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"kairos/shared/text/lazy"
	"kairos/shared/tool"
)

// longestLine leaves room for the envelope, so that a request just above the limit is
// refused as a tool's result.
const longestLine = 3 * tool.MaxRequest

// line is one line of input. Of one that is too long, text holds only the two ends.
type line struct {
	text    []byte
	tooLong bool
}

// readLines sends the lines that are not blank, and closes the channel when the input ends.
func readLines(in io.Reader) <-chan line {
	lines := make(chan line)
	go func() {
		defer close(lines)
		reader := bufio.NewReaderSize(in, 64<<10)
		for {
			next, err := readLine(reader)
			if len(next.text) > 0 {
				lines <- next
			}
			if err != nil {
				return
			}
		}
	}()
	return lines
}

func readLine(reader *bufio.Reader) (line, error) {
	// The request's id stands near one of the ends.
	const keptEnd = 200
	var read line
	for {
		chunk, err := reader.ReadSlice('\n')
		read.text = append(read.text, chunk...)
		if len(read.text) > longestLine {
			read.tooLong = true
		}
		if read.tooLong && len(read.text) > 2*keptEnd {
			read.text = append(read.text[:keptEnd], read.text[len(read.text)-keptEnd:]...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			read.text = bytes.TrimSpace(bytes.TrimPrefix(read.text, []byte("\ufeff")))
			return read, err
		}
	}
}

// outerID finds a request's id where clients put it: before its params, or last.
var outerID = lazy.Regexp(`^\{[^{]*?"id"\s*:\s*(\d+|"[^"\\]*")\s*[,}]|[^{\s]\s*,\s*"id"\s*:\s*(\d+|"[^"\\]*")\s*\}$`)

// guessID is the id of a request that cannot be decoded, or null.
func guessID(text []byte) json.RawMessage {
	if match := outerID().FindSubmatch(text); match != nil {
		if id := bytes.Join(match[1:], nil); json.Valid(id) {
			return id
		}
	}
	return json.RawMessage("null")
}
