// Package self knows about the running process: its version and its garbage collector.
package self

import "runtime/debug"

// release is set by the linker in a release archive.
var release string

// Version returns the release, or the module's version as Go recorded it, or "devel".
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/llpass/llpass" && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
}
