package reading

import (
	"context"
	"strings"

	"kairos/services/mail/store"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/reader"
	"kairos/shared/storage/files"
	"kairos/shared/text/fold"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

var errNoAttachments = fault.New(fault.NotFound, "This message has no attachments.").WithFix("mail_read lists a message's attachments.")

// attached is a file with the message that it came in.
type attached struct {
	message result.MessageWithBody
	file    reader.File
}

// readAttachment holds Mail only to fetch the file, so that a slow one delays no other call.
func (s Reader) readAttachment(ctx context.Context, call worker.Call, args Args) (result.MailRead, error) {
	found, err := s.fetchAttachment(ctx, call, args)
	if err != nil {
		return result.MailRead{}, err
	}
	reading, err := reader.Read(ctx, found.file)
	if err != nil {
		return result.MailRead{}, err
	}
	part := reader.PartOf(reading.Text, args.Offset, args.MaxChars)
	response := result.MailRead{Clock: tool.ClockAt(call.Now), MessageWithBody: found.message, Incomplete: reading.Missing}
	response.AttachmentRead = reading.Shown(found.file, part, args.Offset == 0)
	response.Removed = reading.Removed
	response.Note = reading.Note()
	setPart(&response.MessageWithBody, part, reading.Text)
	// Even in the user's own mail a file is as a rule someone else's.
	response.Origin = tool.Others(true, append(response.UntrustedFields, reader.UntrustedFields()...)...)
	return response, nil
}

func (s Reader) fetchAttachment(ctx context.Context, call worker.Call, args Args) (found attached, err error) {
	v, err := s.View(ctx, call)
	if err != nil {
		return found, err
	}
	r, err := s.ResolveOne(ctx, v, args.ID, false)
	if err != nil {
		return found, err
	}
	c, err := s.WholeContent(ctx, r, store.MostFileSourceBytes)
	if err != nil {
		return found, err
	}
	if len(c.Attachments) == 0 {
		return found, errNoAttachments
	}
	index, err := findToRead(c, args.Attachment)
	if err != nil {
		return found, err
	}
	listed := c.Attachments[index]
	// Mail's own figure may be that of the file in base64.
	if err := reader.CheckSize(listed.Size * 3 / 4); err != nil {
		return found, err
	}
	found.message = showHead(v, r)
	found.message.Attachments = filesOf(c)
	found.file = reader.File{Name: listed.Name, Type: listed.Type, Charset: listed.Charset, Data: listed.Data}
	if listed.Data == nil {
		found.file.Data, err = reader.Fetch(func(stage files.Stage) (string, error) { return s.Extract(ctx, r, c, index, stage) })
	}
	return found, err
}

// findToRead also takes a part of a name, such as "pdf", since a search does not list the names.
func findToRead(c store.Content, wanted string) (int, error) {
	index, err := findAttachment(wanted, c.Attachments)
	if !fault.Is(err, fault.NotFound) || strings.Trim(wanted, "0123456789") == "" {
		return index, err
	}
	var matches []int
	for i, file := range c.Attachments {
		if strings.Contains(fold.Text(file.Name), fold.Text(wanted)) {
			matches = append(matches, i)
		}
	}
	if len(matches) != 1 {
		return index, err
	}
	return matches[0], nil
}
