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
	return unreadable("Kairos cannot read this kind of file. It reads text, CSV, HTML, RTF, ics, vcf, eml, msg, docx, xlsx, pptx, OpenDocument, PDF, pictures, Wallet passes, zip and winmail.dat.")
}

// OtherKind is the error for a sound file whose kind Kairos knows, and does not read.
func OtherKind(kind fault.Term) *fault.Error {
	return fault.New(fault.Unsupported, "The file is %s, which Kairos cannot read.", kind).WithFix("kairos_open shows the message or note, where the user can open it.")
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
