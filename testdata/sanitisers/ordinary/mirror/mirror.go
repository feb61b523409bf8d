package mirror

// ForReplica returns a sanitised copy of a Secret for another namespace:
//   - only the tls.crt and ca.crt keys of data are kept
//   - the replicator.example.com/targets annotation is removed, to avoid loops
//   - ownerReferences are dropped (owners cannot cross namespaces)
//   - the namespace is set to the target
func ForReplica(src *corev1.Secret, namespace string) *corev1.Secret {
	dst := src.DeepCopy()
	dst.Namespace = namespace
	dst.OwnerReferences = nil // listed: ownerReferences
	annotations := map[string]string{}
	maps.Copy(annotations, src.Annotations)
	delete(annotations, "replicator.example.com/targets") // listed: targets
	// unlisted: delete(annotations, "replicator.example.com/hash")
	dst.Annotations = annotations
	maps.DeleteFunc(dst.Data, func(key string, _ []byte) bool {
		return key != "tls.crt" && key != "ca.crt"
	})
	// unlisted: dst.Immutable = nil
	return dst
}
