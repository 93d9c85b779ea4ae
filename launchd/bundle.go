package launchd

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"

	"howett.net/plist"

	"kairos/shared/macos/program"
	"kairos/shared/version"
)

// BundleID owns the macOS permissions, so it never changes.
const BundleID = "local.kairos.app"

// The programs of the bundle.
const (
	MainProgram   = "kairos"
	BusProgram    = "kairos-bus"
	ReaderProgram = string(program.Reader)
)

const (
	usage = "Kairos lets the AI clients that you connect read %s, and change them if you allow that."
	// stampFile records what the bundle was made from, since signing changes the programs.
	stampFile = "Contents/Resources/source"
)

type info struct {
	CFBundleIdentifier, CFBundleExecutable, CFBundleName, CFBundlePackageType string
	CFBundleVersion, CFBundleShortVersionString, LSMinimumSystemVersion       string
	LSUIElement                                                               bool
	// Calendars and Reminders have an old and a new key. It is not known which macOS reads for a Go program.
	NSCalendarsFullAccessUsageDescription, NSCalendarsUsageDescription string
	NSRemindersFullAccessUsageDescription, NSRemindersUsageDescription string
	NSAppleEventsUsageDescription, NSContactsUsageDescription          string
}

// InfoPlist is the bundle's Info.plist. Without a usage string macOS refuses without asking.
func InfoPlist() ([]byte, error) {
	events := fmt.Sprintf(usage, "your events")
	reminders := fmt.Sprintf(usage, "your reminders")
	return plist.MarshalIndent(info{
		CFBundleIdentifier: BundleID, CFBundleExecutable: MainProgram, CFBundleName: "Kairos", CFBundlePackageType: "APPL",
		CFBundleVersion: version.Number, CFBundleShortVersionString: version.Number, LSMinimumSystemVersion: "14.0", LSUIElement: true,
		NSCalendarsFullAccessUsageDescription: events, NSCalendarsUsageDescription: events,
		NSRemindersFullAccessUsageDescription: reminders, NSRemindersUsageDescription: reminders,
		NSAppleEventsUsageDescription: fmt.Sprintf(usage, "this app's items"),
		NSContactsUsageDescription:    "Kairos lets the AI clients that you connect read your contacts.",
	}, plist.XMLFormat, "\t")
}

// Bundle is the path of a Kairos.app.
type Bundle string

func (b Bundle) file(name string) string { return filepath.Join(string(b), name) }

// Programs is the folder of the bundle's programs.
func (b Bundle) Programs() string { return b.file("Contents/MacOS") }

// Stamp tells one build of the programs in a folder from another. It only has to notice an
// upgrade, not tampering, so it uses checksums, which are far quicker than a hash.
func Stamp(folder string) (stamp string, err error) {
	for _, name := range []string{MainProgram, BusProgram, ReaderProgram} {
		file, err := os.Open(filepath.Join(folder, name))
		if err != nil {
			return "", err
		}
		sum := crc32.NewIEEE()
		size, err := io.Copy(sum, file)
		if err = errors.Join(err, file.Close()); err != nil {
			return "", err
		}
		stamp += fmt.Sprintf("%d:%08x ", size, sum.Sum32())
	}
	return stamp, nil
}

// Source returns the stamp and the signing identity that the bundle was built with.
func (b Bundle) Source() (stamp, identity string) {
	data, _ := os.ReadFile(b.file(stampFile))
	stamp, identity, _ = strings.Cut(string(data), "\n")
	return stamp, identity
}

// Verify checks the signature.
func (b Bundle) Verify(ctx context.Context) error {
	_, err := program.Codesign.Output(ctx, nil, "--verify", "--strict", string(b))
	return err
}

// Register makes the bundle known to LaunchServices, where tccutil and System Settings look it up.
// A failure is no fault: macOS finds the bundle by itself after a while.
func (b Bundle) Register(ctx context.Context) {
	_, _ = program.Lsregister.Output(ctx, nil, "-f", string(b))
}

// ResetPermissions needs the bundle to be there still.
func (b Bundle) ResetPermissions(ctx context.Context) error {
	b.Register(ctx)
	// Without the id it would reset every app.
	_, err := program.Tccutil.Output(ctx, nil, "reset", "All", BundleID)
	_, _ = program.Lsregister.Output(ctx, nil, "-u", string(b)) // macOS drops a missing bundle in time
	return err
}

// Build makes and signs a new bundle from the programs in a folder. Copying their bytes
// leaves a download's quarantine mark behind.
func (b Bundle) Build(ctx context.Context, folder, stamp, identity string) error {
	infoPlist, err := InfoPlist()
	if err != nil {
		return err
	}
	entitlements, err := plist.MarshalIndent(map[string]bool{
		"com.apple.security.personal-information.calendars":   true,
		"com.apple.security.personal-information.addressbook": true,
		"com.apple.security.automation.apple-events":          true,
	}, plist.XMLFormat, "\t")
	if err != nil {
		return err
	}
	entitlementsFile := b.file("Contents/Resources/entitlements.plist")
	err = errors.Join(os.RemoveAll(string(b)), os.MkdirAll(b.Programs(), 0o700), os.MkdirAll(b.file("Contents/Resources"), 0o700))
	if err == nil {
		err = errors.Join(
			os.WriteFile(b.file("Contents/Info.plist"), infoPlist, 0o600),
			os.WriteFile(entitlementsFile, entitlements, 0o600),
			os.WriteFile(b.file(stampFile), []byte(stamp+"\n"+identity), 0o600),
			b.copyProgram(folder, MainProgram), b.copyProgram(folder, BusProgram), b.copyProgram(folder, ReaderProgram))
	}
	if err != nil {
		return err
	}
	// A bundle with unsigned nested code cannot be signed.
	for _, arguments := range [][]string{
		{"--identifier", BundleID + ".bus", filepath.Join(b.Programs(), BusProgram)},
		{"--identifier", BundleID + ".reader", filepath.Join(b.Programs(), ReaderProgram)},
		{"--identifier", BundleID, "--entitlements", entitlementsFile, string(b)},
	} {
		if _, err := program.Codesign.Output(ctx, nil, append([]string{"--force", "--sign", identity}, arguments...)...); err != nil {
			return err
		}
	}
	return b.Verify(ctx)
}

func (b Bundle) copyProgram(folder, name string) error {
	from, err := os.Open(filepath.Join(folder, name))
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(filepath.Join(b.Programs(), name), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// Version is the bundle's version, or empty if there is no whole bundle.
func (b Bundle) Version() string {
	var installed info
	data, _ := os.ReadFile(b.file("Contents/Info.plist"))
	_, _ = plist.Unmarshal(data, &installed)
	if _, err := os.Stat(filepath.Join(b.Programs(), MainProgram)); err != nil {
		return ""
	}
	return installed.CFBundleVersion
}
