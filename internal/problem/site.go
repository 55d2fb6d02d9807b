package problem

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/lateen-dev/lateen/definitions"
)

// Site is a component, trait, policy or step, and where it is written. It makes Problems, which
// are refusals until Rated says otherwise.
type Site struct {
	// Subjects has the outermost first. It is empty for the document as a whole.
	Subjects []Subject
	Place
}

// Within returns the site of a part of s.
func (s Site) Within(kind Kind, name string, place Place) Site {
	return Site{Subjects: append(slices.Clip(s.Subjects), Subject{kind, name}), Place: place}
}

// At moves the site to one of its fields.
func (s Site) At(field string) Site {
	s.Place = s.Below(field)
	return s
}

// Errorf returns a problem in a field, whose message begins with the field.
func (s Site) Errorf(field, format string, args ...any) *Problem {
	return s.At(field).Wrap(fmt.Errorf("%s: %w", field, fmt.Errorf(format, args...)))
}

// Wrap returns a problem in the words of err, which may already begin with the site's subjects.
func (s Site) Wrap(err error) *Problem {
	p := &Problem{Site: s, Message: err.Error(), Cause: err}
	for _, subject := range s.Subjects {
		p.Message = strings.TrimPrefix(p.Message, subject.String()+": ")
	}
	return p
}

// Owns reports whether a message is about the site's innermost subject.
func (s Site) Owns(message string) bool {
	return strings.HasPrefix(message, s.Subjects[len(s.Subjects)-1].String()+": ")
}

// namedProperty finds the property in the messages of renderers and policies, which have no type.
var namedProperty = regexp.MustCompile(`^(?:unknown property ([^;]+)|property (\S+) is ignored|unknown field "(.+)"$|([a-z][\w.\[\]]*): )`)

// InProperties is Wrap for what came of using the site's type on its properties. It points to the
// property that err is about, if that can be told.
func (s Site) InProperties(err error) *Problem {
	p := s.Wrap(err)
	if _, ok := errors.AsType[*definitions.NotFoundError](err); ok {
		p.Place = s.Below("type")
	} else if parameter, ok := errors.AsType[*definitions.ParameterError](err); ok {
		p.Place, p.Expected, p.Given = s.Below("properties").Below(parameter.Path), parameter.Expected, parameter.Given
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		p.Place, p.Expected, p.Given = s.Below("properties").Below(mismatch.Field), Describe(mismatch.Type), describeJSON(mismatch.Value)
		p.Message = fmt.Sprintf("%s: expected %s, got %s", strings.TrimSuffix("properties."+mismatch.Field, "."), p.Expected, p.Given)
	} else if named := namedProperty.FindStringSubmatch(p.Message); named != nil && !strings.HasPrefix(named[4], "output") {
		p.Place = s.Below("properties").Below(strings.Join(named[1:], ""))
	}
	return p
}

// Describe words the JSON values that a Go type takes.
func Describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "a boolean"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "a mapping"
	case reflect.Float64:
		return "a decimal number"
	default:
		return "an integer"
	}
}

// describeJSON words the Value of a [json.UnmarshalTypeError].
func describeJSON(value string) string {
	switch value {
	case "array":
		return "a list"
	case "object":
		return "a mapping"
	case "bool":
		return "a boolean"
	default:
		return "a " + value
	}
}
