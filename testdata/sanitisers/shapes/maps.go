package shapes

import (
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"strings"

	"example.com/shapes/keys"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
)

const (
	prefix   = "example.com/"
	revision = prefix + "revision"
)

var (
	volatile   = []string{"example.com/a", revision}
	privateSet = map[string]struct{}{"example.com/b": {}, "example.com/c": {}}
	public     = sets.New("app", "tier")
	generated  = regexp.MustCompile(`^(build|deploy)\.example\.com/.*`)
	paths      = [][]string{{"metadata", "uid"}, {"spec", "volumeName"}}
	byKindName = map[string]func(*unstructured.Unstructured){"Job": thinJob}
)

//crddoc:sanitiser
func deleting(pod *corev1.Pod) {
	delete(pod.Labels, "pod-template-hash")                     // want drops pod-template-hash from Labels
	delete(pod.Labels, keys.Owner)                              // want drops shop.example.com/owner from Labels
	delete(pod.Annotations, corev1.LastAppliedConfigAnnotation) // want drops LastAppliedConfigAnnotation from Annotations
	for _, key := range volatile {
		delete(pod.Annotations, key) // want drops example.com/a and example.com/revision from Annotations
	}
	for i := 0; i < len(extra); i++ {
		delete(pod.Spec.NodeSelector, extra[i]) // want drops zone and rack from NodeSelector
	}
	pod.Labels["copy"] = "true" // want sets copy in Labels
	if len(pod.Annotations) == 0 {
		pod.Annotations = nil
	}
}

var extra = [...]string{"zone", "rack"}

//crddoc:sanitiser
func nested(u *unstructured.Unstructured) {
	unstructured.RemoveNestedField(u.Object, "status")                            // want drops status
	unstructured.RemoveNestedField(u.Object, "metadata", "annotations", revision) // want drops example.com/revision from annotations
	for _, path := range paths {
		unstructured.RemoveNestedField(u.Object, path...) // want drops uid from metadata and drops volumeName from spec
	}
	if ports, found, _ := unstructured.NestedSlice(u.Object, "spec", "ports"); found {
		for i, port := range ports {
			entry, ok := port.(map[string]any)
			if !ok {
				continue
			}
			delete(entry, "nodePort") // want drops nodePort from ports
			ports[i] = entry
		}
		_ = unstructured.SetNestedSlice(u.Object, ports, "spec", "ports")
	}
	_ = unstructured.SetNestedField(u.Object, int64(1), "spec", "replicas") // want sets replicas in spec
	if labels, found, _ := unstructured.NestedMap(u.Object, "metadata", "labels"); found && len(labels) == 0 {
		unstructured.RemoveNestedField(u.Object, "metadata", "labels")
	}
	if thin, ok := byKindName[u.GetKind()]; ok {
		thin(u)
	}
}

func thinJob(u *unstructured.Unstructured) {
	unstructured.RemoveNestedField(u.Object, "spec", "selector") // want drops selector from spec
}

//crddoc:sanitiser
func deletingWhileRanging(u *unstructured.Unstructured) {
	annotations := u.GetAnnotations()
	for key := range annotations {
		if strings.HasPrefix(key, "trace.example.com/") && key != "trace.example.com/id" { // want drops trace.example.com/* from Annotations
			delete(annotations, key)
		}
	}
	u.SetAnnotations(annotations)
}

//crddoc:sanitiser
func deletingAfterwards(config *corev1.ConfigMap) {
	var doomed []string
	for key := range config.Data {
		if strings.HasSuffix(key, ".key") { // want drops *.key from Data
			doomed = append(doomed, key)
		}
	}
	for _, key := range doomed {
		delete(config.Data, key)
	}
}

//crddoc:sanitiser
func copyingSome(in *corev1.Pod) *corev1.Pod {
	out := in.DeepCopy()
	out.Annotations = make(map[string]string)
	for key, value := range in.Annotations {
		if _, private := privateSet[key]; private { // want drops example.com/b and example.com/c from Annotations
			continue
		}
		out.Annotations[key] = value
	}
	labels := map[string]string{}
	for key, value := range in.Labels {
		if public.Has(key) { // want keeps only app and tier in Labels
			labels[key] = value
		}
	}
	out.Labels = labels
	return out
}

//crddoc:sanitiser
func byExpression(pod *corev1.Pod) {
	maps.DeleteFunc(pod.Labels, func(key, _ string) bool {
		return generated.MatchString(key) // want drops build.example.com/* and deploy.example.com/* from Labels
	})
}

//crddoc:sanitiser
func masking(settings map[string]string) map[string]string {
	masked := make(map[string]string, len(settings))
	for key, value := range settings {
		if strings.Contains(strings.ToLower(key), "password") { // want sets *password*
			value = "***"
		}
		masked[key] = value
	}
	return masked
}

//crddoc:sanitiser
func headers(request *http.Request) *http.Request {
	clone := request.Clone(request.Context())
	clone.Header.Del("Authorization")       // want drops Authorization from Header
	clone.Header.Set("User-Agent", "proxy") // want sets User-Agent in Header
	query := clone.URL.Query()
	query.Del("token") // want drops token from RawQuery
	clone.URL.RawQuery = query.Encode()
	return clone
}

type rule struct {
	key    string
	reason string
}

var rules = []rule{{key: "example.com/d"}, {"example.com/e", "private"}}

//crddoc:sanitiser
func byTableOfRules(pod *corev1.Pod) {
	for key := range pod.Annotations {
		for _, r := range rules {
			if key == r.key { // want drops example.com/d and example.com/e from Annotations
				delete(pod.Annotations, key)
			}
		}
	}
}

//crddoc:sanitiser
func movingStrays(record map[string]any) {
	strays := map[string]any{}
	for key, value := range record {
		if key != "id" && key != "owner" { // want keeps only id and owner
			strays[key] = value
		}
	}
	for key := range strays {
		delete(record, key)
	}
	record["other"] = strays // want sets other
}

//crddoc:sanitiser
func maskingText(text []byte) ([]byte, error) {
	var tree any
	if err := json.Unmarshal(text, &tree); err != nil {
		return nil, err
	}
	return json.Marshal(maskedTree(tree))
}

func maskedTree(node any) any {
	fields, isObject := node.(map[string]any)
	if !isObject {
		return node
	}
	masked := map[string]any{}
	for key, value := range fields {
		if key == "pin" { // want sets pin
			masked[key] = "***"
		} else if key == "trace" { // want drops trace
			continue
		} else {
			masked[key] = maskedTree(value)
		}
	}
	return masked
}
