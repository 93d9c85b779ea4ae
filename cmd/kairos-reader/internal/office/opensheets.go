package office

import (
	"cmp"
	"encoding/csv"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"kairos/shared/reader"
)

// repeats is how often a row, a column or a cell stands. A few bytes can ask for millions.
func repeats(n *node, kind string, most int) int {
	return min(max(number(n.attribute("number-"+kind+"-repeated"), 1), 1), most)
}

func isHidden(n *node) bool {
	return n.attribute("visibility") == "collapse" || n.attribute("visibility") == "filter"
}

// spreadsheet gives each sheet of an OpenDocument as CSV, as a workbook's are given.
func (o *openText) spreadsheet(book *node, gaps []reader.Gap) (reader.Reading, error) {
	var text strings.Builder
	out := csv.NewWriter(&text)
	for _, sheet := range book.all("table") {
		heading := sheet.attribute("name")
		if o.styles[sheet.attribute("style-name")].find("table-properties").attribute("display") == "false" {
			heading += ", hidden"
		}
		text.WriteString("\n[Sheet " + heading + "]\n")
		var hiddenColumns []bool
		for _, column := range sheet.below("table-column") {
			hiddenColumns = append(hiddenColumns, slices.Repeat([]bool{isHidden(column)}, repeats(column, "columns", excelize.MaxColumns-len(hiddenColumns)))...)
		}
		for _, row := range sheet.below("table-row") {
			values := o.values(row, hiddenColumns)
			// Past the limit the text is cut, and the result says so.
			for i := 0; i < repeats(row, "rows", excelize.TotalRows) && len(values) > 0 && text.Len() <= reader.MostTextBytes; i++ {
				_ = out.Write(values) // cannot fail in memory
			}
		}
		out.Flush()
		if drawn := o.linesOf(sheet.find("shapes")); drawn != "" {
			text.WriteString("[Text box] " + drawn + "\n")
		}
	}
	return reader.Reading{Text: reader.Tidy(text.String()), Notes: o.notes(), Missing: gaps}, nil
}

// values has no empty cells at its end.
func (o *openText) values(row *node, hiddenColumns []bool) (values []string) {
	column := 0
	for _, cell := range row.elements() {
		count := repeats(cell, "columns", excelize.MaxColumns-column)
		shown := o.cellText(cell)
		for i := column; i < column+count && shown != ""; i++ {
			values = append(values, make([]string, i-len(values))...)
			if i < len(hiddenColumns) && hiddenColumns[i] {
				values = append(values, hiddenColumn+shown)
			} else {
				values = append(values, shown)
			}
		}
		column += count
	}
	if isHidden(row) && values != nil {
		values[0] = hiddenRow + values[0]
	}
	return values
}

func (o *openText) cellText(cell *node) string {
	var shown string
	if only := cell.elements(); len(only) == 1 && only[0].name == "p" && only[0].elements() == nil {
		shown = only[0].ownText()
	} else if only != nil {
		shown = o.linesOf(cell)
	}
	shown = cmp.Or(shown, cell.attribute("date-value"), cell.attribute("value"))
	if strings.HasPrefix(cell.attribute("value"), "-") && !hasSign(shown) && strings.ContainsAny(shown, "123456789") {
		shown = "-" + shown
	}
	if shown != "" && o.styleTag(cell.attribute("style-name")) == "s" {
		return "~~" + shown + "~~"
	}
	return shown
}
