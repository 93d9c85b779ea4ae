package reader

import (
	"context"
	"encoding/base64"
	"sync"
	"time"

	"kairos/shared/fault"
	"kairos/shared/list"
	"kairos/shared/macos/clock"
	"kairos/shared/macos/osa"
	"kairos/shared/tool"
)

const (
	// The accurate level gets accurateStart, and accuratePage for each page.
	accurateStart = 8 * time.Second
	accuratePage  = time.Second
	// fastTime is kept back for the fast level.
	fastTime = 8 * time.Second
	// warmingTime is what Vision may need to compile its accurate models, which macOS then keeps.
	warmingTime = 4 * time.Minute
)

// scanJob is a PDF with the indexes of some pages, or a picture, which is its own page 0.
type scanJob struct {
	Data  []byte `json:"data"`
	IsPDF bool   `json:"is_pdf"`
	Pages []int  `json:"pages"`
	Fast  bool   `json:"fast"`
}

// scan is what was recognized on a page.
type scan struct {
	Page int    `json:"page"`
	Text string `json:"text"`
	Fast bool   `json:"fast"`
}

var recognizeScript = osa.ReadInParts[scanJob, scan]("recognize", osa.From(&scripts, "bytes", "recognize")).StoppedOnCancel()

// recognize reads at the accurate level, and what that leaves at the fast one. Pages that neither reads are absent.
func recognize(ctx context.Context, job scanJob) map[int]scan {
	scans := map[int]scan{}
	try := func(most time.Duration) error {
		ctx, cancel := context.WithTimeout(ctx, most)
		defer cancel()
		return recognizeScript.Run(ctx, framework(), job, func(s scan) { scans[s.Page] = s })
	}
	if most := min(accurateStart+accuratePage*time.Duration(len(job.Pages)), osa.Remaining(ctx)-fastTime); most > accuratePage && !warming.isRunning() {
		if err := try(most); fault.Is(err, fault.Timeout) && len(scans) == 0 {
			warming.begin()
		}
	}
	job.Fast = true
	job.Pages = list.Drop(job.Pages, func(page int) bool { _, isRead := scans[page]; return isRead })
	if len(job.Pages) > 0 {
		_ = try(mostScriptTime) // the caller names the pages that are absent
	}
	return scans
}

const fastNote = " Only its fast level was at hand, which misreads more and knows six languages. In a few minutes the accurate one may be ready."

// withRecognizedText serves callers that cannot look at a picture.
func withRecognizedText(ctx context.Context, reading Reading, picture []byte) Reading {
	seen, isRead := recognize(ctx, scanJob{Data: picture, Pages: []int{0}})[0]
	if !isRead {
		reading.Missing = append(reading.Missing, tool.GapOf("any text in the picture", unreadable("Text recognition failed.")))
		return reading
	}
	reading.Text = Tidy(seen.Text)
	note := "The text comes from text recognition, which can misread."
	if seen.Fast {
		note += fastNote
	}
	if reading.Text != "" {
		reading.Notes = append(reading.Notes, note)
	}
	return reading
}

// warmUp is the process that has Vision compile its models. One that is killed may leave nothing behind.
type warmUp struct {
	mu      sync.Mutex
	began   time.Time
	running bool
}

var warming warmUp

func (w *warmUp) isRunning() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.running
}

// begin does so at most once an hour: on some Macs it never succeeds.
func (w *warmUp) begin() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running || clock.Recent(w.began, time.Hour) {
		return
	}
	w.began, w.running = clock.Now(), true
	go func() {
		TryRecognition(context.Background(), false)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.running = false
	}()
}

// blankPicture is a white PNG of 32 by 32 pixels.
const blankPicture = "iVBORw0KGgoAAAANSUhEUgAAACAAAAAgCAAAAABWESUoAAAAFklEQVR42mP4TwAwjCoYVTCqYKQqAAA/aPwuqUTQyAAAAABJRU5ErkJggg=="

// TryRecognition reports whether a level of text recognition works. The accurate one can take minutes.
func TryRecognition(ctx context.Context, fast bool) (works bool) {
	ctx, cancel := context.WithTimeout(ctx, warmingTime)
	defer cancel()
	picture, _ := base64.StdEncoding.DecodeString(blankPicture)
	_ = recognizeScript.Run(ctx, framework(), scanJob{Data: picture, Pages: []int{0}, Fast: fast}, func(scan) { works = true })
	return works
}
