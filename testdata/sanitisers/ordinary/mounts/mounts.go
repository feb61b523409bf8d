package mounts

const tokenPrefix = "kube-api-access-"

// StripInjected sanitises a live pod so that it can be compared with its template:
//   - the kube-api-access-* volume and its volume mounts are removed;
//   - the node.kubernetes.io/not-ready and node.kubernetes.io/unreachable
//     tolerations, which admission adds, are removed;
//   - nodeName is cleared.
func StripInjected(pod *corev1.Pod) {
	pod.Spec.Volumes = slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
		return strings.HasPrefix(v.Name, tokenPrefix)
	})
	for i := range pod.Spec.Containers {
		stripMounts(&pod.Spec.Containers[i])
	}
	var kept []corev1.Toleration
	for _, t := range pod.Spec.Tolerations {
		if t.Key != corev1.TaintNodeNotReady && t.Key != corev1.TaintNodeUnreachable {
			kept = append(kept, t)
		}
	}
	pod.Spec.Tolerations = kept
	pod.Spec.NodeName = "" // listed: nodeName
	// unlisted: pod.Spec.Priority = nil
}

func stripMounts(c *corev1.Container) {
	for i := 0; i < len(c.VolumeMounts); i++ {
		if strings.HasPrefix(c.VolumeMounts[i].Name, tokenPrefix) {
			c.VolumeMounts = append(c.VolumeMounts[:i], c.VolumeMounts[i+1:]...)
			i--
		}
	}
}
