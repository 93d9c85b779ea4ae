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

	"kairos/shared/fault"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
)

const (
	mostPages        = 300
	mostScannedPages = 20
	// mostScriptTime leaves room for Vision, which takes about a second a page.
	mostScriptTime = 35 * time.Second
)

//go:embed scripts/*.js
var scripts embed.FS

type job struct {
	Data      []byte `json:"data"`
	MostPages int    `json:"most_pages,omitempty"`
	MostScans int    `json:"most_scans,omitempty"`
}

type pdf struct {
	// State is locked or damaged if there is nothing to read.
	State string `json:"state"`
	Count int    `json:"count"`
	Pages []struct {
		Text       string `json:"text"`
		Recognized bool   `json:"recognized"`
		Unread     bool   `json:"unread"`
	} `json:"pages"`
}

var (
	framework       = sync.OnceValue(func() *osa.App { return osa.NewFramework("The Mac's file reader") })
	pdfScript       = osa.Read[job, pdf]("pdf", osa.From(&scripts, "vision", "pdf")).StoppedOnCancel()
	recognizeScript = osa.Read[job, *string]("recognize", osa.From(&scripts, "vision", "recognize")).StoppedOnCancel()
	jpegScript      = osa.Read[job, []byte]("jpeg", osa.From(&scripts, "vision", "jpeg")).StoppedOnCancel()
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

func readPDF(ctx context.Context, data []byte) (Reading, error) {
	document, err := run(ctx, pdfScript, job{data, mostPages, mostScannedPages})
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
	for _, page := range document.Pages {
		if size += len(page.Text); size > MostTextBytes {
			break
		}
		pagesRead++
		number := strconv.Itoa(pagesRead)
		switch {
		case page.Unread:
			unread = append(unread, number)
		case page.Recognized:
			recognized = append(recognized, number)
		}
		text := Tidy(page.Text)
		if text != "" && document.Count > 1 {
			text = "[Page " + number + "]\n" + text
		}
		texts = append(texts, text)
	}
	reading.Text = Tidy(strings.Join(texts, "\n\n"))
	if recognized != nil {
		reading.Notes = []string{"Read by text recognition, which can misread: page " + strings.Join(recognized, ", ") + "."}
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

// withRecognizedText serves callers that cannot look at a picture.
func withRecognizedText(ctx context.Context, reading Reading, picture []byte) Reading {
	text, err := run(ctx, recognizeScript, job{Data: picture})
	if err == nil && text == nil {
		err = unreadable("Text recognition failed.")
	}
	if err != nil {
		reading.Missing = append(reading.Missing, tool.GapOf("any text in the picture", err))
		return reading
	}
	if reading.Text = Tidy(*text); reading.Text != "" {
		reading.Notes = append(reading.Notes, "The text comes from text recognition, which can misread.")
	}
	return reading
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
