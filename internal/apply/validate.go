package apply

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/lateen-dev/lateen/internal/clusters"
	"github.com/lateen-dev/lateen/internal/treepath"
)

// Complaint is one thing that an API server has against a manifest.
type Complaint struct {
	// Field is as the server spells it, and may be empty.
	Field, Message string
	// Harmless is set for what Apply mends without losing a setting.
	Harmless bool
}

var (
	typeComplaint = regexp.MustCompile(`(?m)(?:^\s*|: )(\.\S.*?): (expected .*?)(?:, got (.*))?$`)
	goValue       = regexp.MustCompile(`^&value\.\w+\{Value:(.*)\}$`)
)

// Validate sends a manifest as Apply would, in a dry run, and returns all that the server has
// against it, what Apply would leave out included. For a kind that the server does not know,
// meta.IsNoMatchError holds of the error.
func Validate(ctx context.Context, client *clusters.Client, manifest *unstructured.Unstructured) (complaints []Complaint, err error) {
	d, err := (&Applier{Options: Options{Client: client}}).prepare(NewManifest(manifest), &stamp{})
	if errors.As(err, &RefusedError{}) {
		return []Complaint{{Field: "metadata.name", Message: err.Error()}}, nil
	} else if err != nil {
		return nil, err
	}
	object, err := d.decode()
	if err != nil {
		return nil, err
	}
	_, err = serverSideApply(ctx, client.TryPatch, object, func(m mending) {
		if m.repeatedKey != "" {
			complaints = append(complaints, Complaint{Field: m.path + m.repeatedKey, Message: "is given twice, and the last counts", Harmless: true})
		} else if !m.null {
			complaints = append(complaints, Complaint{Field: m.path, Message: "unknown field"})
		}
	})
	// The server validates only what it can decode. A create is also less particular about list keys.
	var undecodable []Complaint
	if err != nil && (strings.Contains(err.Error(), schemaRefusal) || strings.Contains(err.Error(), valueRefusal)) {
		undecodable = dropUndecodable(object, err)
		complaints = append(complaints, undecodable...)
		if again := client.CheckCreate(ctx, d.ref, object.Object); apierrors.IsInvalid(again) || len(undecodable) > 0 {
			err = again
		}
	}
	if causes := causesOf(err); len(causes) > 0 {
		// What was dropped is now missing, and so may be the defaults that come of it.
		return append(complaints, slices.DeleteFunc(causes, func(cause Complaint) bool {
			parent, exists := treepath.Locate(object.Object, cause.Field)
			return !exists && slices.ContainsFunc(undecodable, func(dropped Complaint) bool {
				holder, _ := treepath.Locate(object.Object, dropped.Field)
				return holder.String() == parent.String()
			})
		})...), nil
	}
	if refused, ok := errors.AsType[RefusedError](classify(err)); ok {
		return append(complaints, Complaint{Message: refused.Error()}), nil
	}
	return complaints, err
}

func causesOf(err error) (complaints []Complaint) {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsInvalid(err) && status.Status().Details != nil {
		for _, cause := range status.Status().Details.Causes {
			if field := strings.TrimPrefix(cause.Field, "<nil>"); !strings.Contains(cause.Message, "some validation rules were not checked") {
				complaints = append(complaints, Complaint{Field: field, Message: cause.Message})
			}
		}
	}
	return complaints
}

// dropUndecodable takes the values out of an object that have the wrong type or form. Of the
// latter, the server does not say where they are.
func dropUndecodable(object *unstructured.Unstructured, refusal error) (complaints []Complaint) {
	for _, match := range typeComplaint.FindAllStringSubmatch(refusal.Error(), -1) {
		message := match[2]
		if given := goValue.ReplaceAllString(match[3], "$1"); given != "" && !strings.ContainsAny(given, "{[") && object.GroupVersionKind() != secretKind {
			message += ", got " + given
		}
		if path, whole := treepath.Locate(object.Object, match[1]); whole {
			complaints = append(complaints, Complaint{Field: path.String(), Message: message})
		}
	}
	treepath.Walk(object.Object, func(path treepath.Path, value any) {
		text, isText := value.(string)
		if !isText || len(path) < 2 {
			return
		}
		if _, err := resource.ParseQuantity(text); err != nil && holdsQuantity(path) {
			complaints = append(complaints, Complaint{Field: path.String(), Message: fmt.Sprintf("expected a quantity such as 500m or 2Gi, got %q", text)})
		}
		if section := path[0].String(); section == "binaryData" || section == "data" && object.GroupVersionKind() == secretKind {
			if _, err := base64.StdEncoding.DecodeString(text); err != nil {
				complaints = append(complaints, Complaint{Field: path.String(), Message: "expected base64"})
			}
		}
	})
	for _, complaint := range complaints {
		path, _ := treepath.Locate(object.Object, complaint.Field)
		object.Object, _ = path.Without(object.Object).(map[string]any)
	}
	return complaints
}

func holdsQuantity(path treepath.Path) bool {
	isOneOf := func(selector fmt.Stringer, names ...string) bool { return slices.Contains(names, selector.String()) }
	return isOneOf(path[len(path)-2], "requests", "limits", "hard", "capacity", "overhead") || isOneOf(path[len(path)-1], "sizeLimit", "averageValue", "divisor")
}
