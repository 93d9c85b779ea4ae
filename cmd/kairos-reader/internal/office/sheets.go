package office

import (
	"bytes"
	"encoding/csv"
	"strings"

	"github.com/xuri/excelize/v2"

	"kairos/shared/content"
)

// readSheets gives each sheet as CSV, with values as Excel shows them.
func readSheets(data []byte) (content.Reading, error) {
	damaged := content.Damaged("a spreadsheet")
	// With equal limits the library unpacks nothing to disk.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: content.MostUnpackedBytes, UnzipXMLSizeLimit: content.MostUnpackedBytes, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return content.Reading{}, damaged
	}
	defer book.Close()
	var text strings.Builder
	for _, name := range book.GetSheetList() {
		rows, err := book.GetRows(name)
		if err != nil {
			return content.Reading{}, damaged
		}
		if visible, _ := book.GetSheetVisible(name); !visible {
			name += ", hidden"
		}
		text.WriteString("\n[Sheet " + name + "]\n")
		if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
			return content.Reading{}, err
		}
	}
	return content.Reading{Text: content.Tidy(text.String())}, nil
}
