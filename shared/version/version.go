// Package version names this build.
package version

// Number is the release that this source is, or will become. `make dist` can set another.
var Number = "2.2.0"
