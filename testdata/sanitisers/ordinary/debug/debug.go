package debug

// DebugJob sanitises the Job's pod template for a one-off debug run:
//
//   - liveness, readiness and startup probes are removed from every container
//   - the istio-proxy sidecar is dropped
//   - LEADER_ELECT is overridden to "false"
//   - restartPolicy becomes Never
func DebugJob(job *batchv1.Job, log logr.Logger) (*batchv1.Job, error) {
	if job == nil {
		return nil, errors.New("no job")
	}
	out := job.DeepCopy()
	spec := &out.Spec.Template.Spec
	containers := spec.Containers[:0]
	for _, c := range spec.Containers {
		if c.Name == "istio-proxy" {
			log.Info("dropping sidecar", "name", c.Name)
			continue
		}
		// unlisted: if c.Name == "vault-agent" { continue }
		c.LivenessProbe, c.ReadinessProbe, c.StartupProbe = nil, nil, nil
		upsert(&c, corev1.EnvVar{Name: "LEADER_ELECT", Value: "false"}) // listed: LEADER_ELECT
		// unlisted: upsert(&c, corev1.EnvVar{Name: "LOG_LEVEL", Value: "debug"})
		containers = append(containers, c)
	}
	spec.Containers = containers
	spec.RestartPolicy = corev1.RestartPolicyNever // listed: restartPolicy
	return out, nil
}

func upsert(c *corev1.Container, variable corev1.EnvVar) {
	for i, existing := range c.Env {
		if existing.Name == variable.Name {
			c.Env[i] = variable
			return
		}
	}
	c.Env = append(c.Env, variable)
}
