package notes

import (
	"context"

	"kairos/shared/tool"
	"kairos/shared/worker"
)

type readArgs struct {
	ID       string `json:"id" is:"required"`
	MaxChars int    `json:"max_chars" min:"1"`
	Offset   int    `json:"offset" help:"In characters"`
}

type readResult struct {
	noteResult
	Markdown *string `json:"markdown,omitempty"`
	// Checklists is "unknown" when some of the list items may be checklist items.
	Checklists  string       `json:"checklists,omitempty"`
	TotalChars  int          `json:"total_chars,omitempty"`
	HasMore     bool         `json:"has_more,omitempty"`
	Attachments []attachment `json:"attachments,omitempty"`
	Incomplete  []tool.Gap   `json:"incomplete,omitempty"`
}

func (s *service) readTool() worker.Tool {
	return worker.Read(tool.Def{
		Name: "notes_read", Title: "Read a note", Example: `{"id":"ID"}`,
		Description: `A note as Markdown, title first, with its attachments. If checklists is "unknown", list items may be ticked or open; do not guess.`,
	}, s.read)
}

func (s *service) read(ctx context.Context, call worker.Call, args readArgs) (readResult, error) {
	n, err := s.open(ctx, call, args.ID)
	if err != nil {
		return readResult{}, err
	}
	result := readResult{noteResult: n.result(call.Now), Attachments: n.Attachments}
	gap := func(what, why string) { result.Incomplete = append(result.Incomplete, tool.Gap{What: what, Why: why}) }
	if n.Locked {
		gap("text and attachments", "The note is locked, and Kairos never reads a locked note.")
		return result, nil
	}
	content, err := s.withTicks(ctx, n)
	if err != nil {
		result.Checklists, result.Incomplete = "unknown", []tool.Gap{tool.GapOf("checklist ticks", err)}
	}
	if n.AttachmentsUnknown {
		gap("attachments", errAttachmentsUnknown.Message)
	}
	if content.HidesLinks() {
		gap("link addresses", "Notes shows some text as underlined only, which may be a link.")
	}
	text := []rune(content.Markdown())
	part := text[min(args.Offset, len(text)):]
	if result.HasMore = args.MaxChars > 0 && len(part) > args.MaxChars; result.HasMore {
		part = part[:args.MaxChars]
	}
	result.Markdown, result.TotalChars = new(string(part)), len(text)
	return result, nil
}
