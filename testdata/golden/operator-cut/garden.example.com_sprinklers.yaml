---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: sprinklers.garden.example.com
spec:
  group: garden.example.com
  names:
    kind: Sprinkler
    listKind: SprinklerList
    plural: sprinklers
    singular: sprinkler
  scope: Cluster
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: Sprinkler waters the lawn between...
        properties:
          apiVersion:
            description: APIVersion defines the versioned schema...
            type: string
          kind:
            description: Kind is a string value representing the...
            type: string
          metadata:
            type: object
          spec:
            description: SprinklerSpec says when a sprinkler...
            properties:
              cron:
                description: Cron is the start time, in five-field...
                minLength: 9
                type: string
              minutes:
                description: Minutes is how long the valve stays...
                format: int32
                type: integer
              radius:
                description: Radius is the reach of the jet, in...
                format: int32
                type: integer
            required:
            - cron
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
