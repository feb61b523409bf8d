package demote

// Sanitize sanitises the spec:
//   - Privileged containers are demoted (securityContext.privileged = false).
//   - SYS_ADMIN and NET_ADMIN capabilities are removed.
//   - A default seccompProfile is added when there is none.
func Sanitize(spec *corev1.PodSpec) (changed bool) {
	for i := range spec.Containers {
		sc := spec.Containers[i].SecurityContext
		if sc == nil {
			continue
		}
		if ptr.Deref(sc.Privileged, false) {
			sc.Privileged = ptr.To(false)
			changed = true
		}
		if sc.Capabilities != nil {
			before := len(sc.Capabilities.Add)
			sc.Capabilities.Add = slices.DeleteFunc(sc.Capabilities.Add, func(c corev1.Capability) bool {
				return c == "SYS_ADMIN" || c == "NET_ADMIN"
			})
			changed = changed || before != len(sc.Capabilities.Add)
		}
		// unlisted: sc.RunAsUser = nil
		if sc.SeccompProfile == nil {
			sc.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}
		}
	}
	return changed
}
