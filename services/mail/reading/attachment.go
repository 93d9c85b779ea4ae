package reading

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"kairos/services/mail/mailbox"
	"kairos/services/mail/store"
	"kairos/shared/api/result"
	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/osa"
	"kairos/shared/reader"
	"kairos/shared/text/fold"
	"kairos/shared/text/safetext"
	"kairos/shared/tool"
)

const (
	mostFiles = 100
	// fileTime is what must be left of a call to begin a further file.
	fileTime = 3 * time.Second
)

var errNoAttachments = fault.New(fault.NotFound, "This message has no attachments.").WithFix("mail_read lists a message's attachments.")

// namedFile is an attachment, or a file inside one.
type namedFile struct {
	path string
	load func() (reader.File, error)
}

func attached(ctx context.Context, of store.Files) (all []namedFile) {
	for i, file := range of.Attachments {
		all = append(all, namedFile{file.Name, func() (reader.File, error) { return of.Load(ctx, i) }})
	}
	return all
}

// inside lists the files in archives and attached messages, and names those that did not open.
func inside(ctx context.Context, outer []namedFile) (all []namedFile, closed []tool.Gap) {
	for _, one := range list.Keep(outer, func(f namedFile) bool { return reader.MayHoldFiles(f.path) }) {
		holder, err := one.load()
		var paths []string
		if err == nil {
			paths, err = reader.Inside(ctx, holder)
		}
		if err != nil {
			closed = append(closed, tool.GapOf("the files inside "+safetext.Quote(one.path), err))
		}
		for i, inner := range paths {
			all = append(all, namedFile{one.path + "/" + inner, func() (reader.File, error) { return reader.Extract(ctx, holder, i) }})
		}
	}
	return all, closed
}

// endingIn keeps the files whose path, or an end of it after a slash, is the name or fits it as a pattern.
func endingIn(wanted string, all []namedFile) []namedFile {
	pattern := strings.NewReplacer(`\`, `\\`, "[", `\[`).Replace(fold.Text(wanted))
	return list.Keep(all, func(f namedFile) bool {
		for end, more := fold.Text(f.path), true; more; _, end, more = strings.Cut(end, "/") {
			if fits, _ := path.Match(pattern, end); fits {
				return true
			}
		}
		return false
	})
}

func containing(wanted string, all []namedFile) []namedFile {
	return list.Keep(all, func(f namedFile) bool { return strings.Contains(fold.Text(path.Base(f.path)), fold.Text(wanted)) })
}

// findFiles takes a name, a position, a pattern, or a part of a name such as "pdf", since a
// search does not list the names. If it finds none, it says why.
func findFiles(ctx context.Context, wanted string, of store.Files) ([]namedFile, []tool.Gap, error) {
	outer := attached(ctx, of)
	if len(outer) == 0 {
		return nil, nil, errNoAttachments
	}
	index, notFound := findAttachment(wanted, of.Attachments)
	if notFound == nil {
		return outer[index : index+1], nil, nil
	}
	if strings.Trim(wanted, "0123456789") == "" {
		return nil, nil, notFound
	}
	if found := containing(wanted, outer); len(found) > 0 {
		return found, nil, nil
	}
	inner, closed := inside(ctx, outer)
	found := endingIn(wanted, append(outer, inner...))
	if len(found) == 0 {
		found = containing(wanted, inner)
	}
	if len(found) > 0 {
		return found, closed, nil
	}
	if len(closed) > 0 {
		notFound = fault.New(fault.Unsupported, "No attachment has that name, and Kairos could not list %s: %s", closed[0].What, closed[0].Why)
	}
	return nil, closed, notFound
}

// readAttachment reads one file into the result itself, and several as its messages.
func (s Reader) readAttachment(ctx context.Context, v mailbox.View, r *store.Message, args Args, response *result.MailRead) error {
	of, err := s.Files(ctx, r)
	if err != nil {
		return err
	}
	found, closed, err := findFiles(ctx, args.Attachment, of)
	if err != nil {
		return err
	}
	response.Attachments = filesOf(of.Content)
	response.Incomplete = closed
	if len(found) > 1 {
		response.Origin = store.OthersText(true)
		addFiles(ctx, showHead(v, r), found, args, response)
		return nil
	}
	missing, err := readFile(ctx, found[0], args, &response.MessageRead)
	response.Incomplete = append(response.Incomplete, missing...)
	return err
}

// readAttachments reads the files that fit in each of the messages.
func (s Reader) readAttachments(ctx context.Context, v mailbox.View, rows []*store.Message, args Args, response *result.MailRead) error {
	rest, err := s.EachFiles(ctx, rows, func(r *store.Message, of store.Files, err error) {
		shown := showHead(v, r)
		var found []namedFile
		var closed []tool.Gap
		if err == nil {
			found, closed, err = findFiles(ctx, args.Attachment, of)
		}
		if err != nil {
			closed = []tool.Gap{tool.GapOf("the attachment", err)}
		}
		addGaps(response, closed, shown.ID)
		addFiles(ctx, shown, found, args, response)
	})
	for _, r := range rest {
		addGaps(response, []tool.Gap{{What: "the attachment", Why: whyUnread}}, r.PublicID())
	}
	return err
}

const whyUnread = "It did not fit into this call. Ask again for it."

func addGaps(response *result.MailRead, gaps []tool.Gap, of string) {
	for _, gap := range gaps {
		gap.What += " of " + of
		response.Incomplete = append(response.Incomplete, gap)
	}
}

// addFiles gives each file a row. One that cannot be read costs only its own place.
func addFiles(ctx context.Context, head result.MessageWithBody, files []namedFile, args Args, response *result.MailRead) {
	for i, one := range files {
		name := safetext.Quote(one.path)
		if len(response.Messages) >= mostFiles || osa.Remaining(ctx) < fileTime {
			if after := len(files) - i - 1; after > 0 {
				name += fmt.Sprintf(" and the %s after it", list.Count(after, "file"))
			}
			addGaps(response, []tool.Gap{{What: name, Why: whyUnread}}, head.ID)
			return
		}
		row := result.MessageRead{MessageWithBody: head}
		missing, err := readFile(ctx, one, args, &row)
		if err != nil {
			addGaps(response, []tool.Gap{tool.GapOf(name, err)}, head.ID)
			continue
		}
		if row.Picture != nil {
			row.Picture = nil
			row.Note = strings.TrimSpace(row.Note + " To see the picture, read it alone.")
		}
		addGaps(response, missing, name+" in "+head.ID)
		response.Messages = append(response.Messages, row)
	}
}

func readFile(ctx context.Context, one namedFile, args Args, into *result.MessageRead) (missing []tool.Gap, err error) {
	file, err := one.load()
	if err != nil {
		return nil, err
	}
	reading, err := reader.Read(ctx, file)
	if err != nil {
		return nil, err
	}
	file.Name = one.path
	part := reader.PartOf(reading.Text, args.Offset, args.MaxChars)
	into.AttachmentRead = reading.Shown(file, part, args.Offset == 0)
	into.Removed = reading.Removed
	into.Note = reading.Note()
	setPart(&into.MessageWithBody, part, reading.Text)
	// Even in the user's own mail a file is as a rule someone else's.
	into.Origin = tool.Others(true, append(slices.Clone(into.UntrustedFields), reader.UntrustedFields()...)...)
	return reading.Missing, nil
}
