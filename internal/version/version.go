// Package version reports which build of Lateen is running.
package version

import (
	"runtime"
	"runtime/debug"
)

// Info describes a build.
type Info struct {
	// Version is the module version that the Go toolchain stamped, or "devel".
	Version    string `json:"version"`
	Commit     string `json:"commit,omitempty"`
	Go         string `json:"go"`
	Platform   string `json:"platform"`
	CUE        string `json:"cue,omitempty"`
	Kubernetes string `json:"kubernetes,omitempty"`
}

// Get describes the running binary. Kubernetes is set only if it holds the sandbox.
func Get() Info {
	info := Info{Version: "devel", Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return info
	}
	if v := build.Main.Version; v != "" && v != "(devel)" {
		info.Version = v
	}
	for _, setting := range build.Settings {
		if setting.Key == "vcs.revision" {
			info.Commit = setting.Value
		}
	}
	for _, module := range build.Deps {
		switch module.Path {
		case "cuelang.org/go":
			info.CUE = module.Version
		case "k8s.io/kubernetes":
			info.Kubernetes = module.Version
		}
	}
	return info
}
