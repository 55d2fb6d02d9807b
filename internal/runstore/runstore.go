// Package runstore keeps what a run remembers besides its status: variables and notes in the
// context ConfigMap that the vela CLI reads, and whatever derives from a Secret in a Secret.
package runstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/engine"
	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/identity"
)

const (
	annotationStart = "vela.io/startTime"
	// annotationSecret is on the ConfigMap once this run has written the Secret, which may
	// otherwise be an earlier run's.
	annotationSecret = "lateen.dev/secret"
)

var (
	configMapKind = corev1.SchemeGroupVersion.WithKind("ConfigMap")
	secretKind    = corev1.SchemeGroupVersion.WithKind("Secret")
)

// ErrTooLarge means that a run remembers more than can be stored, which no retry mends.
var ErrTooLarge = errors.New("the outputs of the run's steps are too large to store")

// Store is the storage of one run. Debug may be called from any goroutine.
type Store struct {
	client  *clusters.Client
	owner   *clusters.Object
	started time.Time
	// name is the ConfigMap's, or empty until it is settled.
	name string

	// version, public and secret are what was last written; public is nil before that.
	version        uint64
	public, secret map[string]string
}

// New returns the store of a run. recorded is the ConfigMap that the owner's status names, if any.
func New(client *clusters.Client, owner *clusters.Object, recorded *corev1.ObjectReference) *Store {
	s := &Store{client: client, owner: owner, started: time.Now()}
	// Whoever can edit the status must not be able to point us at another ConfigMap.
	if recorded != nil && strings.HasPrefix(recorded.Name, s.usualName()) {
		s.name = recorded.Name
	}
	return s
}

func (s *Store) usualName() string { return "workflow-" + s.owner.Name + "-context" }

// suffix tells apart the owners that share a name.
func (s *Store) suffix() string { return "-" + string(s.owner.UID[max(len(s.owner.UID)-5, 0):]) }

func (s *Store) secretRef() clusters.Ref {
	return clusters.Ref{Kind: secretKind, Namespace: s.owner.Namespace, Name: s.usualName() + s.suffix()}
}

func (s *Store) configMapRef(name string) clusters.Ref {
	return clusters.Ref{Kind: configMapKind, Namespace: s.owner.Namespace, Name: name}
}

// Reference names the ConfigMap, once Save has succeeded.
func (s *Store) Reference() *corev1.ObjectReference {
	return &corev1.ObjectReference{APIVersion: "v1", Kind: configMapKind.Kind, Namespace: s.owner.Namespace, Name: s.name}
}

// Public returns the ConfigMap's data as last written.
func (s *Store) Public() map[string]string { return s.public }

// Load reads the memory of a run that is to be continued.
func (s *Store) Load(ctx context.Context) (*engine.Memory, error) {
	ctx = identity.Without(ctx)
	var configMap corev1.ConfigMap
	found, err := s.read(ctx, s.configMapRef(cmp.Or(s.name, s.usualName())), &configMap)
	if err != nil {
		return nil, err
	}
	if found {
		s.name, s.public = configMap.Name, configMap.Data
	}
	// If the ConfigMap has been deleted, the Secret still says which effects have happened.
	if !found || configMap.Annotations[annotationSecret] != "" {
		var secret corev1.Secret
		if _, err := s.read(ctx, s.secretRef(), &secret); err != nil {
			return nil, err
		}
		s.secret = map[string]string{}
		for key, value := range secret.Data {
			s.secret[key] = string(value)
		}
	}
	public, err := decode(s.public)
	secret, secretErr := decode(s.secret)
	if err := cmp.Or(err, secretErr); err != nil {
		return nil, fmt.Errorf("the run's context: %w", err)
	}
	return engine.NewMemory(public, secret), nil
}

// read reports false for an object that is missing, or is another owner's.
func (s *Store) read(ctx context.Context, ref clusters.Ref, into any) (found bool, err error) {
	object, err := s.client.Find(ctx, ref)
	if object == nil || !s.owns(object) {
		return false, err
	}
	return true, object.Decode(into)
}

// owns also accepts an object whose owner was stripped, as a restore from backup does, if the status names it.
func (s *Store) owns(object *clusters.Object) bool {
	owner := metav1.GetControllerOfNoCopy(object)
	return owner != nil && owner.UID == s.owner.UID || owner == nil && s.name != ""
}

// IsBehind reports whether Save has anything to write.
func (s *Store) IsBehind(memory *engine.Memory) bool {
	return s.public == nil || memory.Version() != s.version
}

// Save writes what has changed: the Secret first, and then the ConfigMap.
func (s *Store) Save(ctx context.Context, memory *engine.Memory) error {
	ctx = identity.Without(ctx)
	if !s.IsBehind(memory) {
		return nil
	}
	publicContents, secretContents, version := memory.Snapshot()
	public, err := encode(publicContents)
	secret, secretErr := encode(secretContents)
	if err := cmp.Or(err, secretErr); err != nil {
		return err
	}
	hadSecret := s.secret != nil
	if (hadSecret || len(secretContents.Vars)+len(secretContents.Notes) > 0) && !maps.Equal(secret, s.secret) {
		if err := s.writeSecret(ctx, secret); err != nil {
			return fmt.Errorf("write the run's Secret: %w", err)
		}
		if s.secret = secret; !hadSecret {
			s.public = nil // the ConfigMap must now point at it
		}
	}
	if !maps.Equal(public, s.public) {
		if err := s.writeConfigMap(ctx, public); err != nil {
			return fmt.Errorf("write the run's ConfigMap: %w", err)
		}
	}
	s.public, s.version = public, version
	return nil
}

func (s *Store) metadata(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: name, Namespace: s.owner.Namespace,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(s.owner, s.owner.GroupVersionKind())},
	}
}

func (s *Store) writeSecret(ctx context.Context, data map[string]string) error {
	ref := s.secretRef()
	secret := &corev1.Secret{ObjectMeta: s.metadata(ref.Name), Data: map[string][]byte{}}
	for key, value := range data {
		secret.Data[key] = []byte(value)
	}
	return s.put(ctx, ref, secret)
}

func (s *Store) writeConfigMap(ctx context.Context, data map[string]string) error {
	configMap := &corev1.ConfigMap{ObjectMeta: s.metadata(cmp.Or(s.name, s.usualName())), Data: data}
	configMap.Annotations = map[string]string{annotationStart: s.started.Format(time.RFC3339)}
	if s.secret != nil {
		configMap.Annotations[annotationSecret] = s.secretRef().Name
	}
	if s.name != "" {
		return s.put(ctx, s.configMapRef(s.name), configMap)
	}
	_, err := s.client.Create(ctx, s.configMapRef(configMap.Name), configMap)
	if apierrors.IsAlreadyExists(err) {
		var ours bool
		if ours, err = s.read(ctx, s.configMapRef(configMap.Name), &corev1.ConfigMap{}); err != nil {
			return err
		} else if !ours {
			configMap.Name += s.suffix()
		}
		err = s.put(ctx, s.configMapRef(configMap.Name), configMap)
	}
	if err == nil {
		s.name = configMap.Name
	}
	return err
}

// put replaces an object, or creates it.
func (s *Store) put(ctx context.Context, ref clusters.Ref, object metav1.Object) error {
	_, err := s.client.Update(ctx, ref, object)
	if apierrors.IsNotFound(err) {
		_, err = s.client.Create(ctx, ref, object)
	}
	return err
}

// Debug stores a step's evaluated template where `vela workflow debug` looks for it.
func (s *Store) Debug(ctx context.Context, stepID, cueText string) error {
	ctx = identity.Without(ctx)
	name := s.owner.Name + "-" + stepID + "-debug" + s.suffix()
	return s.put(ctx, s.configMapRef(name), &corev1.ConfigMap{ObjectMeta: s.metadata(name), Data: map[string]string{"debug": cueText}})
}
