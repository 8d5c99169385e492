# Generated from the Rust types by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: policies.sluice.dev
spec:
  group: sluice.dev
  names:
    categories:
    - sluice
    kind: Policy
    plural: policies
    singular: policy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.problem
      name: Problem
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: The Policy, named cluster, holds user groups, limits, licences and the site's own reason texts.
        properties:
          spec:
            default: {}
            description: What spans queues. Every field is optional.
            properties:
              accounts:
                additionalProperties:
                  properties:
                    gid:
                      description: 'Default: the same as uid.'
                      maximum: 2147483647.0
                      minimum: 0.0
                      type: integer
                    groups:
                      description: Further groups.
                      items:
                        maximum: 2147483647.0
                        minimum: 0.0
                        type: integer
                      maxItems: 1024
                      type: array
                    uid:
                      description: Never root's.
                      maximum: 2147483647.0
                      minimum: 1.0
                      type: integer
                  required:
                  - uid
                  type: object
                description: 'By user: who their `command` jobs run as. Default: the user of the application profile.'
                type: object
              licences:
                additionalProperties:
                  properties:
                    shares:
                      additionalProperties:
                        maximum: 1000000000.0
                        minimum: 1.0
                        type: integer
                      description: By project. A free token goes first to a project that has less than its part. An unlisted one has those of default, or else one.
                      type: object
                    tokens:
                      description: How many there are.
                      maximum: 4294967295
                      minimum: 0.0
                      type: integer
                    usedOutside:
                      description: How many are in use outside the cluster. A script may keep this up to date.
                      maximum: 4294967295
                      minimum: 0.0
                      type: integer
                  required:
                  - tokens
                  type: object
                description: 'By name: anything countable that belongs to no host.'
                maxProperties: 1000
                type: object
              limits:
                additionalProperties:
                  properties:
                    applications:
                      description: 'The application profiles that it covers; ~NAME excepts one. Default: all, and jobs that have none.'
                      items:
                        maxLength: 254
                        minLength: 1
                        type: string
                      maxItems: 10000
                      minItems: 1
                      type: array
                    hostGroups:
                      description: The host groups that it covers.
                      items:
                        maxLength: 254
                        minLength: 1
                        type: string
                      maxItems: 10000
                      minItems: 1
                      type: array
                    hosts:
                      description: The hosts that it covers, written as in a HostGroup. With neither these nor hostGroups, all.
                      items:
                        maxLength: 253
                        minLength: 1
                        pattern: ^ *([-.*A-Za-z0-9]|\[ *[0-9]+( *[-:] *[0-9]+)?( *, *[0-9]+( *[-:] *[0-9]+)?)* *\])+ *$
                        type: string
                      maxItems: 1000
                      type: array
                    max:
                      additionalProperties:
                        minimum: 0.0
                        pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                        x-kubernetes-preserve-unknown-fields: true
                      description: 'The most that may run: of jobs, of any resource of pods, or of a licence.'
                      type: object
                    maxPending:
                      description: A new job is rejected if more than this many would wait. Each element of an array counts.
                      maximum: 4294967295
                      minimum: 0.0
                      type: integer
                    per:
                      description: Each of these has the limit to itself. With none, all that it covers share it.
                      items:
                        enum:
                        - user
                        - group
                        - queue
                        - project
                        - application
                        - host
                        type: string
                      maxItems: 6
                      type: array
                    projects:
                      description: 'The projects that it covers; ~NAME excepts one. Default: all.'
                      items:
                        maxLength: 254
                        minLength: 1
                        type: string
                      maxItems: 10000
                      minItems: 1
                      type: array
                    queues:
                      description: 'The queues that it covers; ~NAME excepts one. Default: all.'
                      items:
                        maxLength: 254
                        minLength: 1
                        type: string
                      maxItems: 10000
                      minItems: 1
                      type: array
                    users:
                      description: 'The users and groups that it covers; ~NAME excepts one. Default: all.'
                      items:
                        maxLength: 254
                        minLength: 1
                        type: string
                      maxItems: 10000
                      minItems: 1
                      type: array
                    window:
                      description: It holds only within this window.
                      properties:
                        periods:
                          description: 'It is open in any of these: 19-7, 21:00-06:00, Fri:19:00-Mon:07:00. A day may be a number, with 0 and 7 for Sunday.'
                          items:
                            maxLength: 24
                            type: string
                            x-kubernetes-validations:
                            - message: must be a period such as 19-7, 21:00-06:00 or Fri:19:00-Mon:07:00
                              rule: (self.lowerAscii() + '-').matches('^( *(([01]?[0-9]|2[0-3])(:[0-5]?[0-9])?|24(:00?)?) *-){2}$|^( *([0-7]|sun|mon|tue|wed|thu|fri|sat):(([01]?[0-9]|2[0-3]):[0-5]?[0-9]|24:00?) *-){2}$')
                          maxItems: 30
                          minItems: 1
                          type: array
                        timeZone:
                          description: 'Such as Europe/Berlin. Default: UTC.'
                          maxLength: 64
                          type: string
                          x-kubernetes-validations:
                          - message: must name a time zone, such as Europe/Berlin
                            rule: self != 'Local' && self.matches('^[A-Z][-+_A-Za-z0-9]*(/[-+_A-Za-z0-9]+)*$') && timestamp('2020-01-01T00:00:00Z').getHours(self) >= 0
                      required:
                      - periods
                      type: object
                  type: object
                description: By name. They hold back dispatch, and end nothing.
                maxProperties: 500
                type: object
              reasonTexts:
                additionalProperties:
                  type: string
                description: 'By reason, such as QueueLimit: a text to put before Sluice''s own message.'
                type: object
              site:
                description: How LSF's commands read their options.
                properties:
                  clusterName:
                    description: 'Default: sluice.'
                    pattern: ^[A-Za-z][-_A-Za-z0-9]{0,38}$
                    type: string
                  gpuResource:
                    description: 'The resource that -gpu asks for. Default: nvidia.com/gpu.'
                    maxLength: 253
                    minLength: 1
                    type: string
                  reservePerTask:
                    description: 'Whether rusage amounts are for each slot, as RESOURCE_RESERVE_PER_TASK. Default: false, for each host.'
                    type: boolean
                  tmpUnit:
                    description: 'The unit of a bare amount of tmp. LSF''s is MB, unless LSF_ENABLE_TMP_UNIT is set. Default: that of memory.'
                    enum:
                    - KB
                    - MB
                    - GB
                    - TB
                    - null
                    type: string
                  unit:
                    description: 'The unit of a bare amount of memory, as LSF_UNIT_FOR_LIMITS. Default: MB.'
                    enum:
                    - KB
                    - MB
                    - GB
                    - TB
                    - null
                    type: string
                type: object
              userGroups:
                additionalProperties:
                  properties:
                    members:
                      description: Users, namespaces and other groups.
                      items:
                        maxLength: 254
                        minLength: 1
                        type: string
                      maxItems: 10000
                      minItems: 1
                      type: array
                    shares:
                      additionalProperties:
                        maximum: 1000000000.0
                        minimum: 1.0
                        type: integer
                      description: How its members divide its share of a queue. An unlisted one has those of default, or else one. With none, they are one account.
                      type: object
                  required:
                  - members
                  type: object
                description: By name. A group's name stands wherever a user's may.
                maxProperties: 10000
                type: object
            type: object
          status:
            description: The use of each licence and limit.
            properties:
              licences:
                additionalProperties:
                  properties:
                    free:
                      description: What is left.
                      format: int64
                      type: integer
                    projects:
                      additionalProperties:
                        format: int64
                        type: integer
                      description: Held by each project's jobs.
                      type: object
                    tokens:
                      description: How many there are.
                      format: int64
                      type: integer
                    used:
                      description: Held by jobs.
                      format: int64
                      type: integer
                    usedOutside:
                      description: In use outside the cluster.
                      format: int64
                      type: integer
                  type: object
                description: By name.
                type: object
              limits:
                description: Up to 1,000 accounts under which something runs.
                items:
                  properties:
                    name:
                      description: The limit's name.
                      type: string
                    per:
                      additionalProperties:
                        type: string
                      description: 'Whose account it is: a user, group, queue, project, application or host for each entry of `per`.'
                      type: object
                    used:
                      additionalProperties:
                        minimum: 0.0
                        pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                        x-kubernetes-preserve-unknown-fields: true
                      description: Of each resource in its max.
                      type: object
                  type: object
                type: array
              problem:
                description: What is wrong with its spec.
                type: string
            type: object
        required: []
        title: Policy
        type: object
        x-kubernetes-validations:
        - message: there is one Policy, named cluster
          rule: self.metadata.name == 'cluster'
    served: true
    storage: true
    subresources:
      status: {}
