package reader

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/text/lazy"
)

const (
	mostPages        = 300
	mostScannedPages = 20
	// A page with so few characters may be a scan: any page, a page of a file with pictures, or under a stamp.
	mostOnBlankPage, mostOverPicture, mostInStamp = 40, 600, 100
	mostScriptTime                                = 35 * time.Second
)

//go:embed scripts/*.js
var scripts embed.FS

type job struct {
	Data      []byte `json:"data"`
	MostPages int    `json:"most_pages,omitempty"`
}

type pdf struct {
	// State is locked or damaged if there is nothing to read.
	State string   `json:"state"`
	Count int      `json:"count"`
	Pages []string `json:"pages"`
}

var (
	framework  = sync.OnceValue(func() *osa.App { return osa.NewFramework("The Mac's file reader") })
	pdfScript  = osa.Read[job, pdf]("pdf", osa.From(&scripts, "bytes", "pdf")).StoppedOnCancel()
	jpegScript = osa.Read[job, []byte]("jpeg", osa.From(&scripts, "bytes", "jpeg")).StoppedOnCancel()
)

func run[Out any](ctx context.Context, script osa.Script[job, Out], in job) (Out, error) {
	ctx, cancel := context.WithTimeout(ctx, mostScriptTime)
	defer cancel()
	out, err := script.Run(ctx, framework(), in)
	if fault.Is(err, fault.Internal) {
		return out, unreadable("macOS could not read the file; it may be damaged.")
	}
	return out, err
}

// pictureSign is in every PDF with a picture, since the dictionary of a stream is never packed.
var pictureSign = lazy.Regexp(`/Subtype\s*/Image`)

// mostOnScan is how many characters of its own a scanned page of this file can have.
func mostOnScan(file File) int {
	if pictureSign().Match(file.Data) {
		return mostOverPicture
	}
	return mostOnBlankPage
}

// scannedPages recognizes the pages that have little text of their own, those with the least first.
// A page under a stamp is tried also without a sign of a picture, which can lie inside the page's own code.
func scannedPages(ctx context.Context, file File, document pdf) map[int]scan {
	most := max(mostOnScan(file), mostInStamp)
	var pages []int
	for i, text := range document.Pages {
		if utf8.RuneCountInString(text) <= most {
			pages = append(pages, i)
		}
	}
	if pages == nil || file.SkipRecognition {
		return nil
	}
	slices.SortStableFunc(pages, func(a, b int) int { return len(document.Pages[a])/mostInStamp - len(document.Pages[b])/mostInStamp })
	return recognize(ctx, scanJob{Data: file.Data, IsPDF: true, Pages: pages[:min(len(pages), mostScannedPages)]})
}

// beyond gives the recognized lines that a page's own text lacks. That text is exact, so it stays.
func beyond(own, recognized string) string {
	letters := func(text string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) }), "")
	}
	known := letters(own)
	return strings.Join(slices.DeleteFunc(strings.Split(recognized, "\n"), func(line string) bool { return strings.Contains(known, letters(line)) }), "\n")
}

// readPDF takes the PDF's own text first, in a process of its own, so that no failure of Vision costs it.
func readPDF(ctx context.Context, file File) (Reading, error) {
	document, err := run(ctx, pdfScript, job{file.Data, mostPages})
	switch {
	case err != nil:
		return Reading{}, err
	case document.State == "locked":
		return Reading{}, Locked()
	case document.State != "":
		return Reading{}, Damaged("PDF")
	}
	reading := Reading{Pages: document.Count}
	var texts, recognized, unread []string
	size := 0
	pagesRead := 0
	level := ""
	most := mostOnScan(file)
	scans := scannedPages(ctx, file, document)
	for i, text := range document.Pages {
		if size += len(text); size > MostTextBytes {
			break
		}
		pagesRead++
		number := strconv.Itoa(pagesRead)
		switch seen, isRead := scans[i]; {
		case !isRead && utf8.RuneCountInString(text) <= most:
			unread = append(unread, number)
		case beyond(text, seen.Text) != "":
			text += "\n" + beyond(text, seen.Text)
			recognized = append(recognized, number)
			if seen.Fast {
				level = fastNote
			}
		}
		text = Tidy(text)
		if text != "" && document.Count > 1 {
			text = "[Page " + number + "]\n" + text
		}
		texts = append(texts, text)
	}
	reading.Text = Tidy(strings.Join(texts, "\n\n"))
	if recognized != nil {
		reading.Notes = []string{"Read by text recognition, which can misread: page " + strings.Join(recognized, ", ") + "." + level}
	}
	if unread != nil {
		why := fmt.Sprintf("Text recognition failed, ran out of time, or reached its limit of %d pages. Save the attachment to see them.", mostScannedPages)
		reading.Missing = append(reading.Missing, Gap{What: "scanned page " + strings.Join(unread, ", "), Why: why})
	}
	if pagesRead < document.Count {
		why := fmt.Sprintf("Kairos reads up to %d pages and %d MB of text, in %d seconds. Save the attachment to see the rest.", mostPages, MostTextBytes>>20, int(mostScriptTime.Seconds()))
		reading.Missing = append(reading.Missing, Gap{What: fmt.Sprintf("pages %d to %d", pagesRead+1, document.Count), Why: why})
	}
	return reading, nil
}

// isHEIF recognises an iPhone's photos and their kin, which only macOS can decode.
func isHEIF(data []byte) bool {
	brands := []string{"ftypheic", "ftypheix", "ftypmif1", "ftypavif"}
	return len(data) >= 12 && slices.Contains(brands, string(data[4:12]))
}

func toJPEG(ctx context.Context, data []byte) ([]byte, error) {
	converted, err := run(ctx, jpegScript, job{Data: data})
	if err == nil && len(converted) == 0 {
		return nil, Damaged("a picture")
	}
	return converted, err
}
