package office

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"kairos/shared/text/lazy"
)

// The marks before what Excel does not show.
const (
	hiddenRow    = "[hidden row] "
	hiddenColumn = "[hidden column] "
)

func cellFormatsOf(styles *node) (formats []cellFormat) {
	fonts := styles.find("fonts").all("font")
	isOwn := map[int]bool{}
	for _, format := range styles.find("numFmts").all("numFmt") {
		isOwn[number(format.attribute("numFmtId"), 0)] = true
	}
	for _, style := range styles.find("cellXfs").all("xf") {
		id := number(style.attribute("numFmtId"), 0)
		// These built-in formats are dates whose form depends on the reader's country.
		isDate := id == 14 || id == 22 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81)
		font := number(style.attribute("fontId"), 0)
		formats = append(formats, cellFormat{isDate: isDate && !isOwn[id], isStruck: font >= 0 && font < len(fonts) && fonts[font].isOn("strike")})
	}
	return formats
}

// eachElement reads the elements with these names one at a time, so that no large part is held whole.
// It reports whether it came to the part's end.
func (a *archive) eachElement(part string, visit func(*node), names ...string) (isWhole bool) {
	file, err := a.open(part)
	if err != nil {
		return false
	}
	defer file.Close()
	decoder := newDecoder(file)
	for {
		start, err := nextElement(decoder)
		if err != nil {
			return errors.Is(err, io.EOF)
		}
		if slices.Contains(names, start.Name.Local) {
			element, err := readNode(decoder, start)
			if err != nil {
				return false
			}
			visit(element)
		}
	}
}

func (w *workbook) readStrings(part string) {
	w.struckStrings = map[int]string{}
	position := 0
	isWhole := part == "" || w.eachElement(part, func(item *node) {
		if text := withStruckRuns(item); text != "" {
			w.struckStrings[position] = text
		}
		position++
	}, "si")
	if !isWhole {
		w.broken = append(w.broken, part)
	}
}

// withStruckRuns is the text of a string of which a run is struck, and empty for any other.
func withStruckRuns(item *node) string {
	var text strings.Builder
	hasStruck := false
	for _, run := range item.all("r") {
		piece := run.find("t").ownText()
		if run.find("rPr").isOn("strike") {
			hasStruck = true
			piece = "~~" + piece + "~~"
		}
		text.WriteString(piece)
	}
	if !hasStruck {
		return ""
	}
	return text.String()
}

// scanned is a sheet's values, as the library gave them and as its XML has corrected them.
type scanned struct {
	*workbook
	rows  [][]string
	links []string
	// lastRow is the last that was read whole, from 1.
	lastRow       int
	isBroken      bool
	hiddenColumns [excelize.MaxColumns + 1]bool
}

func (w *workbook) scan(part string, rows [][]string) *scanned {
	s := &scanned{workbook: w, rows: rows}
	targets := w.targets(part)
	s.isBroken = !w.eachElement(part, func(n *node) {
		switch n.name {
		case "row":
			s.row(n)
		case "hyperlink":
			s.link(n.attribute("ref"), targets[n.attribute("id")])
		case "col":
			for column := max(number(n.attribute("min"), 1), 1); n.isSet("hidden") && column <= min(number(n.attribute("max"), 0), excelize.MaxColumns); column++ {
				s.hiddenColumns[column] = true
			}
		}
	}, "row", "col", "hyperlink")
	return s
}

func (s *scanned) link(cell, address string) {
	if address != "" {
		s.links = append(s.links, "[Link on "+cell+"] "+address)
	}
}

var linkFormula = lazy.Regexp(`(?i)^HYPERLINK\("([^"]+)"\s*[,;]`)

func (s *scanned) row(row *node) {
	s.lastRow = number(row.attribute("r"), s.lastRow+1)
	var values []string
	if s.lastRow >= 1 && s.lastRow <= len(s.rows) {
		values = s.rows[s.lastRow-1]
	}
	column := 0
	for _, cell := range row.all("c") {
		if named, _, err := excelize.CellNameToCoordinates(cell.attribute("r")); err == nil {
			column = named
		} else {
			column++
		}
		if formula := cell.find("f"); formula != nil {
			s.lacksResults = s.lacksResults || s.recalculates || cell.find("v") == nil
			if match := linkFormula().FindStringSubmatch(formula.ownText()); match != nil {
				s.link(cell.attribute("r"), match[1])
			}
		}
		if column > len(values) || values[column-1] == "" {
			continue
		}
		values[column-1] = s.corrected(values[column-1], cell)
		if column <= excelize.MaxColumns && s.hiddenColumns[column] {
			values[column-1] = hiddenColumn + values[column-1]
		}
	}
	if row.isSet("hidden") && strings.Join(values, "") != "" {
		values[0] = hiddenRow + values[0]
	}
}

// corrected adds to a formatted value what its colour or its font says, and writes dates in one way.
func (s *scanned) corrected(shown string, cell *node) string {
	var format cellFormat
	if style := number(cell.attribute("s"), 0); style >= 0 && style < len(s.formats) {
		format = s.formats[style]
	}
	stored := cell.find("v").ownText()
	value, err := strconv.ParseFloat(stored, 64)
	isNumber := err == nil && cmp.Or(cell.attribute("t"), "n") == "n"
	switch {
	case cell.attribute("t") == "s":
		shown = cmp.Or(s.struckStrings[number(stored, -1)], shown)
	case !isNumber:
		shown = cmp.Or(withStruckRuns(cell.find("is")), shown)
	case format.isDate && value >= 0:
		shown = cmp.Or(s.date(value), shown)
	case value < 0 && !hasSign(shown) && strings.ContainsAny(shown, "123456789"):
		shown = "-" + strings.TrimSpace(shown)
	}
	if format.isStruck && !strings.Contains(shown, "~~") {
		return "~~" + shown + "~~"
	}
	return shown
}

// signed finds a minus before or after a number, but not in an exponent, or the brackets of accounting.
var signed = lazy.Regexp(`^\D*[-−–(]|\d\s*[-−–]\s*$`)

func hasSign(shown string) bool { return signed().MatchString(shown) }

func (s *scanned) date(serial float64) string {
	at, err := excelize.ExcelDateToTime(serial, s.is1904)
	if err != nil {
		return ""
	}
	at = at.Round(time.Second)
	clock := "15:04"
	if at.Second() != 0 {
		clock = time.TimeOnly
	}
	switch {
	case serial == math.Trunc(serial):
		return at.Format(time.DateOnly)
	case serial < 1:
		return at.Format(clock)
	}
	return at.Format(time.DateOnly + " " + clock)
}
