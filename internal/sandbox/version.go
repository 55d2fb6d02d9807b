package sandbox

import (
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/component-base/compatibility"
)

// KubernetesVersion is the release of k8s.io/kubernetes that is linked in.
const KubernetesVersion = "v1.37.2"

// releaseVersion reports KubernetesVersion. Kubernetes' own build sets it with
// linker flags, without which the server calls itself v0.0.0-master.
type releaseVersion struct {
	compatibility.MutableEffectiveVersion
}

func newReleaseVersion() releaseVersion {
	return releaseVersion{compatibility.NewEffectiveVersionFromString(KubernetesVersion, "", "")}
}

func (v releaseVersion) Info() *version.Info {
	info := v.MutableEffectiveVersion.Info()
	info.GitVersion = KubernetesVersion
	info.GitCommit, info.BuildDate = "", ""
	return info
}
