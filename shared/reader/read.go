package reader

import (
	"bytes"
	"context"
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"kairos/shared/api/result"
	"kairos/shared/storage/files"
)

// keptFor lets the further parts of a long text come without reading the file again.
const keptFor = 2 * time.Minute

type remembered struct {
	key     [sha256.Size]byte
	reading Reading
}

var last atomic.Pointer[remembered]

// Read tells what a file says.
func Read(ctx context.Context, file File) (Reading, error) {
	if err := CheckSize(len(file.Data)); err != nil {
		return Reading{}, err
	}
	key := sha256.Sum256(append([]byte(file.Name+"\x00"+file.Type+"\x00"+file.Charset+"\x00"), file.Data...))
	if known := last.Load(); known != nil && known.key == key {
		return known.reading, nil
	}
	reading, err := read(ctx, file, false)
	if err == nil && reading.Picture == nil && !file.SkipRecognition {
		kept := &remembered{key, reading}
		last.Store(kept)
		time.AfterFunc(keptFor, func() { last.CompareAndSwap(kept, nil) })
	}
	return reading, err
}

func read(ctx context.Context, file File, isPreview bool) (Reading, error) {
	if isPDF(file) {
		return readPDF(ctx, file)
	}
	if isHEIF(file.Data) {
		converted, err := toJPEG(ctx, file.Data)
		if err != nil {
			return Reading{}, err
		}
		file.Data = converted
	}
	answer, err := ask(ctx, MostTime, Request{File: &file})
	if preview := answer.Reading.Instead; err == nil && preview != nil && !isPreview {
		preview.SkipRecognition = file.SkipRecognition
		reading, err := read(ctx, *preview, true)
		reading.Notes = append(answer.Reading.Notes, reading.Notes...)
		reading.Missing = append(answer.Reading.Missing, reading.Missing...)
		return reading, err
	}
	if err == nil && answer.Reading.Picture != nil {
		return withRecognizedText(ctx, answer.Reading, file.Data), nil
	}
	return answer.Reading, err
}

// isPDF allows for bytes before the header, as PDF readers do, if the file claims to be one.
func isPDF(file File) bool {
	claims := file.Type == "application/pdf" || strings.HasSuffix(strings.ToLower(file.Name), ".pdf")
	at := bytes.Index(file.Data[:min(len(file.Data), 1024)], []byte("%PDF-"))
	return at == 0 || (at > 0 && claims)
}

// MayHoldFiles reports, by its name, whether a file can be an archive or a message.
func MayHoldFiles(name string) bool {
	return slices.Contains([]string{".zip", ".eml", ".msg", ".dat", ".tnef", ".pkpasses", ""}, strings.ToLower(filepath.Ext(name)))
}

// Inside gives the paths of the files inside an archive or a message, at any depth.
func Inside(ctx context.Context, file File) ([]string, error) {
	answer, err := ask(ctx, MostTime, Request{File: &file, List: true})
	return answer.Paths, err
}

// Extract gives the file at a position of what Inside lists.
func Extract(ctx context.Context, file File, position int) (File, error) {
	answer, err := ask(ctx, MostTime, Request{File: &file, Extract: &position})
	if err != nil {
		return File{}, err
	}
	return *answer.Reading.Instead, nil
}

// Fetch gets the bytes of a file that extract puts on a stage, and leaves nothing on disk.
func Fetch(extract func(files.Stage) (string, error)) ([]byte, error) {
	stage, err := files.NewStage()
	if err != nil {
		return nil, err
	}
	defer stage.Close()
	path, err := extract(stage)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, Unknown()
	}
	if err := CheckSize(int(info.Size())); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Part is a stretch of a text.
type Part struct {
	Text       string
	TotalChars int
	// NextOffset is 0 at the end of the text.
	NextOffset int
}

// PartOf cuts up to most characters from offset on.
func PartOf(text string, offset, most int) (part Part) {
	start := len(text)
	end := len(text)
	for at := range text {
		if part.TotalChars == offset {
			start = at
		}
		if part.TotalChars == offset+most {
			end = at
			part.NextOffset = part.TotalChars
		}
		part.TotalChars++
	}
	part.Text = strings.Clone(text[start:end])
	return part
}

// Shown is the result for one part of the text. What is not text comes with the first part.
func (r Reading) Shown(file File, part Part, first bool) result.AttachmentRead {
	shown := result.AttachmentRead{Attachment: &result.ReadFile{Name: file.Name, Size: len(file.Data), Pages: r.Pages}, Text: &part.Text}
	if first {
		shown.Events = r.Events
		shown.Contacts = r.Contacts
		shown.Picture = r.Picture
	}
	return shown
}

// Note joins the notes, and says so if there is nothing to show.
func (r Reading) Note() string {
	isEmpty := r.Text == "" && r.Picture == nil && len(r.Missing) == 0
	if isEmpty {
		return strings.Join(append([]string{"The file holds no text."}, r.Notes...), " ")
	}
	return strings.Join(r.Notes, " ")
}

// UntrustedFields are those of result.AttachmentRead that hold a stranger's text.
func UntrustedFields() []string { return []string{"attachment", "text", "events", "contacts"} }
