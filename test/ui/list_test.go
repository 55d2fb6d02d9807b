//go:build browser

package ui_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1beta1"
)

func TestAListOfThreeThousand(t *testing.T) {
	options := cluster.Namespace(t)
	var creating errgroup.Group
	creating.SetLimit(16)
	for i := range 2999 {
		// The controller leaves these alone, which keeps the test short.
		metadata := metav1.ObjectMeta{Namespace: options.Namespace, Name: fmt.Sprintf("app-%04d", i), Labels: map[string]string{oam.LabelPause: "true"}}
		creating.Go(func() error {
			return cluster.Create(t.Context(), &v1beta1.Application{ObjectMeta: metadata, Spec: v1beta1.ApplicationSpec{Components: []v1beta1.Component{}}})
		})
	}
	if err := creating.Wait(); err != nil {
		t.Fatal(err)
	}
	p := open(t, options)
	cluster.Put(t, options.Namespace, workflowRun("waits", "DAG", "{name: gate, type: suspend}"))
	p.see(".pager", "1–50 of 3,000")
	p.count(".owners tbody tr", 50)
	p.see(".owners tbody tr:first-child", "waits")
	p.press(".pager button", "Next")
	p.see(".owners tbody tr:first-child", "app-0049")

	p.press(".tally", "Suspended")
	p.see(".pager", "1–1 of 1")
	p.press(".tally", "Suspended")

	p.keys("/app-123")
	p.see(".pager", "1–10 of 10")
	p.keys(kb.ArrowDown + kb.ArrowDown + "\r")
	p.see("h1", "app-1231")
	p.press(".crumbs a", "All")
	p.see(".pager", "1–10 of 10")
	p.keys("/nothing-like-it")
	p.see(".blank", "Nothing matches")
}

func TestThePageSaysWhatIsWrong(t *testing.T) {
	options := cluster.Namespace(t)
	options.Client, options.OnlyNamespace = cluster.Reader(t, options.Namespace, "applications", "workflowruns"), false
	p := open(t, options)
	p.see("h1", "in "+options.Namespace)
	p.see(".blank", "Nothing here yet")
	p.until(`!location.href.includes("token")`)

	p.visit("Application/default/shop")
	p.see(".blank", "You may not see this")
	p.visit("WorkflowRun/" + options.Namespace + "/run")
	p.see(".blank", "It is not here")
	cluster.Put(t, options.Namespace, workflowRun("run", "DAG", "{name: gate, type: suspend}"))
	p.see(".notice", "Shown without outputs")
	p.press(".notice button", "Approve")
	p.see(".toast", "is forbidden")

	address, _, _ := strings.Cut(p.server.URL(), "#")
	p.do(chromedp.Navigate(strings.Replace(address, "127.0.0.1", "localhost", 1)))
	p.see(".blank", "This page needs its token")

	p.do(chromedp.Navigate(address))
	p.press(".owners a", "run")
	p.see(".notice button", "Approve")
	if err := p.server.Close(); err != nil {
		t.Fatal(err)
	}
	p.see(".connection", "Disconnected")
	p.see(".notice.bad", "may be out of date")
	p.count(":is(.head, .notice) button:enabled", 0)
}

func TestAThemeIsKept(t *testing.T) {
	p := open(t, cluster.Namespace(t))
	const isDark = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`
	wasDark, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool](isDark))
	if err != nil {
		t.Fatal(err)
	}
	p.press(".bar button", "")
	p.until("(%s) !== %t", isDark, wasDark)
	p.do(chromedp.Reload())
	p.see(".connection", "Live")
	p.until("(%s) !== %t", isDark, wasDark)
}
