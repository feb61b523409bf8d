// Package v1 uses every marker that all supported releases know.
// +groupName=catalogue.example.com
package v1

import (
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/catalogue/shared"
)

// +kubebuilder:resource:path=exhibitions,singular=exhibition,shortName=ex;exh,categories={all,museum},scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.numbers.count,statuspath=.status.count,selectorpath=.status.selector
// +kubebuilder:printcolumn:name="Count",type=integer,JSONPath=`.spec.numbers.count`,description="How many: all told",format=int32,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
// +kubebuilder:metadata:annotations="example.com/approved=yes",labels={"tier=front","wing=east"}
// +kubebuilder:storageversion

// Exhibit shows one of everything.
type Exhibit struct {
	metav1.TypeMeta `json:",inline"`
	// The root's metadata never has a description.
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ExhibitSpec   `json:"spec"`
	Status ExhibitStatus `json:"status,omitempty"`
}

type ExhibitSpec struct {
	Numbers    Numbers    `json:"numbers"`
	Texts      Texts      `json:"texts"`
	Containers Containers `json:"containers"`
	BuiltIn    BuiltIn    `json:"builtIn"`
	Presence   Presence   `json:"presence"`
	Comments   Comments   `json:"comments"`
	Named      Named      `json:"named"`
}

type ExhibitStatus struct {
	Count      int32              `json:"count,omitempty"`
	Selector   string             `json:"selector,omitempty"`
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

type Numbers struct {
	// +kubebuilder:validation:Minimum=-3
	// +kubebuilder:validation:Maximum:=30
	// +kubebuilder:validation:ExclusiveMaximum=true
	// +kubebuilder:validation:ExclusiveMinimum=false
	// +kubebuilder:validation:MultipleOf=3
	// +kubebuilder:default=0
	Count int32 `json:"count"`
	// +kubebuilder:validation:Enum=3;1;2
	Rank  uint8  `json:"rank"`
	Big   uint64 `json:"big"`
	Plain int    `json:"plain"`
	Rune  rune   `json:"rune"`
	// +kubebuilder:default=true
	Flag *bool `json:"flag"`
}

type Texts struct {
	// +kubebuilder:validation:MinLength=0
	// +kubebuilder:validation:MaxLength=8
	// +kubebuilder:validation:MaxLength=9
	// +kubebuilder:validation:Pattern="^\\d+\"$"
	// +kubebuilder:validation:Format=hostname
	// +kubebuilder:example="12"
	Bounded string `json:"bounded"`
	// +kubebuilder:validation:Enum="";on;"1";two words;"=";a-b/c
	// +kubebuilder:default="on"
	Choice string `json:"choice"`
	// +kubebuilder:validation:XValidation:rule="self != 'x'",message="not x, please"
	// +kubebuilder:validation:XValidation:rule=`self.size() > 1`
	// +nullable
	Checked *string `json:"checked"`
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Type=""
	// +kubebuilder:validation:Pattern=`^\d+%?$`
	Either string  `json:"either"`
	Bytes  []byte  `json:"bytes"`
	Octets []uint8 `json:"octets"`
}

type Containers struct {
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=4
	// +kubebuilder:validation:UniqueItems=false
	// +listType=set
	// +kubebuilder:default={a,"b c"}
	Set []string `json:"set"`
	// +listType=map
	// +listMapKey=team
	// +kubebuilder:default={{team: core}}
	Keyed []shared.Owner `json:"keyed"`
	// +mapType=granular
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=5
	// +kubebuilder:default={one: {1, 2}, "two": {3}}
	Table  map[string][]int32            `json:"table"`
	Deep   map[shared.Code][][]*Comments `json:"deep"`
	Triple [3]bool                       `json:"triple"`
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	// +kubebuilder:validation:Type=object
	Free Numbers `json:"free"`
	// +kubebuilder:validation:Schemaless
	Bare Numbers `json:"bare"`
	// Tree refers to itself.
	Tree Tree `json:"tree"`
}

// Tree is recursive.
type Tree struct {
	// Branches are trees too.
	Branches []Tree `json:"branches,omitempty"`
}

type BuiltIn struct {
	Time     metav1.Time          `json:"time"`
	Micro    metav1.MicroTime     `json:"micro"`
	Duration metav1.Duration      `json:"duration"`
	Port     intstr.IntOrString   `json:"port"`
	Size     resource.Quantity    `json:"size"`
	JSON     apiextensionsv1.JSON `json:"json"`
	// +kubebuilder:validation:EmbeddedResource
	Raw runtime.RawExtension `json:"raw"`
	// +kubebuilder:validation:XEmbeddedResource
	// +kubebuilder:validation:XPreserveUnknownFields
	Object unstructured.Unstructured `json:"object"`
	// Meta is nested, so it keeps this text.
	Meta     metav1.ObjectMeta `json:"meta"`
	Protocol corev1.Protocol   `json:"protocol"`
}

type Presence struct {
	Plain     string `json:"plain"`
	OmitEmpty string `json:"omitEmpty,omitempty"`
	OmitZero  string `json:"omitZero,omitzero"`
	// +optional
	Optional string `json:"optional"`
	// +required
	Required string `json:"required,omitempty"`
	// +kubebuilder:validation:Optional
	// +required
	Contradictory string `json:"contradictory"`
	// +kubebuilder:validation:Required
	// +optional
	Insistent string `json:"insistent,omitempty"`
	// +k8s:optional
	Declared   string `json:"declared"`
	Skipped    string `json:"-"`
	Dash       string `json:"-,"`
	unexported string `yaml:"other" json:"unexported"`
	// The doc of an inline field is unused.
	shared.Owner `json:",inline"`
	// Stamp is embedded under a name.
	Stamp `json:"stamp"`
}

// Stamp marshals itself, so this text is unused.
// +kubebuilder:validation:Type=string
// +kubebuilder:validation:Format=date
type Stamp struct {
	metav1.Duration `json:",inline"`
}

// Level has a text form.
// +kubebuilder:validation:MaxLength=5
type Level string

func (l Level) MarshalText() ([]byte, error) { return []byte(l), nil }

type (
	// Owners is a list with a doc of its own.
	// +kubebuilder:validation:MaxItems=3
	// +listType=atomic
	Owners []shared.Owner

	Guardian shared.Owner

	// Colour is one of two.
	// +kubebuilder:validation:Enum=red;green
	// +kubebuilder:validation:XValidation:rule="self != 'green'"
	Colour string

	// Custodian is an alias.
	Custodian = Guardian

	// Word is an alias of a builtin.
	Word = string
)

type Named struct {
	Owners   Owners    `json:"owners"`
	Guardian *Guardian `json:"guardian"`
	// Colour has markers on both sides.
	// +kubebuilder:validation:Enum=red
	// +kubebuilder:validation:XValidation:rule="self == oldSelf"
	Colour Colour `json:"colour"`
	// +kubebuilder:validation:Type=object
	// +kubebuilder:validation:MinProperties=1
	// +structType=granular
	Owner     shared.Owner  `json:"owner"`
	Code      shared.Code   `json:"code"`
	Level     Level         `json:"level"`
	Custodian Custodian     `json:"custodian"`
	Keeper    shared.Keeper `json:"keeper"`
	Word      Word          `json:"word"`
}

// Comments holds every shape of comment.
// ---
// Newer releases stop above this line.
type Comments struct { // +kubebuilder:validation:MaxLength=3
	First string `json:"first"` // A trailing comment is not doc.
	// Second follows a trailing comment.
	//
	//
	//	It has an indented line,
	//no space after the slashes,
	//nolint:lll
	// + a bullet that vanishes,
	// and trailing space.   
	Second string `json:"second"`

	// A detached comment is not doc.
	// +kubebuilder:validation:MinLength=1

	Third string `json:"third"`

	/* Fourth is a block comment.
	   * Its lines are trimmed.
	   +optional */
	Fourth string `json:"fourth"`

	// Fifth has a note.
	//
	// TODO: drop this line.
	//
	// ```
	// TODO: keep this one.
	// ---
	// ```
	Fifth string `json:"fifth"`

	// TODO: only a note.
	Sixth shared.Code `json:"sixth"`

	// Siebtes Feld: größer als „andere“, 日本語, and a line long enough that it has to be folded twice over.
	Seventh string `json:"seventh"`
}
