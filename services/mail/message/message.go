// Package message reads a message's headers, and tells what its author wrote from what is
// quoted. kairos-reader parses the rest.
package message

import (
	"context"

	"kairos/shared/reader"
)

type (
	// Body is a message's whole text and its files.
	Body = reader.Body
	// Attachment is a file in a message.
	Attachment = reader.Attachment
)

// Parse reads the message, as far as the source has it.
func (s Source) Parse(ctx context.Context) (Body, error) {
	return reader.ParseMessage(ctx, s.Bytes())
}

// Bytes is the source as kairos-reader takes it.
func (s Source) Bytes() reader.Source {
	return reader.Source{Data: []byte(s.raw), Decoded: s.decoded}
}
