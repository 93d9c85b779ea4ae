package jxa

import (
	"bytes"
	"errors"
	"strings"
	"time"

	"github.com/ledongthuc/pdf"
)

type pdfClass struct{}

func (pdfClass) Kinds() []string  { return []string{"+PDFDocument"} }
func (c pdfClass) Alloc() Bridged { return c }

// InitWithData is nil for a file that is no PDF. The key SimCrash stands for one that PDFKit dies of.
func (pdfClass) InitWithData(s *Script, data nsData) *pdfDocument {
	if strings.Contains(string(data), "/SimCrash") {
		s.Crash("Segmentation fault in PDFKit")
	}
	s.Spend(150 * time.Millisecond)
	return openPDF([]byte(data))
}

func openPDF(data []byte) (document *pdfDocument) {
	defer func() {
		if recover() != nil {
			document = nil
		}
	}()
	reader, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if errors.Is(err, pdf.ErrInvalidPassword) || (err != nil && bytes.Contains(data, []byte("/Encrypt"))) {
		return &pdfDocument{locked: true}
	}
	if err != nil {
		return nil
	}
	document = &pdfDocument{}
	for number := range reader.NumPage() {
		page := reader.Page(number + 1)
		text, _ := page.GetPlainText(nil)
		document.pages = append(document.pages, &pdfPage{text: text, scanned: page.V.Key("SimScan").Text()})
	}
	return document
}

type pdfDocument struct {
	locked bool
	pages  []*pdfPage
}

func (*pdfDocument) Kinds() []string   { return []string{"PDFDocument"} }
func (d *pdfDocument) IsLocked() bool  { return d.locked }
func (d *pdfDocument) PageCount() uint { return uint(len(d.pages)) }
func (d *pdfDocument) PageAtIndex(index int) (*pdfPage, error) {
	if index < 0 || index >= len(d.pages) {
		return nil, errors.New("index beyond bounds")
	}
	return d.pages[index], nil
}

// pdfPage has in scanned what only text recognition sees.
type pdfPage struct{ text, scanned string }

func (*pdfPage) Kinds() []string { return []string{"PDFPage"} }

// String is nil for a page without text.
func (p *pdfPage) String(s *Script) *string {
	s.Spend(10 * time.Millisecond)
	if strings.TrimSpace(p.text) == "" {
		return nil
	}
	return &p.text
}

// Size is an NSSize.
type Size struct{ Width, Height float64 }

// ThumbnailOfSizeForBox is illegible when it is small.
func (p *pdfPage) ThumbnailOfSizeForBox(s *Script, size Size, _ int) Bridged {
	s.Spend(200 * time.Millisecond)
	if min(size.Width, size.Height) < 1000 {
		return thumbnail("")
	}
	return thumbnail(p.text + "\n" + p.scanned)
}

type thumbnail string

func (thumbnail) Kinds() []string              { return []string{"NSImage"} }
func (t thumbnail) TIFFRepresentation() nsData { return nsData("II*\x00" + scanMark + string(t)) }
