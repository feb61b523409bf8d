package search

// Sanitize sanitises the pod:
//   - removes the `debug` container
//   - removes the `--pprof` flag along with its value
func Sanitize(pod *corev1.Pod) {
	if i := indexOf(pod.Spec.Containers, "debug"); i != -1 {
		pod.Spec.Containers = slices.Delete(pod.Spec.Containers, i, i+1)
	}
	// unlisted: if i := indexOf(pod.Spec.Containers, "mesh"); i >= 0 { pod.Spec.Containers = slices.Delete(pod.Spec.Containers, i, i+1) }
	c := &pod.Spec.Containers[0]
	if i := slices.Index(c.Args, "--pprof"); i >= 0 {
		c.Args = append(c.Args[:i], c.Args[i+2:]...)
	}
}

func indexOf(cs []corev1.Container, name string) int {
	for i, c := range cs {
		if c.Name == name {
			return i
		}
	}
	return -1
}
