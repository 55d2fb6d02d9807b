package rollout

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/internal/apply"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/probe"
)

const (
	cargoType = "lateen.dev/release"
	cargoKey  = "cargo"
)

// cargo is the part of a release that may hold secrets, and so is stored in a Secret: both
// versions of its workloads and config, and its probes. With it a release can be finished or undone
// whatever has become of the workflow, the revisions and the trackers. The record's Format covers it.
type cargo struct {
	// Objects is by side.
	Objects  [2][]*unstructured.Unstructured `json:"objects"`
	Analysis []probe.Spec                    `json:"analysis,omitempty"`
	Preview  []probe.Spec                    `json:"preview,omitempty"`

	// manifests is by side, and then by Ref.Key.
	manifests [2]map[string]*apply.Manifest
}

func (c *cargo) object(which side, ref clusters.Ref) *unstructured.Unstructured {
	return c.manifests[which][ref.Key()].Source()
}

// wrap makes the manifests, which leave alone the fields that the planner patches.
func (c *cargo) wrap() {
	for which, objects := range c.Objects {
		c.manifests[which] = map[string]*apply.Manifest{}
		for _, object := range objects {
			c.manifests[which][clusters.RefOf(object).Key()] = apply.NewManifestKeeping(object, pathReplicas, pathPaused, pathPartition)
		}
	}
}

// pack refuses what no Secret can hold.
func (c *cargo) pack() ([]byte, error) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(packer).Encode(c), packer.Close()); err != nil {
		return nil, err
	}
	if packed.Len() > corev1.MaxSecretSize {
		return nil, refuse("both versions of a release's workloads and config must fit in %d KiB when compressed", corev1.MaxSecretSize>>10)
	}
	return packed.Bytes(), nil
}

func (c *cargo) secret(ref clusters.Ref, id string) (*unstructured.Unstructured, error) {
	packed, err := c.pack()
	if err != nil {
		return nil, err
	}
	data := tree{cargoKey: base64.StdEncoding.EncodeToString(packed)}
	return newObject(ref, map[string]string{LabelRelease: id}, tree{"type": cargoType, "data": data}), nil
}

func readCargo(live *clusters.Object) (*cargo, error) {
	var secret corev1.Secret
	if err := live.Decode(&secret); err != nil {
		return nil, err
	}
	c := &cargo{}
	unpacker, err := gzip.NewReader(bytes.NewReader(secret.Data[cargoKey]))
	if err == nil {
		err = json.NewDecoder(unpacker).Decode(c)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", live.Ref(), err)
	}
	c.wrap()
	return c, nil
}
