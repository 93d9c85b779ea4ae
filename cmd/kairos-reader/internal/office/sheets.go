package office

import (
	"bytes"
	"encoding/csv"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"

	"kairos/shared/reader"
)

// sheets gives each sheet as CSV, with values as Excel shows them.
func (a *archive) sheets(main string, data []byte) (reader.Reading, error) {
	damaged := reader.Damaged("a spreadsheet")
	// With equal limits the library unpacks nothing to disk.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: reader.MostUnpackedBytes, UnzipXMLSizeLimit: reader.MostUnpackedBytes, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return reader.Reading{}, damaged
	}
	defer book.Close()
	var text strings.Builder
	for _, name := range book.GetSheetList() {
		rows, err := book.GetRows(name)
		if err != nil {
			return reader.Reading{}, damaged
		}
		comments, _ := book.GetComments(name) // a sheet that is a chart has none
		if visible, _ := book.GetSheetVisible(name); !visible {
			name += ", hidden"
		}
		text.WriteString("\n[Sheet " + name + "]\n")
		if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
			return reader.Reading{}, err
		}
		for _, comment := range comments {
			text.WriteString("[Comment on " + comment.Cell + "] " + comment.Text)
			for _, run := range comment.Paragraph {
				text.WriteString(run.Text)
			}
			text.WriteString("\n")
		}
	}
	reading := reader.Reading{Text: reader.Tidy(text.String())}
	if a.lacksResults(main) {
		reading.Notes = []string{"Its formulas were saved without being calculated, so their cells can be empty, 0 or out of date."}
	}
	return reading, nil
}

// lacksResults recognises a workbook that a script wrote, which leaves its formulas to Excel.
func (a *archive) lacksResults(main string) bool {
	sign := "</f></c>"
	if asked := a.part(main).find("calcPr").attribute("fullCalcOnLoad"); asked == "1" || asked == "true" {
		sign = "</f>"
	}
	for _, link := range a.links(main) {
		if link.kind == "worksheet" && a.holds(link.target, sign) {
			return true
		}
	}
	return false
}

func (a *archive) holds(part, text string) bool {
	if a.files[part] == nil {
		return false
	}
	file, err := a.files[part].Open()
	if err != nil {
		return false
	}
	defer file.Close()
	data, _ := io.ReadAll(file) // the library has read it without an error
	return bytes.Contains(data, []byte(text))
}
