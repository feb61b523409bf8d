package restore

// PrepareForRestore sanitizes a Service from a backup so that it can be created again.
//
// The following fields are cleared:
//   - metadata.resourceVersion and metadata.uid
//   - spec.clusterIP and spec.clusterIPs, unless the Service is headless
//   - spec.ports[].nodePort, because the port may be taken in the target cluster
//   - status
func PrepareForRestore(svc *corev1.Service) *corev1.Service {
	out := svc.DeepCopy()
	out.ResourceVersion = ""
	out.UID = "" // listed: uid
	if out.Spec.ClusterIP != corev1.ClusterIPNone {
		out.Spec.ClusterIP = ""
		out.Spec.ClusterIPs = nil // listed: clusterIPs
	}
	for i := range out.Spec.Ports {
		out.Spec.Ports[i].NodePort = 0 // listed: nodePort
	}
	// unlisted: out.Spec.HealthCheckNodePort = 0
	out.Status = corev1.ServiceStatus{} // listed: status
	return out
}
