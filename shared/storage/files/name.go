package files

import (
	"cmp"
	"path/filepath"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"kairos/shared/text/safetext"
)

// These leave room for a number within the 255 bytes of a file name.
const (
	longestStem      = 200
	longestExtension = 20
)

// CleanName makes a name that someone else chose safe for a file: no folders, no hidden file,
// nothing invisible, nothing that a command would take for an option.
func CleanName(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || r == ':':
			return '_'
		}
		return r
	}, norm.NFC.String(safetext.Visible(strings.ToValidUTF8(name, "_"))))
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	stem, extension := split(strings.TrimRight(strings.TrimLeft(name, ".-~ "), ". "))
	return cmp.Or(strings.ToValidUTF8(stem[:min(len(stem), longestStem)], ""), "attachment") + extension
}

func split(name string) (stem, extension string) {
	if extension = filepath.Ext(name); len(extension) > longestExtension {
		extension = ""
	}
	return strings.TrimSuffix(name, extension), extension
}
