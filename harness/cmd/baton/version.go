package main

import (
	"cmp"
	"runtime/debug"
)

// version is set by the linker in a release's build.
var version string

// release returns what --version prints: the release, or else the version that Go stamped.
func release() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, info.Main.Version, "(devel)")
	}
	return cmp.Or(version, "(devel)")
}
