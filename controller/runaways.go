package controller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/lateen-dev/lateen/internal/watchdog"
)

// ErrRunaway ends the controller when a template has run away. The input is on record by then, and
// will be refused. The evaluation goes on until the process ends, so end it and start another.
var ErrRunaway = errors.New("a template has run away")

const (
	// runawaysName is that of the ConfigMap, in the system namespace, that has a verdict for each digest.
	runawaysName = "lateen-runaways"
	maxVerdicts  = 500
	// storePatience is short, since the runaway goes on growing meanwhile.
	storePatience = 10 * time.Second
	storeRetry    = 200 * time.Millisecond
)

// runaways carries the watchdog's verdicts from one process to the next. It needs no Lease, since
// admission evaluates templates too.
type runaways struct {
	watchdog   *watchdog.Watchdog
	configMaps corev1client.ConfigMapInterface
	log        logr.Logger
	// crashed holds the verdicts on what the last process died of. They count even if they cannot be stored.
	crashed watchdog.Verdicts
	// found is closed once outcome is set.
	found   chan struct{}
	outcome error
}

func newRunaways(mgr manager.Manager, options Options) (*runaways, error) {
	client, err := corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	r := &runaways{configMaps: client.ConfigMaps(options.SystemNamespace), log: options.Logger, found: make(chan struct{})}
	r.watchdog = watchdog.New(watchdog.Options{MaxTime: options.MaxEvaluationTime, MaxMemory: options.MaxEvaluationMemory, OnRunaway: r.record})
	if options.CrashFile != "" {
		if r.crashed, err = r.watchdog.OpenCrashFile(options.CrashFile); err != nil {
			// To refuse to start would bring on the very outage that the file is there to prevent.
			r.log.Error(err, "Cannot use the crash file; a template that kills the process will not be refused")
		}
		r.watchdog.Remember(r.crashed)
	}
	return r, nil
}

func (*runaways) NeedLeaderElection() bool { return false }

// Start stops the manager once a runaway is on record.
func (r *runaways) Start(ctx context.Context) (err error) {
	defer func() { err = errors.Join(err, r.watchdog.CloseCrashFile()) }()
	if len(r.crashed) > 0 {
		r.log.Error(errors.Join(ErrRunaway, r.keep(ctx, r.crashed)), "The last process died", "verdicts", r.crashed.String())
	}
	r.load(ctx)
	select {
	case <-r.found:
		return r.outcome
	case <-ctx.Done():
		return nil
	}
}

// around runs work with the latest verdicts. It does not wait for work that holds a runaway.
func (r *runaways) around(ctx context.Context, work func() error) error {
	r.load(ctx)
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-r.found:
		<-ctx.Done() // Start reports it
		return nil
	}
}

// load returns once the watchdog knows the stored verdicts, or ctx has ended.
func (r *runaways) load(ctx context.Context) {
	_ = wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		_, verdicts, err := r.read(ctx)
		if err == nil {
			r.watchdog.Remember(slices.Concat(r.crashed, verdicts))
		} else if ctx.Err() == nil {
			r.log.Error(err, "Cannot read which templates have run away", "configmap", runawaysName)
		}
		return err == nil, nil
	})
}

func (r *runaways) read(ctx context.Context) (stored *corev1.ConfigMap, verdicts []watchdog.Verdict, err error) {
	if stored, err = r.configMaps.Get(ctx, runawaysName, metav1.GetOptions{}); apierrors.IsNotFound(err) {
		return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: runawaysName}}, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	for _, text := range stored.Data {
		var verdict watchdog.Verdict
		if json.Unmarshal([]byte(text), &verdict) == nil {
			verdicts = append(verdicts, verdict)
		}
	}
	return stored, verdicts, nil
}

func (r *runaways) record(verdicts watchdog.Verdicts) {
	defer close(r.found)
	r.outcome = fmt.Errorf("%w: %s", ErrRunaway, verdicts)
	if err := r.keep(context.Background(), verdicts); err != nil {
		r.outcome = fmt.Errorf("%s; %w", verdicts, err) // not an ErrRunaway, so that whoever restarts the process backs off
	}
}

// keep tries to store verdicts for as long as storePatience.
func (r *runaways) keep(ctx context.Context, verdicts watchdog.Verdicts) (err error) {
	_ = wait.PollUntilContextTimeout(ctx, storeRetry, storePatience, true, func(ctx context.Context) (bool, error) {
		err = r.store(ctx, verdicts)
		return err == nil, nil
	})
	if err != nil {
		return fmt.Errorf("this cannot be stored in the ConfigMap %s: %w", runawaysName, err)
	}
	return nil
}

// store adds verdicts, and drops the oldest beyond the limit.
func (r *runaways) store(ctx context.Context, verdicts watchdog.Verdicts) error {
	stored, all, err := r.read(ctx)
	if err != nil {
		return err
	}
	slices.SortFunc(all, func(a, b watchdog.Verdict) int { return a.Time.Compare(b.Time) })
	all = append(all, verdicts...)
	stored.Data = map[string]string{}
	for _, verdict := range all[max(len(all)-maxVerdicts, 0):] {
		text, err := json.Marshal(verdict)
		if err != nil {
			return err
		}
		stored.Data[verdict.Digest] = string(text)
	}
	if stored.ResourceVersion == "" {
		_, err = r.configMaps.Create(ctx, stored, metav1.CreateOptions{})
	} else {
		_, err = r.configMaps.Update(ctx, stored, metav1.UpdateOptions{})
	}
	return err
}
