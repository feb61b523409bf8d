// Package shared is imported by the catalogue.
package shared

// Owner is who looks after an exhibit.
// +kubebuilder:validation:MinProperties=1
// +structType=atomic
type Owner struct {
	// Team is the owning team.
	Team string `json:"team"`
}

// Code is a short identifier.
// +kubebuilder:validation:Pattern=`^[A-Z]{3}$`
type Code string

// Keeper is another name for an owner.
type Keeper = Owner
