package draft

import (
	"context"
	"embed"
	"path/filepath"

	"kairos/services/mail/mailbox"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
)

// finishing names a compose window: by its ID, or as the one that is not among the Earlier.
type finishing struct {
	ID      *int  `json:"id"`
	Earlier []int `json:"earlier"`
	// Subject is what the window's must end with.
	Subject string `json:"subject"`
	// Files are attached and saved before the window closes.
	Files []string `json:"files"`
	Open  bool     `json:"open"`
}

//go:embed scripts/*.js
var scripts embed.FS

var (
	listWindowsScript = osa.Read[struct{}, []int]("list-windows", mailbox.Library, osa.From(&scripts, "windows", "list-windows"))
	// draftScript gives the id of a window that it left for finishScript.
	draftScript  = osa.Write[draftCommand, *int]("draft", mailbox.Library, osa.From(&scripts, "windows", "draft"))
	finishScript = osa.Write[finishing, struct{}]("finish-draft", mailbox.Library, osa.From(&scripts, "windows", "finish-draft"))
)

// compose saves the draft and reads it back. It gives nil if the draft does not show.
func (s Drafter) compose(ctx context.Context, v mailbox.View, d drafting, command draftCommand) (*savedDraft, error) {
	earlier, err := listWindowsScript.Run(ctx, s.App, struct{}{})
	if err != nil {
		return nil, err
	}
	window := finishing{Earlier: earlier, Subject: command.subjectEnding}
	window.ID, err = draftScript.Run(ctx, s.App, command)
	s.Invalidate(d.draftBoxes(v)...)
	if fault.Is(err, fault.Internal) {
		_, _ = finishScript.Run(ctx, s.App, window) // a script that crashed left its window open; the crash is the error to tell
	}
	if err != nil {
		return nil, err
	}
	saved, err := s.readBack(ctx, v, d, nil)
	if window.ID == nil {
		return saved, err
	}
	return s.finishForward(ctx, v, d, command, window, saved, err)
}

// finishForward adds the original's files that the saved draft lacks. Only that draft tells
// whether Mail kept its own copies.
func (s Drafter) finishForward(ctx context.Context, v mailbox.View, d drafting, command draftCommand, window finishing, saved *savedDraft, readErr error) (*savedDraft, error) {
	window.Open = d.Open
	if saved != nil && !saved.content.Fragment {
		spare := countFiles(saved.content.Attachments)
		for _, path := range command.Files {
			spare[fileKey(filepath.Base(path))]--
		}
		for _, path := range command.Carried {
			key := fileKey(filepath.Base(path))
			spare[key]--
			if spare[key] < 0 {
				window.Files = append(window.Files, path)
			}
		}
	}
	_, err := finishScript.Run(ctx, s.App, window)
	if readErr != nil || window.Files == nil {
		return saved, readErr
	}
	s.Invalidate(d.draftBoxes(v)...)
	if err != nil {
		return nil, err
	}
	whole, err := s.readBack(ctx, v, d, nil)
	if whole != nil {
		whole.hasTwin = whole.row.ID != saved.row.ID && !saved.row.Deleted
	}
	return whole, err
}
