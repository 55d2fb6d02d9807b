//go:build browser

// Package ui_test uses the dashboard in headless Chromium, against a sandbox with the controller in it.
package ui_test

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/lateen-dev/lateen/internal/sandbox"
	"github.com/lateen-dev/lateen/internal/sandbox/sandboxtest"
	"github.com/lateen-dev/lateen/internal/ui"
	"github.com/lateen-dev/lateen/internal/ui/uitest"
)

// patience is for a whole test, and generous, since only a failing one waits it out.
const patience = 5 * time.Minute

var cluster *uitest.Cluster

func TestMain(m *testing.M) {
	sandboxtest.Main(m, func(box *sandbox.Sandbox) (err error) {
		cluster, err = uitest.Start(box)
		return err
	})
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("these tests need chromium on PATH")
	return ""
}

// page is a browser that shows a dashboard of its own. Its methods wait for what they need, and
// fail the test if that does not come.
type page struct {
	t      *testing.T
	ctx    context.Context
	server *ui.Server
}

func open(t *testing.T, options ui.Options) page {
	// chromedp passes --no-sandbox only as root, where Chromium would not start without it.
	flags := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)), chromedp.WindowSize(1400, 1000),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.StartTimeout(time.Minute))
	p := page{t: t, server: uitest.Serve(t, options)}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, flags...)
	ctx, closeTab := chromedp.NewContext(ctx)
	p.ctx = ctx
	p.do(chromedp.Navigate("about:blank"))

	// An exception, or a breach of the content policy, fails the test. A refused request need not.
	var listening sync.WaitGroup
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err == nil && !strings.HasPrefix(message.Text, "Failed to load resource") {
				t.Errorf("the browser's console says: %s", message.Text)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
		cancel()
		listening.Wait()
	})
	p.do(chromedp.Navigate(p.server.URL()))
	p.see(".connection", "Live")
	return p
}

func (p page) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.t.Fatal(err)
	}
}

// until waits for a JavaScript expression to be true.
func (p page) until(format string, args ...any) {
	p.t.Helper()
	expression := fmt.Sprintf(format, args...)
	sandboxtest.Eventually(p.t, func() error {
		met, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if err == nil && !met {
			return fmt.Errorf("%s is false; the page says %q", expression, p.texts("body"))
		}
		return err
	})
}

// texts returns those of the selected elements, with white space collapsed.
func (p page) texts(selector string) []string {
	p.t.Helper()
	texts, err := chromedp.Run(p.ctx, chromedp.Evaluate[[]string](
		fmt.Sprintf(`[...document.querySelectorAll(%q)].map((element) => element.textContent.replace(/\s+/g, " "))`, selector)))
	if err != nil {
		p.t.Fatal(err)
	}
	return texts
}

// see waits for one of the selected elements to hold a text.
func (p page) see(selector, text string) {
	p.t.Helper()
	sandboxtest.Eventually(p.t, func() error {
		if !slices.ContainsFunc(p.texts(selector), func(shown string) bool { return strings.Contains(shown, text) }) {
			return fmt.Errorf("no %s holds %q; the page says %q", selector, text, p.texts("body"))
		}
		return nil
	})
}

func (p page) count(selector string, want int) {
	p.t.Helper()
	p.until("document.querySelectorAll(%q).length === %d", selector, want)
}

// press gives the focus to the selected control that has a text, and presses Enter. So whatever a
// test does can be done by keyboard.
func (p page) press(selector, text string) {
	p.t.Helper()
	p.until(`((control) => (control?.focus(), control === document.activeElement))(
		[...document.querySelectorAll(%q)].find((control) => !control.disabled && control.textContent.includes(%q)))`, selector, text)
	p.keys("\r")
}

func (p page) keys(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

func (p page) visit(key string) {
	p.t.Helper()
	p.until("location.hash = %q", "#/"+key)
}
