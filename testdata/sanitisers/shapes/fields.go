// Package shapes holds one function for each way of writing a step. None lists its steps, so each
// step is reported, and a "want" comment gives what the finding on its line must say.
package shapes

import (
	"context"
	"encoding/json"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

//crddoc:sanitiser
func zeroing(in *corev1.Pod) *corev1.Pod {
	if in == nil {
		return nil
	}
	out := in.DeepCopy()
	out.Spec.NodeName = ""                             // want clears NodeName
	out.Spec.HostPID, out.Spec.HostIPC = false, false  // want clears HostPID and HostIPC
	out.Generation = 0                                 // want clears Generation
	out.Status = corev1.PodStatus{}                    // want clears Status
	out.SetManagedFields(nil)                          // want clears ManagedFields
	out.Spec.RestartPolicy = corev1.RestartPolicyNever // want sets RestartPolicy
	if out.Spec.AutomountServiceAccountToken == nil {
		out.Spec.AutomountServiceAccountToken = ptr.To(false) // want sets AutomountServiceAccountToken
	}
	if affinity := out.Spec.Affinity; affinity != nil {
		affinity.PodAffinity = nil // want clears PodAffinity
		if affinity.NodeAffinity == nil && affinity.PodAntiAffinity == nil {
			out.Spec.Affinity = nil
		}
	}
	if out.Spec.SecurityContext == nil {
		out.Spec.SecurityContext = &corev1.PodSecurityContext{}
	}
	for i := range out.Spec.Containers {
		c := &out.Spec.Containers[i]
		if c.Name == "manager" {
			c.Lifecycle = nil // want clears Lifecycle
		}
	}
	controllerutil.RemoveFinalizer(out, "example.com/guard") // want drops example.com/guard from Finalizers
	return out
}

//crddoc:sanitiser
func derivedField(c *corev1.Container, limits corev1.ResourceList) {
	probe := *c.LivenessProbe
	probe.FailureThreshold = 30
	c.StartupProbe = &probe              // want sets StartupProbe
	overlay(&c.Resources.Limits, limits) // want sets Limits
}

func overlay(into *corev1.ResourceList, from corev1.ResourceList) {
	if *into == nil {
		*into = corev1.ResourceList{}
	}
	for name, quantity := range from {
		(*into)[name] = quantity
	}
}

type counters struct {
	Seen  int
	Names []string
}

type exporter struct {
	client.Client
	last  string
	cache map[string]*corev1.Pod
}

//crddoc:sanitiser
func (e *exporter) bookkeeping(pod *corev1.Pod, stats *counters) *appsv1.Deployment {
	stats.Seen++
	stats.Names = append(stats.Names, pod.Name)
	e.last = ""
	delete(e.cache, "previous")
	seen := map[string]bool{"a": true}
	delete(seen, "a")
	spec := pod.Spec.DeepCopy()
	spec.Priority = nil // want clears Priority
	e.unschedule(spec)
	result := &appsv1.Deployment{}
	result.Name = pod.Name + "-copy"
	result.Labels = map[string]string{}
	result.Labels["copy"] = "true"
	result.Spec.Template.Spec = *spec
	return result
}

func (e *exporter) unschedule(spec *corev1.PodSpec) {
	spec.SchedulerName = "" // want clears SchedulerName
}

//crddoc:sanitiser
func (e *exporter) fetched(ctx context.Context, key client.ObjectKey) (*corev1.Service, error) {
	var service corev1.Service
	if err := e.Get(ctx, key, &service); err != nil {
		return nil, err
	}
	service.Spec.ClusterIP = "" // want clears ClusterIP
	return &service, nil
}

//crddoc:sanitiser
func roundTrip(data []byte) ([]byte, error) {
	var secret corev1.Secret
	if err := json.Unmarshal(data, &secret); err != nil {
		return nil, err
	}
	secret.StringData = nil // want clears StringData
	return json.Marshal(secret)
}

//crddoc:sanitiser
func copiedInto(in *corev1.Node) (out corev1.Node) {
	in.DeepCopyInto(&out)
	out.Spec.ProviderID = "" // want clears ProviderID
	return
}

//crddoc:sanitiser
func delegated(keepOwners bool) cache.TransformFunc {
	return func(object any) (any, error) {
		if gone, ok := object.(cache.DeletedFinalStateUnknown); ok {
			inner, err := delegated(keepOwners)(gone.Obj)
			gone.Obj = inner
			return gone, err
		}
		accessor, err := meta.Accessor(object)
		if err != nil {
			return object, nil
		}
		forget := func(o metav1.Object) {
			o.SetSelfLink("") // want clears SelfLink
		}
		forget(accessor)
		thin(accessor, false)
		return object, nil
	}
}

func thin(o metav1.Object, withLabels bool) {
	o.SetUID("") // want clears UID
	if withLabels {
		o.SetLabels(nil)
	}
}

//crddoc:sanitiser
func byKind(object any) {
	switch o := object.(type) {
	case *corev1.Pod:
		o.Spec.Hostname = "" // want clears Hostname for Pod
	case *corev1.Service:
		for i := range o.Spec.Ports {
			o.Spec.Ports[i].NodePort = 0 // want clears NodePort for Service
		}
	}
}

type credentials struct{ User, Password, Token string }

//crddoc:sanitiser
func (c credentials) masked() credentials {
	c.Password = "<hidden>" // want sets Password
	blank(&c.Token)         // want clears Token
	return c
}

func blank[T any](field *T) {
	*field = ""
}

//crddoc:sanitiser
func fromOtherValues(pod *corev1.Pod, tolerations []corev1.Toleration, kind schema.GroupVersionKind) {
	pod.SetGroupVersionKind(kind)
	pod.Name = strings.ToLower(pod.Name)    // want sets Name
	pod.Spec.Tolerations = tolerations      // want sets Tolerations
	pod.Spec.Volumes = pod.Spec.Volumes[1:] // want filters Volumes
}
