package shapes

import (
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

const aws, gcp = "AWS_", "GCP_"

var cloudPrefixes = []string{aws, gcp}

var thinners = map[string]func(*corev1.Pod){
	"debug": func(pod *corev1.Pod) {
		pod.Spec.Overhead = nil // want clears Overhead
	},
}

//crddoc:sanitiser
func throughLibraries(pod *corev1.Pod, mode string) {
	clear(pod.Spec.NodeSelector)                                      // want clears NodeSelector
	maps.Copy(pod.Labels, map[string]string{"role": "copy"})          // want sets role in Labels
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "a.io/copied", "1") // want sets a.io/copied in Annotations
	controllerutil.AddFinalizer(pod, "a.io/hold")                     // want adds a.io/hold to Finalizers
	thinners[mode](pod)

	c := &pod.Spec.Containers[0]
	c.Args = slices.Insert(c.Args, 0, "--dry-run")              // want adds --dry-run to Args
	delete(c.Resources.Limits, corev1.ResourceName("a.io/gpu")) // want drops a.io/gpu from Limits
	c.Env = slices.DeleteFunc(c.Env, func(e corev1.EnvVar) bool {
		return slices.ContainsFunc(cloudPrefixes, func(p string) bool { return strings.HasPrefix(e.Name, p) }) // want drops AWS_* and GCP_* from Env
	})
	for key := range pod.Annotations {
		if matches, _ := path.Match("b.io/*", key); matches { // want drops b.io/* from Annotations
			delete(pod.Annotations, key)
		}
	}
}
