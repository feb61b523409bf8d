package harden

type Hardener struct{ registry string }

// Apply sanitizes a tenant's pod spec in place.
//   - Forces hostNetwork, hostPID and hostIPC to false.
//   - Removes hostPath volumes.
//   - Sets automountServiceAccountToken=false.
//   - Strips the AWS_ACCESS_KEY_ID/AWS_SECRET_ACCESS_KEY env vars from containers
//     and init containers.
func (h *Hardener) Apply(spec *corev1.PodSpec) {
	spec.HostNetwork = false
	spec.HostPID = false // listed: hostPID
	spec.HostIPC = false
	spec.AutomountServiceAccountToken = ptr.To(false) // listed: automountServiceAccountToken
	volumes := make([]corev1.Volume, 0, len(spec.Volumes))
	for i := range spec.Volumes {
		if spec.Volumes[i].HostPath == nil {
			volumes = append(volumes, spec.Volumes[i])
		}
	}
	spec.Volumes = volumes
	for _, list := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range list {
			list[i].Env = h.without(list[i].Env, sets.New[string](
				"AWS_ACCESS_KEY_ID",
				"AWS_SECRET_ACCESS_KEY", // listed: AWS_SECRET_ACCESS_KEY
				// unlisted: "AWS_SESSION_TOKEN",
			))
			// unlisted: list[i].SecurityContext = nil
		}
	}
}

func (h *Hardener) without(env []corev1.EnvVar, names sets.Set[string]) (kept []corev1.EnvVar) {
	for _, e := range env {
		if !names.Has(e.Name) {
			kept = append(kept, e)
		}
	}
	return
}
