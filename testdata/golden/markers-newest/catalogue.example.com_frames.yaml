---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: frames.catalogue.example.com
spec:
  group: catalogue.example.com
  names:
    kind: Frame
    listKind: FrameList
    plural: frames
    singular: frame
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: Frame uses the markers that had arrived by v0.20.0, and some
          that only later ones read.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          cloth:
            items:
              enum:
              - a
              - b
              type: string
            maxItems: 2
            type: array
            x-kubernetes-list-type: set
          glass:
            externalDocs:
              description: On glass
              url: https://example.com/glass
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          maker:
            minLength: 1
            type: string
          metadata:
            type: object
          metal:
            type: string
            x-kubernetes-validations:
            - message: field is immutable
              rule: self == oldSelf
          nails:
            format: int32
            maximum: 9
            minimum: 1
            type: integer
          wood:
            description: Finish is how wood is treated.
            enum:
            - oil
            - wax
            maxLength: 4
            type: string
        required:
        - maker
        - nails
        title: Frame
        type: object
        x-kubernetes-validations:
        - message: field metal is immutable once set
          rule: '!has(oldSelf.metal) || has(self.metal)'
        - optionalOldSelf: false
          rule: "true"
        - message: at most one of the fields in [glass cloth] may be set
          rule: (has(self.glass)?1:0)+(has(self.cloth)?1:0) <= 1
        - message: exactly one of the fields in [wood metal] must be set
          rule: (has(self.wood)?1:0)+(has(self.metal)?1:0) == 1
        - message: at least one of the fields in [wood metal] must be set
          rule: has(self.wood)||has(self.metal)
    served: true
    storage: true
