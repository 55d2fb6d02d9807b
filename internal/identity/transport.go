package identity

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/transport"
)

// Client returns a copy of a cluster's HTTP client that makes each request as the authors in its
// context, if there are any. All of them share its connections.
func Client(own *http.Client) *http.Client {
	acting := *own
	if acting.Transport == nil {
		acting.Transport = http.DefaultTransport
	}
	acting.Transport = impersonator{acting.Transport}
	return &acting
}

type impersonator struct{ next http.RoundTripper }

// RoundTrip rehearses a request as each further author. Unlike an access review, that also meets
// the checks that depend on the body, such as RBAC's against escalation.
func (i impersonator) RoundTrip(request *http.Request) (*http.Response, error) {
	actor := actorOf(request.Context())
	if actor == nil {
		return i.next.RoundTrip(request)
	}
	for _, coauthor := range actor.authors[1:] {
		rehearsal, err := rehearsalOf(request)
		if err != nil {
			return nil, err
		}
		response, err := i.send(rehearsal, actor, coauthor, nil)
		if err != nil || response.StatusCode >= http.StatusMultipleChoices {
			return response, err
		}
		if err := response.Body.Close(); err != nil {
			return nil, err
		}
	}
	return i.send(request, actor, actor.authors[0], actor.authors[1:])
}

func (i impersonator) send(request *http.Request, actor *actor, author User, coauthors Authors) (*http.Response, error) {
	user := actor.authority.resolve(author)
	as := transport.ImpersonationConfig{UserName: user.Name, UID: user.UID, Groups: user.Groups, Extra: map[string][]string{}}
	maps.Copy(as.Extra, user.Extra)
	for _, coauthor := range coauthors {
		text, _ := json.Marshal(coauthor) // strings always encode
		as.Extra[extraCoauthors] = append(as.Extra[extraCoauthors], string(text))
	}
	response, err := transport.NewImpersonatingRoundTripper(as, i.next).RoundTrip(request)
	if hint := actor.hint(author); err == nil && response.StatusCode == http.StatusForbidden && hint != "" {
		return withHint(response, hint)
	}
	return response, err
}

// rehearsalOf returns a request that needs the same rights, and changes nothing.
func rehearsalOf(request *http.Request) (*http.Request, error) {
	rehearsal := request.Clone(request.Context())
	if request.Method == http.MethodGet {
		return rehearsal, nil
	}
	if request.GetBody == nil {
		return nil, errors.New("a write for several authors needs a body that can be sent twice")
	}
	query := rehearsal.URL.Query()
	query.Set("dryRun", metav1.DryRunAll)
	rehearsal.URL.RawQuery = query.Encode()
	var err error
	if rehearsal.Body, err = request.GetBody(); err != nil || request.Method != http.MethodDelete {
		return rehearsal, err
	}
	// The server ignores the query of a delete that has a body.
	var options metav1.DeleteOptions
	if err := json.NewDecoder(rehearsal.Body).Decode(&options); err != nil {
		return nil, err
	}
	options.DryRun = []string{metav1.DryRunAll}
	body, err := json.Marshal(options)
	rehearsal.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	rehearsal.Body, rehearsal.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return rehearsal, err
}

func withHint(response *http.Response, hint string) (*http.Response, error) {
	body, err := io.ReadAll(response.Body)
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	var status metav1.Status
	if json.Unmarshal(body, &status) == nil {
		status.Message += hint
		if body, err = json.Marshal(status); err != nil {
			return nil, err
		}
	}
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return response, nil
}

// hint says why a refused user matters, where the owner's last author would not guess.
func (a *actor) hint(refused User) string {
	takeOver := fmt.Sprintf("; to act as yourself alone, annotate %s with %s=%s", a.owner, Annotation, TakeOver)
	switch {
	case refused.Name == "":
		return " (that user stands in for an author who was not recorded" + takeOver + ", and likewise its namespace's definitions)"
	case len(a.authors) > 1:
		return " (it has several authors, and may do only what all of them may" + takeOver + ", and use no definition, Workflow or Policy of that user)"
	default:
		return ""
	}
}
