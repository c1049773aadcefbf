// Package version names this build of feedwire.
package version

import (
	"runtime/debug"
	"sync"
)

// release is set by the linker in release archives.
var release string

// String returns the release or module version, or "dev" for a working copy.
var String = sync.OnceValue(func() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
})

// UserAgent is sent with every request, so that publishers can tell who is calling.
var UserAgent = sync.OnceValue(func() string {
	return "feedwire/" + String() + " (+https://github.com/feedwire/feedwire)"
})
