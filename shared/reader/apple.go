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
	"unicode/utf8"

	"kairos/shared/fault"
	"kairos/shared/macos/osa"
)

const (
	mostPages        = 300
	mostScannedPages = 20
	// mostStampChars allows for a line of real text, such as a number, that a scanner stamps on a page.
	mostStampChars = 40
	mostScriptTime = 35 * time.Second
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

func looksScanned(text string) bool { return utf8.RuneCountInString(text) <= mostStampChars }

// scannedPages recognizes the first pages that have no text of their own.
func scannedPages(ctx context.Context, file File, document pdf) map[int]scan {
	var pages []int
	for i, text := range document.Pages {
		if looksScanned(text) && len(pages) < mostScannedPages {
			pages = append(pages, i)
		}
	}
	if pages == nil || file.SkipRecognition {
		return nil
	}
	return recognize(ctx, scanJob{Data: file.Data, IsPDF: true, Pages: pages})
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
	scans := scannedPages(ctx, file, document)
	for i, text := range document.Pages {
		if size += len(text); size > MostTextBytes {
			break
		}
		pagesRead++
		number := strconv.Itoa(pagesRead)
		switch seen, isRead := scans[i]; {
		case !isRead && looksScanned(text):
			unread = append(unread, number)
		case len(seen.Text) > len(text):
			text = seen.Text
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
