package router

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"
)

// A Load sends a burst of requests at every tick.
const (
	loadTick  = 2 * time.Millisecond
	loadBurst = 4
)

// Report counts the responses to some requests.
type Report struct {
	Total int
	// Images counts the answers of each image, and Errors those of them that were 5xx.
	Images, Errors map[string]int
	// Lost counts the requests that reached no pod, by the reason.
	Lost map[string]int
}

func newReport() Report {
	return Report{Images: map[string]int{}, Errors: map[string]int{}, Lost: map[string]int{}}
}

func (r *Report) add(response Response) {
	r.Total++
	if response.Lost != "" {
		r.Lost[fmt.Sprint(response.Status, " ", response.Lost)]++
		return
	}
	r.Images[response.Image]++
	if response.Status >= http.StatusInternalServerError {
		r.Errors[response.Image]++
	}
}

// Share returns the percentage of all requests that an image answered.
func (r Report) Share(image string) float64 {
	return 100 * float64(r.Images[image]) / float64(max(r.Total, 1))
}

// Measure sends a request so many times, at once.
func (r *Router) Measure(request Request, times int) Report {
	report := newReport()
	for range times {
		report.add(r.Do(request))
	}
	return report
}

// Load is a steady stream of one request, about 2,000 a second.
type Load struct {
	stop    context.CancelFunc
	running sync.WaitGroup
	report  Report
}

// Load starts sending a request, until Stop or the end of the test.
func (r *Router) Load(t testing.TB, request Request) *Load {
	ctx, stop := context.WithCancel(t.Context())
	l := &Load{stop: stop, report: newReport()}
	l.running.Go(func() {
		for ticks := time.Tick(loadTick); ; {
			for range loadBurst {
				l.report.add(r.Do(request))
			}
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
		}
	})
	t.Cleanup(l.running.Wait)
	return l
}

// Stop ends the load, and reports on all of it. That is never less than one burst.
func (l *Load) Stop() Report {
	l.stop()
	l.running.Wait()
	return l.report
}
