---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.13.0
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
        description: Sprinkler waters the lawn between greenhouses.
        properties:
          apiVersion:
            description: 'APIVersion defines the versioned schema of this representation
              of an object. Servers should convert recognized schemas to the latest
              internal value, and may reject unrecognized values. More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources'
            type: string
          kind:
            description: 'Kind is a string value representing the REST resource this
              object represents. Servers may infer this from the endpoint the client
              submits requests to. Cannot be updated. In CamelCase. More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds'
            type: string
          metadata:
            type: object
          spec:
            description: SprinklerSpec says when a sprinkler runs, and how far it
              reaches.
            properties:
              cron:
                description: Cron is the start time, in five-field cron syntax.
                minLength: 9
                type: string
              minutes:
                description: Minutes is how long the valve stays open.
                format: int32
                type: integer
              radius:
                description: Radius is the reach of the jet, in metres.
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
