// Package v1 is the API of the bakery.
// +groupName=bakery.example.com
// +k8s:openapi-gen=true
package v1
