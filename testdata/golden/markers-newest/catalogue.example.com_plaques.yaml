---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: plaques.catalogue.example.com
spec:
  group: catalogue.example.com
  names:
    kind: Plaque
    listKind: PlaqueList
    plural: plaques
    singular: plaque
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: Plaque uses the markers that had arrived by v0.16.4.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          both:
            default: 2
            format: int32
            type: integer
          counts:
            additionalProperties:
              format: int32
              type: integer
            default:
              a: 1
            type: object
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          lines:
            default: []
            items:
              maxLength: 9
              type: string
              x-kubernetes-validations:
              - rule: self != 'c'
            type: array
          metadata:
            type: object
          referenced:
            type: string
          title:
            default: ""
            title: The title
            type: string
            x-kubernetes-validations:
            - fieldPath: .x
              messageExpression: '''got '' + self'
              reason: FieldValueForbidden
              rule: self != ''
        required:
        - both
        - counts
        - lines
        - referenced
        - title
        type: object
    selectableFields:
    - jsonPath: .title
    served: true
    storage: true
