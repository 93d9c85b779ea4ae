package office

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"

	"kairos/cmd/kairos-reader/internal/webtext"
	"kairos/shared/reader"
)

// workbook is read twice: by the library, which formats values, and by workbook.scan for all that the library drops.
type workbook struct {
	*archive
	book *excelize.File
	// formats are by a cell's style, and struckStrings hold the shared strings of which a part is struck.
	formats       []cellFormat
	struckStrings map[int]string
	is1904        bool
	// recalculates says that Excel was left to work the formulas out, and lacksResults that some need it.
	recalculates, lacksResults bool

	text     strings.Builder
	drawings *markup
	missing  []reader.Gap
}

type cellFormat struct{ isDate, isStruck bool }

// sheets gives each sheet as CSV, with values as Excel shows them.
func (a *archive) sheets(main string, data []byte) (reader.Reading, error) {
	if strings.HasSuffix(main, ".bin") {
		return reader.Reading{}, reader.OtherKind("a binary Excel workbook (xlsb)")
	}
	// With equal limits the library unpacks nothing to disk.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: reader.MostUnpackedBytes, UnzipXMLSizeLimit: reader.MostUnpackedBytes, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return reader.Reading{}, reader.Damaged("a spreadsheet")
	}
	defer book.Close()
	root := a.part(main)
	w := &workbook{
		archive: a, book: book, drawings: a.newMarkup(""), formats: cellFormatsOf(a.part(a.linked(main, "styles"))),
		is1904: root.find("workbookPr").isSet("date1904"), recalculates: root.find("calcPr").isSet("fullCalcOnLoad"),
	}
	w.readStrings(a.linked(main, "sharedStrings"))
	parts := a.targets(main)
	for _, entry := range root.find("sheets").all("sheet") {
		w.sheet(entry, parts[entry.attribute("id")])
	}
	reading := reader.Reading{Text: reader.Tidy(w.text.String()), Notes: w.drawings.notes(), Missing: append(w.missing, a.gaps()...)}
	if w.lacksResults {
		reading.Notes = append(reading.Notes, "Its formulas were saved without being calculated, so their cells can be empty, 0 or out of date.")
	}
	return reading, nil
}

func (w *workbook) sheet(entry *node, part string) {
	name := entry.attribute("name")
	heading := name
	if strings.HasSuffix(strings.ToLower(entry.attribute("state")), "hidden") {
		heading += ", hidden"
	}
	w.text.WriteString("\n[Sheet " + heading + "]\n")
	// The library gives what it could read, and keeps quiet about most errors.
	rows, err := w.book.GetRows(name)
	s := w.scan(part, rows)
	if s.isBroken || (err != nil && s.lastRow > 0) {
		w.missing = append(w.missing, reader.Gap{
			What: fmt.Sprintf("the sheet %s from row %d on", name, min(s.lastRow, len(rows))+1), Why: "The file is damaged there. Save the attachment: Excel may mend it.",
		})
	}
	_ = csv.NewWriter(&w.text).WriteAll(s.rows) // cannot fail in memory
	comments, _ := w.book.GetComments(name)     // a sheet that is a chart has none
	for _, comment := range comments {
		w.text.WriteString("[Comment on " + comment.Cell + "] " + comment.Text)
		for _, run := range comment.Paragraph {
			w.text.WriteString(run.Text)
		}
		w.text.WriteString("\n")
	}
	for _, line := range s.links {
		w.text.WriteString(line + "\n")
	}
	w.textBoxes(w.linked(part, "drawing"))
}

// textBoxes shows what is drawn over a sheet.
func (w *workbook) textBoxes(part string) {
	w.drawings.targets = w.targets(part)
	for _, anchor := range w.part(part).elements() {
		w.drawings.Reset()
		w.drawings.children(anchor)
		text, _ := webtext.Convert(w.drawings.String())
		if text.Visible == "" {
			continue
		}
		label := "Text box"
		if cell, err := excelize.CoordinatesToCellName(number(anchor.find("from", "col").ownText(), -1)+1, number(anchor.find("from", "row").ownText(), -1)+1); err == nil {
			label += " at " + cell
		}
		w.text.WriteString("[" + label + "] " + text.Visible + "\n")
	}
}
