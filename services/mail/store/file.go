package store

import (
	"context"
	"os"

	"kairos/services/mail/mailbox"
	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/reader"
	"kairos/shared/storage/files"
	"kairos/shared/text/safetext"
)

type attachmentJob struct {
	Address
	Name string `json:"name"`
	// Namesake counts the earlier files with the same name.
	Namesake int    `json:"namesake"`
	Path     string `json:"path"`
}

// attachmentScript changes nothing in Mail.
var attachmentScript = osa.Read[attachmentJob, struct{}]("attachment", mailbox.Library, osa.From(&scripts, "attachment"))

// Extract puts one of a message's files on the stage: from its source, or through Mail
// where that is too large or the file in it is damaged.
func (s *Store) Extract(ctx context.Context, r *Message, c Content, index int, stage files.Stage) (string, error) {
	file := c.Attachments[index]
	if file.NotArrived {
		return "", ErrNotArrived
	}
	path, err := stage.Path(file.Name)
	if err != nil {
		return "", err
	}
	if file.Data != nil {
		return path, os.WriteFile(path, file.Data, 0o600)
	}
	_, err = attachmentScript.Run(ctx, s.App, attachmentJob{r.address(), file.Name, len(namesakes(c.Attachments[:index], file.Name)), path})
	if err != nil && !fault.Is(err, fault.Internal) {
		return "", err
	}
	info, statErr := os.Stat(path)
	if err != nil || statErr != nil || !c.isWholeFile(file, int(info.Size())) {
		return "", fault.New(fault.NotApplied, "Mail did not hand over the whole attachment %s; it may not be downloaded.", safetext.Quote(file.Name)).
			WithFix("Open the message in Mail while online, and call again. kairos_open shows it there.")
	}
	return path, nil
}

// isWholeFile judges the size of a file that Mail saved.
func (c Content) isWholeFile(file reader.Attachment, written int) bool {
	if c.Source != "" {
		return written > 0 || file.Size == 0 // the source has shown that all is there
	}
	// Mail's figure may be that of the file in base64, with its line ends.
	const leastShare, mostShare = 0.72, 0.76
	share := float64(written) / float64(max(file.Size, 1))
	fitsBase64 := leastShare < share && share < mostShare
	return written >= file.Size || fitsBase64
}

func namesakes(all []reader.Attachment, name string) (positions []int) {
	for i, file := range all {
		if files.CleanName(file.Name) == files.CleanName(name) {
			positions = append(positions, i)
		}
	}
	return positions
}

// InSource finds a file of Mail's list in the source of a large message, which alone proves it whole.
func (s *Store) InSource(ctx context.Context, r *Message, listed Content, index int) (Content, int, error) {
	if listed.Source != "" {
		return listed, index, nil
	}
	c, err := s.WholeContent(ctx, r, MostFileSourceBytes)
	name := listed.Attachments[index].Name
	if found := namesakes(c.Attachments, name); len(found) == len(namesakes(listed.Attachments, name)) {
		return c, found[len(namesakes(listed.Attachments[:index], name))], err
	}
	return listed, index, err
}
