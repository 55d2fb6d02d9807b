package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/lateen-dev/lateen/api/oam"
	"github.com/lateen-dev/lateen/api/v1alpha1"
	"github.com/lateen-dev/lateen/internal/cli/deploy"
	"github.com/lateen-dev/lateen/internal/cli/display"
	"github.com/lateen-dev/lateen/internal/operate"
)

const (
	controllerPods = "app.kubernetes.io/name in (lateen, vela-core, vela-workflow)"
	maxLogLine     = 4 << 20
)

// stepLogs is an entry of the `logConfig` that util.#Log keeps in a run's context.
type stepLogs struct {
	// Data says that the step wrote to the controller's log.
	Data   bool `json:"data"`
	Source struct {
		URL       string      `json:"url"`
		Resources []podSource `json:"resources"`
	} `json:"source"`
}

type podSource struct {
	Name          string            `json:"name"`
	Namespace     string            `json:"namespace"`
	Cluster       string            `json:"cluster"`
	LabelSelector map[string]string `json:"labelSelector"`
}

type logsCommand struct {
	clusterFlags
	step string
	pods corev1client.PodsGetter
}

func newLogs(s streams) *cobra.Command {
	c := &logsCommand{clusterFlags: clusterFlags{streams: s}}
	cmd := &cobra.Command{
		Use:   "logs NAME",
		Short: "Print each step's message, and the logs that it declares with util.#Log",
		Args:  expect(cobra.ExactArgs(1)),
		RunE:  func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args[0]) },
	}
	c.addForOwner(cmd)
	cmd.Flags().StringVarP(&c.step, "step", "s", "", "only this step")
	utilruntime.Must(cmd.RegisterFlagCompletionFunc("step", c.completeSteps("")))
	return cmd
}

func (c *logsCommand) run(ctx context.Context, name string) error {
	cluster, owner, err := c.owner(ctx, name)
	if err != nil {
		return err
	}
	run := operate.ProgressOf(owner)
	if c.step != "" {
		if _, err := operate.FindStep(run, c.step); err != nil {
			return err
		}
	}
	data, err := operate.ContextOf(ctx, cluster, owner)
	if err != nil {
		return err
	}
	var declared map[string]stepLogs
	if err := json.Unmarshal([]byte(cmp.Or(data["logConfig"], "{}")), &declared); err != nil {
		return fmt.Errorf("read the workflow's logConfig: %w", err)
	}
	if c.pods, err = corev1client.NewForConfig(cluster.config); err != nil {
		return err
	}
	var errs []error
	for step := range operate.Steps(run) {
		if c.step == "" || c.step == step.Name {
			c.out.Line(display.Bold, "%s", deploy.Describe(*step))
			if err := c.printStep(ctx, owner.GetNamespace(), *step, declared[step.Name]); err != nil {
				errs = append(errs, fmt.Errorf("step %q: %w", step.Name, err))
			}
		}
	}
	return errors.Join(errs...)
}

func (c *logsCommand) printStep(ctx context.Context, namespace string, step v1alpha1.StepStatus, logs stepLogs) error {
	// Whoever wrote the step chose this address, so it is not for this machine to fetch unasked.
	if logs.Source.URL != "" {
		c.out.Printf("  Its log is at %s\n", display.OneLine(logs.Source.URL))
	}
	var errs []error
	if logs.Data {
		own := func(line string) bool { return strings.Contains(line, step.ID) && strings.Contains(line, "cue logs") }
		errs = append(errs, c.printPods(ctx, metav1.NamespaceAll, metav1.ListOptions{LabelSelector: controllerPods}, own,
			"It wrote to the log of a controller that is in no pod. Look there for "+step.ID))
	}
	for _, source := range logs.Source.Resources {
		selector, err := labels.ValidatedSelectorFromSet(source.LabelSelector)
		switch {
		case err != nil:
			errs = append(errs, err)
		case source.Cluster != "" && source.Cluster != oam.LocalCluster:
			c.out.Printf("  Its pods are in cluster %s\n", display.OneLine(source.Cluster))
		case source.Name != "" || !selector.Empty():
			choose := metav1.ListOptions{LabelSelector: selector.String()}
			if source.Name != "" {
				choose = metav1.SingleObject(metav1.ObjectMeta{Name: source.Name})
			}
			errs = append(errs, c.printPods(ctx, cmp.Or(source.Namespace, namespace), choose, func(string) bool { return true }, "Its pods are gone."))
		}
	}
	return errors.Join(errs...)
}

func (c *logsCommand) printPods(ctx context.Context, namespace string, choose metav1.ListOptions, keep func(string) bool, ifNone string) error {
	pods, err := c.pods.Pods(namespace).List(ctx, choose)
	if err != nil {
		return err
	}
	if len(pods.Items) == 0 {
		c.out.Printf("  %s\n", ifNone)
	}
	var errs []error
	for _, pod := range pods.Items {
		for _, container := range pod.Spec.Containers {
			errs = append(errs, c.printContainer(ctx, pod, container.Name, keep))
		}
	}
	return errors.Join(errs...)
}

func (c *logsCommand) printContainer(ctx context.Context, pod corev1.Pod, container string, keep func(string) bool) error {
	log, err := c.pods.Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{Container: container}).Stream(ctx)
	if err != nil {
		return fmt.Errorf("pod %s: %w", pod.Name, err)
	}
	lines := bufio.NewScanner(log)
	lines.Buffer(nil, maxLogLine)
	for lines.Scan() {
		if keep(lines.Text()) {
			c.out.Printf("  [%s/%s] %s\n", pod.Name, container, lines.Text())
		}
	}
	return errors.Join(lines.Err(), log.Close())
}
