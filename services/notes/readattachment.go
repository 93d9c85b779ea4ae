package notes

import (
	"cmp"
	"context"

	"kairos/services/notes/index"
	"kairos/shared/api/result"
	"kairos/shared/reader"
	"kairos/shared/storage/files"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

func (s *service) readAttachment(ctx context.Context, call worker.Call, n note, args readArgs) (result.NoteRead, error) {
	a, err := n.findFile(args.Attachment)
	if err != nil {
		return result.NoteRead{}, err
	}
	file, reading, err := s.readFile(ctx, n.ID, a)
	if err != nil {
		return result.NoteRead{}, err
	}
	part := reader.PartOf(reading.Text, args.Offset, cmp.Or(args.MaxChars, reader.MostTextBytes))
	response := result.NoteRead{
		NoteDetails: n.details(call.Now), AttachmentRead: reading.Shown(file, part, args.Offset == 0),
		TotalChars: part.TotalChars, HasMore: part.NextOffset > 0, Removed: reading.Removed, Remark: reading.Note(), Incomplete: reading.Missing,
	}
	// Even in the user's own note a file is as a rule someone else's.
	response.Origin = tool.Others(true, append(response.UntrustedFields, reader.UntrustedFields()...)...)
	return response, nil
}

func (s *service) readFile(ctx context.Context, noteID string, a attachment) (reader.File, reader.Reading, error) {
	data, err := reader.Fetch(func(stage files.Stage) (string, error) {
		return s.extract(ctx, saving{Note: noteID, Attachment: a}, stage)
	})
	if err != nil {
		return reader.File{}, reader.Reading{}, err
	}
	file := reader.File{Name: a.Name, Data: data}
	reading, err := reader.Read(ctx, file)
	return file, reading, err
}

// readForIndex is readFile for a file that the index lists.
func (s *service) readForIndex(ctx context.Context, noteID string, file index.File) (reader.Reading, error) {
	_, reading, err := s.readFile(ctx, noteID, attachment{ID: file.ID, Name: file.Name})
	return reading, err
}
