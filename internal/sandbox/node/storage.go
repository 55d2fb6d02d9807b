package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"

	"github.com/lateen-dev/lateen/internal/sandbox/queue"
)

const (
	defaultStorageClass = "standard"
	provisioner         = "sandbox.lateen.dev"
)

// storage binds each claim to the volume that it names, or else to a new one.
type storage struct {
	client  kubernetes.Interface
	claims  corelisters.PersistentVolumeClaimLister
	volumes corelisters.PersistentVolumeLister
}

func simulateStorage(ctx context.Context, client kubernetes.Interface, core coreinformers.Interface) ([]func(context.Context), error) {
	_, err := client.StorageV1().StorageClasses().Create(ctx, &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{
			Name:        defaultStorageClass,
			Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
		},
		Provisioner:          provisioner,
		AllowVolumeExpansion: new(true),
	}, metav1.CreateOptions{})
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return nil, fmt.Errorf("create storage class: %w", err)
	}

	claimInformer, volumeInformer := core.PersistentVolumeClaims().Informer(), core.PersistentVolumes().Informer()
	s := &storage{client: client, claims: core.PersistentVolumeClaims().Lister(), volumes: core.PersistentVolumes().Lister()}
	claims, claimsErr := queue.New(ctx, claimInformer, s.syncClaim)
	volumes, volumesErr := queue.New(ctx, volumeInformer, s.syncVolume)
	return []func(context.Context){claims.Run, volumes.Run}, errors.Join(claimsErr, volumesErr,
		volumes.Follow(claimInformer, "claim", func(volume *corev1.PersistentVolume) []cache.ObjectName {
			if ref := volume.Spec.ClaimRef; ref != nil {
				return []cache.ObjectName{{Namespace: ref.Namespace, Name: ref.Name}}
			}
			return nil
		}),
		claims.Follow(volumeInformer, "volume", func(claim *corev1.PersistentVolumeClaim) []cache.ObjectName {
			return []cache.ObjectName{{Name: volumeName(claim)}}
		}),
	)
}

func volumeName(claim *corev1.PersistentVolumeClaim) string {
	return cmp.Or(claim.Spec.VolumeName, "pvc-"+string(claim.UID))
}

// syncClaim makes one write toward a bound claim. That write's event brings
// the next call.
func (s *storage) syncClaim(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	if claim.DeletionTimestamp != nil {
		return nil
	}
	volume, err := s.volumes.Get(volumeName(claim))
	if apierrors.IsNotFound(err) {
		return s.provision(ctx, claim)
	}
	if err != nil {
		return err
	}
	claim, volume = claim.DeepCopy(), volume.DeepCopy()
	claims, volumes := s.client.CoreV1().PersistentVolumeClaims(claim.Namespace), s.client.CoreV1().PersistentVolumes()

	switch ref := volume.Spec.ClaimRef; {
	case ref == nil || ref.UID == "" && ref.Namespace == claim.Namespace && ref.Name == claim.Name:
		volume.Spec.ClaimRef = claimRef(claim)
		_, err = volumes.Update(ctx, volume, metav1.UpdateOptions{})
	case ref.UID != claim.UID: // taken, so the claim stays pending
	case claim.Spec.VolumeName == "":
		claim.Spec.VolumeName = volume.Name
		_, err = claims.Update(ctx, claim, metav1.UpdateOptions{})
	case volume.Spec.Capacity.Storage().Cmp(*claim.Spec.Resources.Requests.Storage()) < 0:
		volume.Spec.Capacity[corev1.ResourceStorage] = *claim.Spec.Resources.Requests.Storage()
		_, err = volumes.Update(ctx, volume, metav1.UpdateOptions{})
	case claim.Status.Phase != corev1.ClaimBound || !equality.Semantic.DeepEqual(claim.Status.Capacity, volume.Spec.Capacity):
		claim.Status.Phase = corev1.ClaimBound
		claim.Status.AccessModes, claim.Status.Capacity = volume.Spec.AccessModes, volume.Spec.Capacity
		_, err = claims.UpdateStatus(ctx, claim, metav1.UpdateOptions{})
	}
	return err
}

// provision creates a volume for a claim that does not wait for a named one.
func (s *storage) provision(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	if claim.Spec.VolumeName != "" {
		return nil
	}
	name := volumeName(claim)
	_, err := s.client.CoreV1().PersistentVolumes().Create(ctx, &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: corev1.PersistentVolumeSpec{
			ClaimRef:                      claimRef(claim),
			Capacity:                      corev1.ResourceList{corev1.ResourceStorage: *claim.Spec.Resources.Requests.Storage()},
			AccessModes:                   claim.Spec.AccessModes,
			VolumeMode:                    claim.Spec.VolumeMode,
			StorageClassName:              ptr.Deref(claim.Spec.StorageClassName, ""),
			PersistentVolumeReclaimPolicy: corev1.PersistentVolumeReclaimDelete,
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				CSI: &corev1.CSIPersistentVolumeSource{Driver: provisioner, VolumeHandle: name},
			},
		},
	}, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

func claimRef(claim *corev1.PersistentVolumeClaim) *corev1.ObjectReference {
	return &corev1.ObjectReference{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
}

// syncVolume keeps a volume's phase, and reclaims it once its claim is gone.
func (s *storage) syncVolume(ctx context.Context, volume *corev1.PersistentVolume) error {
	phase := corev1.VolumeAvailable
	if ref := volume.Spec.ClaimRef; ref != nil && ref.UID != "" {
		phase = corev1.VolumeReleased
		if claim, err := s.claims.PersistentVolumeClaims(ref.Namespace).Get(ref.Name); err == nil && claim.UID == ref.UID {
			phase = corev1.VolumeBound
		}
	}
	volumes := s.client.CoreV1().PersistentVolumes()
	if volume.Status.Phase != phase {
		volume = volume.DeepCopy()
		volume.Status.Phase = phase
		_, err := volumes.UpdateStatus(ctx, volume, metav1.UpdateOptions{})
		return err
	}
	if phase == corev1.VolumeReleased && volume.DeletionTimestamp == nil && volume.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimDelete {
		return volumes.Delete(ctx, volume.Name, *metav1.NewRVDeletionPrecondition(volume.ResourceVersion))
	}
	return nil
}
