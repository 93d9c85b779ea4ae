package osa

import (
	"context"

	"kairos/shared/fault"
	"kairos/shared/macos/program"
)

// ShowLink hands a link that Kairos built to one of Apple's apps. Naming the app keeps the link
// from any other program that has claimed its scheme.
func ShowLink(ctx context.Context, bundleID, link string) error {
	if _, err := program.Open.Output(ctx, nil, "-b", bundleID, link); err != nil {
		return fault.New(fault.Unavailable, "macOS did not open the app: %v.", err).WithFix("Check that someone is logged in at the Mac's screen.")
	}
	return nil
}
