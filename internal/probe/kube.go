package probe

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const kubeScope = `object: {...}`

func (*Kube) name() string { return "kube" }

func (k *Kube) validate() error {
	var err error
	if _, parseErr := schema.ParseGroupVersion(k.APIVersion); parseErr != nil {
		err = fmt.Errorf("apiVersion: %q is not of the form group/version", k.APIVersion)
	} else if k.Condition == "" && k.Expect == "" {
		err = errors.New("condition: it is required, or else expect")
	}
	return cmp.Or(required("apiVersion", k.APIVersion), required("kind", k.Kind), required("name", k.Name),
		validateLabel("namespace", k.Namespace), err, validateExpectation(k.Expect, kubeScope))
}

func (k *Kube) sample(t *try) Sample {
	expect, err := parseExpectation(k.Expect)
	if err != nil {
		return errored(err)
	}
	object, err := t.get(k.APIVersion, k.Kind, cmp.Or(k.Namespace, t.TargetNamespace), k.Name)
	if err != nil {
		return unread(err)
	}
	sample := k.judge(t, expect, object)
	sample.Detail = fmt.Sprintf("%s %s: %s", k.Kind, k.Name, sample.Detail)
	return sample
}

func (k *Kube) judge(t *try, expect expectation, object *unstructured.Unstructured) Sample {
	status, _ := object.Object["status"].(map[string]any)
	if stale := staleness("its status", status, object); stale != nil {
		return *stale
	}
	if k.Condition != "" {
		if sample := judgeCondition(k.Condition, status, object); sample.Outcome != Pass || k.Expect == "" {
			return sample
		}
	}
	return t.judge(expect, map[string]any{"object": object.Object})
}

func judgeCondition(wanted string, status map[string]any, object *unstructured.Unstructured) Sample {
	conditions, _ := status["conditions"].([]any)
	var others strings.Builder
	for _, item := range conditions {
		condition, _ := item.(map[string]any)
		if condition["type"] != wanted {
			others.WriteString("; " + describeCondition(condition))
			continue
		}
		if stale := staleness("condition "+wanted, condition, object); stale != nil {
			return *stale
		}
		sample := Sample{Outcome: NoData, Detail: describeCondition(condition)}
		switch condition["status"] {
		case string(metav1.ConditionTrue):
			sample.Outcome = Pass
		case string(metav1.ConditionFalse):
			sample.Outcome = Fail
		}
		return sample
	}
	return found(NoData, "there is no condition %s%s", wanted, others.String())
}

func describeCondition(condition map[string]any) string {
	text := fmt.Sprintf("%v is %v", condition["type"], condition["status"])
	reason, _ := condition["reason"].(string)
	message, _ := condition["message"].(string)
	if why := cmp.Or(message, reason); why != "" {
		text += " (" + why + ")"
	}
	return text
}

// staleness returns a sample if a report is about an older generation of its object.
func staleness(what string, report map[string]any, object *unstructured.Unstructured) *Sample {
	if observed, ok := report["observedGeneration"].(int64); ok && observed < object.GetGeneration() {
		return new(found(NoData, "%s is of generation %d, and the object is at %d", what, observed, object.GetGeneration()))
	}
	return nil
}
