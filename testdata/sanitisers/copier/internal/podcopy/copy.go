package podcopy

import corev1 "k8s.io/api/core/v1"

// ForDebugging clones a pod and sanitises the clone:
//
//   - hostNetwork is turned off, and the DNS policy goes back to ClusterFirst;
//   - the proxy env (HTTP_PROXY/NO_PROXY) is dropped, since a copy needs no
//     egress;
//   - TRACE_* is dropped;
//   - the liveness probe is removed, so that a breakpoint does not restart it.
func ForDebugging(in *corev1.Pod) *corev1.Pod {
	out := in.DeepCopy()
	out.Spec.HostNetwork = false
	out.Spec.DNSPolicy = corev1.DNSClusterFirst
	for i := range out.Spec.Containers {
		c := &out.Spec.Containers[i]
		var env []corev1.EnvVar
		for _, e := range c.Env {
			switch e.Name {
			case "HTTP_PROXY", "NO_PROXY":
				continue
			case "TRACE_HOST", "TRACE_PORT":
				continue
			}
			env = append(env, e)
		}
		c.Env = env
		c.LivenessProbe = nil
	}
	return out
}
