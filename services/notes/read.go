package notes

import (
	"cmp"
	"context"

	"kairos/shared/api/result"
	"kairos/shared/reader"
	"kairos/shared/tool"
	"kairos/shared/worker"
)

type readArgs struct {
	ID         string `json:"id" is:"required"`
	Attachment string `json:"attachment" help:"Id or name: read this file (PDF, Office, picture…)"`
	MaxChars   int    `json:"max_chars" min:"1"`
	Offset     int    `json:"offset" help:"In characters"`
}

func (s *service) readTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "notes_read", Title: "Read a note", Example: `{"id":"ID"}`,
		Description: `A note as Markdown, title first, with its attachments. If checklists is "unknown", list items may be ticked or open; do not guess.`,
	}, s.read)
}

func (s *service) read(ctx context.Context, call worker.Call, args readArgs) (result.NoteRead, error) {
	request := fetchRequest{ID: args.ID}
	// Where the folders decide what may be read, they are looked at each time.
	if call.Rights.SeesAll(app) {
		request = request.knowing(s.index.YoungTree())
	}
	n, err := s.openAs(ctx, call, request)
	if err != nil {
		return result.NoteRead{}, err
	}
	if args.Attachment != "" {
		return s.readAttachment(ctx, call, n, args)
	}
	response := result.NoteRead{NoteDetails: n.details(call.Now)}
	for _, file := range n.Attachments {
		response.Attachments = append(response.Attachments, result.NoteAttachment(file))
	}
	gap := func(what, why string) {
		response.Incomplete = append(response.Incomplete, tool.Gap{What: what, Why: why})
	}
	if n.Locked {
		gap("text and attachments", "The note is locked, and Kairos never reads a locked note.")
		return response, nil
	}
	content, err := s.withTicks(ctx, n)
	if err != nil {
		response.Checklists = "unknown"
		response.Incomplete = []tool.Gap{tool.GapOf("checklist ticks", err)}
	}
	if n.AttachmentsUnknown {
		gap("attachments", errAttachmentsUnknown.Message)
	}
	if content.HidesLinks() {
		gap("link addresses", "Notes shows some text as underlined only, which may be a link.")
	}
	text := content.MarkdownToRead()
	part := reader.PartOf(text, args.Offset, cmp.Or(args.MaxChars, len(text)))
	response.Markdown = &part.Text
	response.TotalChars = part.TotalChars
	response.HasMore = part.NextOffset > 0
	return response, nil
}
