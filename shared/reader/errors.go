package reader

import "kairos/shared/fault"

func unreadable(format string, args ...any) *fault.Error {
	return fault.New(fault.Unsupported, format, args...).WithFix("Save the attachment, and open it in its own app.")
}

// Locked is the error for a file with a password.
func Locked() *fault.Error { return unreadable("The file is locked with a password.") }

// Damaged is the error for a file that is not what it claims to be.
func Damaged(kind fault.Term) *fault.Error {
	return unreadable("The file is damaged: it cannot be read as %s.", kind)
}

// Unknown is the error for a kind of file that Kairos does not read.
func Unknown() *fault.Error {
	return unreadable("Kairos cannot read this kind of file. It reads text, CSV, HTML, ics, vcf, eml, docx, xlsx, pptx, PDF and pictures.")
}

// PastLimit is the error for a file that has more than most of the unit.
func PastLimit(most int, unit fault.Term) *fault.Error {
	return unreadable("The file is too large to read: the limit is %d %s.", most, unit)
}

// CheckSize refuses a file that is too large, before it is fetched.
func CheckSize(size int) error {
	if size > MostFileBytes {
		return PastLimit(MostFileBytes>>20, "MB")
	}
	return nil
}
