---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: ovens.bakery.example.com
spec:
  group: bakery.example.com
  names:
    kind: Oven
    listKind: OvenList
    plural: ovens
    singular: oven
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: Oven bakes bread for the morning shift.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec is what the baker asks for.
            properties:
              heat:
                description: Heat is the source of the oven's heat.
                enum:
                - gas
                - wood
                type: string
              label:
                description: Label is printed on each tray, as in "rye" or `rye|spelt`.
                type: string
              racks:
                description: Racks is the number of shelves in use.
                format: int32
                minimum: 1
                type: integer
              stages:
                description: Stages run in order, if the load is < 5 kg & dry.
                items:
                  description: Stage is one part of a bake.
                  properties:
                    degrees:
                      description: Degrees is the temperature, in °C.
                      format: int32
                      type: integer
                    minutes:
                      description: Minutes is how long the stage lasts.
                      format: int32
                      type: integer
                    vent:
                      description: Vent lets the steam out, see https://example.com/vents.
                      type: boolean
                  required:
                  - degrees
                  - minutes
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              steam:
                description: |-
                  Steam turns the jets on,
                  which gives the loaf its crust.

                  It needs a water line.
                type: boolean
            required:
            - racks
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
