package admission

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/lateen-dev/lateen/internal/clusters"
)

// The keys of the Secret.
const (
	keyAuthority    = "ca.crt"
	keyAuthorityKey = "ca.key"
	keySeal         = "seal.key"
)

const (
	// The Secret is not watched, so it is read this often.
	keeperPoll  = time.Minute
	keeperRetry = time.Second
)

var (
	secretKind         = corev1.SchemeGroupVersion.WithKind("Secret")
	configurationKinds = []schema.GroupVersionKind{
		admissionregistrationv1.SchemeGroupVersion.WithKind("MutatingWebhookConfiguration"),
		admissionregistrationv1.SchemeGroupVersion.WithKind("ValidatingWebhookConfiguration"),
	}
)

// keeper keeps the replicas' Secret in being, and the webhook configurations trusting it. The
// Secret decides: whoever creates it first wins, and every replica reads it before it writes.
type keeper struct {
	*Options
	data    map[string][]byte
	serving atomic.Pointer[tls.Certificate]
	// loaded is closed once there are keys, and trusted set once the API server has been told of them.
	loaded     chan struct{}
	markLoaded func()
	trusted    atomic.Bool
}

func newKeeper(options *Options) *keeper {
	k := &keeper{Options: options, loaded: make(chan struct{})}
	k.markLoaded = sync.OnceFunc(func() { close(k.loaded) })
	return k
}

func (k *keeper) run(ctx context.Context) {
	changed := make(chan struct{}, 1)
	for _, kind := range configurationKinds {
		k.Client.Mirror(ctx, clusters.MirrorOptions{Kind: kind, MetadataOnly: true, OnChange: func(old, current *clusters.Object) {
			if cmp.Or(current, old).Name == k.Name {
				select {
				case changed <- struct{}{}:
				default:
				}
			}
		}})
	}
	for {
		delay := keeperPoll
		if err := k.keep(ctx); err != nil {
			if delay = keeperRetry; ctx.Err() == nil && !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
				k.Log.Error(err, "The webhooks' certificates are not in place")
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-time.After(delay):
		}
	}
}

func (k *keeper) keep(ctx context.Context) error {
	if err := k.load(ctx); err != nil {
		return fmt.Errorf("the Secret %s/%s: %w", k.SystemNamespace, k.Name, err)
	}
	for _, kind := range configurationKinds {
		if err := k.trust(ctx, clusters.Ref{Kind: kind, Name: k.Name}); err != nil {
			return err
		}
	}
	k.trusted.Store(true)
	return nil
}

// load takes in the Secret, and supplies what it lacks.
func (k *keeper) load(ctx context.Context) error {
	ref := clusters.Ref{Kind: secretKind, Namespace: k.SystemNamespace, Name: k.Name}
	object, err := k.Client.Find(ctx, ref)
	if err != nil {
		return err
	}
	// One that was deleted comes back as it was, or every owner would lose its authors.
	secret, write := corev1.Secret{Data: maps.Clone(k.data)}, k.Client.Create
	if secret.Name = k.Name; object != nil {
		secret.Data, write = nil, k.Client.Update
		if err := object.Decode(&secret); err != nil {
			return err
		}
	}
	completed, err := k.complete(&secret)
	if err == nil && (completed || object == nil) {
		_, err = write(ctx, ref, secret)
	}
	if err != nil || maps.EqualFunc(secret.Data, k.data, bytes.Equal) {
		return err
	}
	serving, err := newServing(k.Name+"."+k.SystemNamespace+".svc", secret.Data[keyAuthority], secret.Data[keyAuthorityKey])
	if err != nil {
		return err
	}
	k.data = secret.Data
	k.serving.Store(serving)
	k.Authority.SetKey(secret.Data[keySeal])
	k.markLoaded()
	return nil
}

func (k *keeper) complete(secret *corev1.Secret) (changed bool, err error) {
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	if len(secret.Data[keySeal]) == 0 {
		secret.Data[keySeal], changed = []byte(rand.Text()), true
	}
	if len(secret.Data[keyAuthority]) == 0 || len(secret.Data[keyAuthorityKey]) == 0 {
		secret.Data[keyAuthority], secret.Data[keyAuthorityKey], err = newAuthority(k.Name)
		changed = true
	}
	return changed, err
}

// webhook is what the two kinds of configuration have in common, as a strategic merge patch takes it.
type webhook struct {
	Name         string `json:"name"`
	ClientConfig struct {
		CABundle []byte `json:"caBundle"`
	} `json:"clientConfig"`
}

func (k *keeper) trust(ctx context.Context, ref clusters.Ref) error {
	object, err := k.Client.Find(ctx, ref)
	if object == nil {
		return fmt.Errorf("%s: %w", ref, cmp.Or(err, errors.New("not found; the chart and `lateen install` add it")))
	}
	var configuration struct {
		Metadata struct {
			ResourceVersion string `json:"resourceVersion"`
		} `json:"metadata"`
		Webhooks []webhook `json:"webhooks"`
	}
	if err := object.Decode(&configuration); err != nil {
		return err
	}
	stale := false
	for i := range configuration.Webhooks {
		config := &configuration.Webhooks[i].ClientConfig
		stale = stale || !bytes.Equal(config.CABundle, k.data[keyAuthority])
		config.CABundle = k.data[keyAuthority]
	}
	if stale {
		_, err = k.Client.Patch(ctx, ref, types.StrategicMergePatchType, configuration)
	}
	return err
}
