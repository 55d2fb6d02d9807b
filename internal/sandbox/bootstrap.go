package sandbox

import (
	"context"
	"errors"
	"fmt"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/component-helpers/auth/rbac/reconciliation"
	"k8s.io/component-helpers/auth/rbac/validation"
	scheduling "k8s.io/kubernetes/pkg/apis/scheduling/v1"
	"k8s.io/kubernetes/plugin/pkg/auth/authorizer/rbac/bootstrappolicy"
)

// bootstrap creates Kubernetes' standard roles and priority classes. It stands
// in for two post-start hooks that sleep for a second before doing the same,
// and leaves out the controllers' roles, since they run as the administrator.
func bootstrap(ctx context.Context, client kubernetes.Interface) error {
	rbac, namespaces := client.RbacV1(), client.CoreV1().Namespaces()
	var errs []error
	ensureRole := func(role reconciliation.RuleOwner, store reconciliation.RuleOwnerModifier) {
		_, err := (&reconciliation.ReconcileRoleOptions{Role: role, Client: store, Confirm: true}).Run()
		errs = append(errs, err)
	}
	ensureBinding := func(binding reconciliation.RoleBinding, store reconciliation.RoleBindingModifier) {
		_, err := (&reconciliation.ReconcileRoleBindingOptions{RoleBinding: binding, Client: store, Confirm: true}).Run()
		errs = append(errs, err)
	}

	for _, role := range bootstrappolicy.ClusterRoles() {
		ensureRole(reconciliation.ClusterRoleRuleOwner{ClusterRole: &role}, reconciliation.ClusterRoleModifier{Client: rbac.ClusterRoles()})
	}
	for _, binding := range bootstrappolicy.ClusterRoleBindings() {
		ensureBinding(reconciliation.ClusterRoleBindingAdapter{ClusterRoleBinding: &binding}, reconciliation.ClusterRoleBindingClientAdapter{Client: rbac.ClusterRoleBindings()})
	}
	for _, roles := range bootstrappolicy.NamespaceRoles() {
		for _, role := range roles {
			ensureRole(reconciliation.RoleRuleOwner{Role: &role}, reconciliation.RoleModifier{Client: rbac, NamespaceClient: namespaces})
		}
	}
	for _, bindings := range bootstrappolicy.NamespaceRoleBindings() {
		for _, binding := range bindings {
			ensureBinding(reconciliation.RoleBindingAdapter{RoleBinding: &binding}, reconciliation.RoleBindingClientAdapter{Client: rbac, NamespaceClient: namespaces})
		}
	}
	for _, class := range scheduling.SystemPriorityClasses() {
		if _, err := client.SchedulingV1().PriorityClasses().Create(ctx, class, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
			errs = append(errs, err)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("create standard roles and priority classes: %w", err)
	}
	return nil
}

// waitForRoles waits until the roles view, edit and admin have their rules.
// Each aggregates the one before, so a rule of view reaches admin last.
func waitForRoles(ctx context.Context, client kubernetes.Interface) error {
	wanted := []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"get", "create"}},
		{APIGroups: []string{rbacv1.GroupName}, Resources: []string{"roles"}, Verbs: []string{"create"}},
	}
	return wait.PollUntilContextTimeout(ctx, startPoll, startTimeout, true, func(ctx context.Context) (bool, error) {
		admin, err := client.RbacV1().ClusterRoles().Get(ctx, "admin", metav1.GetOptions{})
		if err != nil {
			return false, err
		}
		covered, _ := validation.Covers(admin.Rules, wanted)
		return covered, nil
	})
}
