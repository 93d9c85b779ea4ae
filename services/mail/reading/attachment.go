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
)

// chooseFile reads a message's list of files, and has find pick one.
func (s Reader) chooseFile(ctx context.Context, r *store.Message, sourceBytes int, wanted string, find func(string, []reader.Attachment) (int, error)) (store.Content, int, error) {
	c, err := s.WholeContent(ctx, r, sourceBytes)
	if err == nil && len(c.Attachments) == 0 {
		err = fault.New(fault.NotFound, "This message has no attachments.").WithFix("mail_read lists a message's attachments.")
	}
	if err != nil {
		return c, 0, err
	}
	index, err := find(wanted, c.Attachments)
	return c, index, err
}

func (s Reader) readAttachment(ctx context.Context, r *store.Message, args Args, response *result.MailRead) error {
	c, index, err := s.chooseFile(ctx, r, store.MostFileSourceBytes, args.Attachment, findToRead)
	if err != nil {
		return err
	}
	listed := c.Attachments[index]
	file := reader.File{Name: listed.Name, Type: listed.Type, Charset: listed.Charset, Data: listed.Data}
	// Mail's own figure may be that of the file in base64.
	if err = reader.CheckSize(listed.Size * 3 / 4); err == nil && file.Data == nil {
		file.Data, err = reader.Fetch(func(stage files.Stage) (string, error) { return s.Extract(ctx, r, c, index, stage) })
	}
	if err != nil {
		return err
	}
	reading, err := reader.Read(ctx, file)
	if err != nil {
		return err
	}
	part := reader.PartOf(reading.Text, args.Offset, args.MaxChars)
	response.Attachments = filesOf(c)
	response.Incomplete = reading.Missing
	response.AttachmentRead = reading.Shown(file, part, args.Offset == 0)
	response.Removed = reading.Removed
	response.Note = reading.Note()
	setPart(&response.MessageWithBody, part, reading.Text)
	// Even in the user's own mail a file is as a rule someone else's.
	response.Origin = tool.Others(true, append(response.UntrustedFields, reader.UntrustedFields()...)...)
	return nil
}

// findToRead also takes a part of a name, such as "pdf", since a search does not list the names.
func findToRead(wanted string, all []reader.Attachment) (int, error) {
	index, err := findAttachment(wanted, all)
	if !fault.Is(err, fault.NotFound) || strings.Trim(wanted, "0123456789") == "" {
		return index, err
	}
	var matches []int
	for i, file := range all {
		if strings.Contains(fold.Text(file.Name), fold.Text(wanted)) {
			matches = append(matches, i)
		}
	}
	if len(matches) != 1 {
		return index, err
	}
	return matches[0], nil
}
