package shapes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hash"
	corev1 "k8s.io/api/core/v1"
)

var deniedEnv = []string{"DEBUG", "TRACE"}

//crddoc:sanitiser
func bySwitch(c *corev1.Container, shard int) {
	args, hasShard := make([]string, 0, len(c.Args)), false
	shardArg := fmt.Sprintf("--shard=%d", shard)
	for _, arg := range c.Args {
		switch {
		case strings.HasPrefix(arg, "--metrics-addr="), arg == "--verbose": // want drops --metrics-addr and --verbose from Args
		case strings.HasPrefix(arg, "--shard"): // want sets --shard in Args
			args, hasShard = append(args, shardArg), true
		default:
			args = append(args, arg)
		}
	}
	if !hasShard {
		args = append(args, shardArg)
	}
	c.Args = append(args, "--port", "8080") // want adds --port to Args
}

//crddoc:sanitiser
func flagAndValue(c *corev1.Container) {
	var args []string
	skip := false
	for _, arg := range c.Args {
		if skip {
			skip = false
			continue
		}
		if name, _, _ := strings.Cut(arg, "="); name == "--kubeconfig" { // want drops --kubeconfig from Args
			skip = true
			continue
		}
		args = append(args, arg)
	}
	c.Args = args
}

//crddoc:sanitiser
func inverse(c *corev1.Container) error {
	kept := c.Env[:0]
	for _, e := range c.Env {
		if e.Name == "FORBIDDEN" {
			return errors.New("forbidden")
		}
		if e.Name != "HOME" && !isDenied(e.Name) { // want drops HOME from Env
			kept = append(kept, e)
		}
	}
	c.Env = kept
	return nil
}

func isDenied(name string) bool {
	for _, denied := range deniedEnv {
		if name == denied { // want drops DEBUG and TRACE from Env
			return true
		}
	}
	return false
}

//crddoc:sanitiser
func byFlag(env []corev1.EnvVar) (kept, dropped []corev1.EnvVar) {
	for _, e := range env {
		keep := true
		for _, start := range []string{"AWS_", "GCP_"} {
			if strings.HasPrefix(e.Name, start) { // want drops AWS_* and GCP_*
				keep = false
				break
			}
		}
		if keep {
			kept = append(kept, e)
		} else {
			dropped = append(dropped, e)
		}
	}
	return kept, dropped
}

//crddoc:sanitiser
func byLabel(spec *corev1.PodSpec, unwanted []string) {
	var kept []corev1.Toleration
outer:
	for _, toleration := range spec.Tolerations { // want filters Tolerations
		for _, key := range unwanted {
			if toleration.Key == key {
				continue outer
			}
		}
		kept = append(kept, toleration)
	}
	spec.Tolerations = kept
}

//crddoc:sanitiser
func byDeleteFunc(spec *corev1.PodSpec) {
	spec.Volumes = slices.DeleteFunc(spec.Volumes, func(v corev1.Volume) bool {
		return v.HostPath != nil // want filters Volumes
	})
	spec.Containers = slices.DeleteFunc(slices.Clone(spec.Containers), isSidecar)
	for i := range spec.Containers {
		c := &spec.Containers[i]
		c.Env = slices.DeleteFunc(c.Env, func(e corev1.EnvVar) bool {
			return slices.Contains(deniedEnv, e.Name) // want drops DEBUG and TRACE from Env
		})
	}
}

func isSidecar(c corev1.Container) bool {
	switch c.Name {
	case "mesh-proxy", "log-shipper": // want drops mesh-proxy and log-shipper from Containers
		return true
	}
	return false
}

//crddoc:sanitiser
func bySplice(spec *corev1.PodSpec, c *corev1.Container) {
	for i := len(spec.Tolerations) - 1; i >= 0; i-- {
		if t := spec.Tolerations[i]; t.Key == "dedicated" && t.Effect == "NoSchedule" { // want drops dedicated from Tolerations
			spec.Tolerations = append(spec.Tolerations[:i], spec.Tolerations[i+1:]...)
		}
	}
	at := slices.IndexFunc(c.Ports, func(p corev1.ContainerPort) bool { return p.Name == "pprof" }) // want drops pprof from Ports
	if at >= 0 {
		c.Ports = slices.Delete(c.Ports, at, at+1)
	}
}

//crddoc:sanitiser
func bySeveralTests(pod *corev1.Pod) {
	var kept []corev1.PodCondition
	for _, condition := range pod.Status.Conditions {
		if condition.Type != "Ready" { // want keeps only Ready in Conditions
			continue
		}
		if condition.Status != "True" {
			continue
		}
		condition.Message = hash.String(condition.Message) // want sets Message
		kept = append(kept, condition)
	}
	pod.Status.Conditions = kept
}

//crddoc:sanitiser
func byCompaction(c *corev1.Container) {
	n := 0
	for _, mount := range c.VolumeMounts {
		if mount.MountPath != "/var/run/docker.sock" { // want drops /var/run/docker.sock from VolumeMounts
			c.VolumeMounts[n] = mount
			n++
		}
	}
	c.VolumeMounts = c.VolumeMounts[:n]
}

//crddoc:sanitiser
func byComputedSet(spec *corev1.PodSpec) {
	main := spec.Containers[0].DeepCopy()
	used := map[string]bool{}
	for _, mount := range main.VolumeMounts {
		used[mount.Name] = true
	}
	var volumes []corev1.Volume
	for _, volume := range spec.Volumes { // want filters Volumes
		if used[volume.Name] {
			volumes = append(volumes, volume)
		}
	}
	spec.Volumes = volumes
	spec.Containers = []corev1.Container{*main} // want filters Containers
}

//crddoc:sanitiser
func byHelpers(c *corev1.Container) {
	c.Env = withoutEnv(c.Env, "POD_IP", "NODE_IP")                               // want drops POD_IP and NODE_IP from Env
	setEnv(c, "MODE", "copy")                                                    // want sets MODE in Env
	c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "scratch"}) // want adds scratch to VolumeMounts
}

func withoutEnv(env []corev1.EnvVar, names ...string) []corev1.EnvVar {
	unwanted := make(map[string]bool, len(names))
	for _, name := range names {
		unwanted[name] = true
	}
	return where(env, func(e corev1.EnvVar) bool { return !unwanted[e.Name] })
}

func where[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func setEnv(c *corev1.Container, name, value string) {
	for i := range c.Env {
		if c.Env[i].Name == name {
			c.Env[i].Value = value
			return
		}
	}
	c.Env = append(c.Env, corev1.EnvVar{Name: name, Value: value})
}

//crddoc:sanitiser
func rebuilt(in *corev1.Container) corev1.Container {
	out := corev1.Container{Name: in.Name, Image: in.Image}
	for _, e := range in.Env {
		if e.Name == "SESSION" { // want drops SESSION from Env
			continue
		}
		out.Env = append(out.Env, e)
	}
	return out
}

//crddoc:sanitiser
func copyingThenEditing(containers []corev1.Container) []corev1.Container {
	out := make([]corev1.Container, len(containers))
	for i, c := range containers {
		out[i] = c
		out[i].Lifecycle = nil // want clears Lifecycle
	}
	return out
}

//crddoc:sanitiser
func inOneContainer(spec *corev1.PodSpec) {
	for i, c := range spec.Containers {
		if c.Name != "manager" {
			continue
		}
		var env []corev1.EnvVar
		for _, e := range c.Env {
			if e.Name != "POD_UID" { // want drops POD_UID from Env
				env = append(env, e)
			}
		}
		env = append(env, corev1.EnvVar{Name: "IS_COPY"}) // want adds IS_COPY to Env
		spec.Containers[i].Env = env
	}
}

//crddoc:sanitiser
func byTwoLinesThatKeep(c *corev1.Container) {
	var ports []corev1.ContainerPort
	for _, port := range c.Ports {
		if port.Name == "web" { // want keeps only web in Ports
			ports = append(ports, port)
		} else if port.Name == "admin" { // want keeps only admin in Ports
			ports = append(ports, port)
		}
	}
	c.Ports = ports
}

//crddoc:sanitiser
func byWhatAnElementHolds(spec *corev1.PodSpec) {
	spec.Containers = slices.DeleteFunc(spec.Containers, func(c corev1.Container) bool { // want filters Containers
		return slices.Contains(c.Args, "--sidecar")
	})
}
