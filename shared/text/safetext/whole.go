package safetext

import (
	"math"
	"strings"
)

// WholeLine is Line without a limit, for previews, which leave nothing out.
func WholeLine(text string) string { return Line(text, math.MaxInt) }

// WholeQuote sets a text of any length on one line, in marks that the text cannot close.
func WholeQuote(text string) string {
	return "“" + strings.NewReplacer("“", `'`, "”", `'`).Replace(WholeLine(text)) + "”"
}
