package sandbox

import (
	"context"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/admission"
)

// settledCRDs is an admission plugin that backdates a CRD's Established
// condition. While that is fresh, the API server delays each create of the kind
// by two seconds for other API servers to catch up. A sandbox has only one, and
// installs its CRDs moments before it uses them.
type settledCRDs struct{}

func (settledCRDs) Handles(operation admission.Operation) bool {
	return operation == admission.Update
}

func (settledCRDs) Admit(_ context.Context, request admission.Attributes, _ admission.ObjectInterfaces) error {
	crd, ok := request.GetObject().(*apiextensions.CustomResourceDefinition)
	if !ok {
		return nil
	}
	settled := time.Now().Add(-time.Minute)
	if c := apiextensions.FindCRDCondition(crd, apiextensions.Established); c != nil && c.LastTransitionTime.After(settled) {
		c.LastTransitionTime = metav1.NewTime(settled)
	}
	return nil
}
