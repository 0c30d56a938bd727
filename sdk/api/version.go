package api

import "runtime/debug"

// version is set by the linker in release builds.
var version string

// Version returns the version of the running program.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
