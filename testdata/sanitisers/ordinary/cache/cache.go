package cache

// Transform sanitises objects before they enter the informer cache.
//
// For every object it drops managedFields. In addition:
//   - Pods lose nothing else but their tolerations: tolerations are dropped
//   - Secrets: data and stringData are dropped
//   - Nodes: status.images is dropped, as it can be very large
func Transform(obj any) (any, error) {
	if accessor, err := meta.Accessor(obj); err == nil {
		accessor.SetManagedFields(nil)
	}
	switch o := obj.(type) {
	case *corev1.Pod:
		o.Spec.Tolerations = nil
	case *corev1.Secret:
		o.Data = nil
		o.StringData = nil // listed: stringData
	case *corev1.Node:
		o.Status.Images = nil // listed: images
		// unlisted: o.Status.VolumesAttached = nil
	case *corev1.ConfigMap:
		// unlisted: o.Data = nil
	}
	return obj, nil
}
