# Generated from the Rust types by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.sluice.dev
spec:
  group: sluice.dev
  names:
    categories:
    - sluice
    kind: Queue
    plural: queues
    singular: queue
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.priority
      name: Priority
      type: integer
    - jsonPath: .status.state
      name: State
      type: string
    - jsonPath: .status.default
      name: Default
      type: boolean
    - jsonPath: .status.pending
      name: Pending
      type: integer
    - jsonPath: .status.running
      name: Running
      type: integer
    - jsonPath: .status.used.cpu
      name: CPU
      type: string
    - jsonPath: .status.maxCapacity.cpu
      name: Max-CPU
      type: string
    - jsonPath: .status.used.memory
      name: Memory
      type: string
    - jsonPath: .status.maxCapacity.memory
      name: Max-Memory
      type: string
    - jsonPath: .status.masters
      name: Masters
      priority: 1
      type: integer
    - jsonPath: .status.problem
      name: Problem
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A Queue orders batch work, says which hosts it may use, and limits it.
        properties:
          metadata:
            properties:
              name:
                maxLength: 63
                type: string
            type: object
          spec:
            default: {}
            description: The queue's place among queues, its hosts and its limits. Every field is optional.
            properties:
              active:
                description: 'When false, jobs wait; running ones go on. Default: true.'
                type: boolean
              default:
                description: Takes the jobs that name no queue. Of several default queues, the newest does.
                type: boolean
              defaultRequests:
                additionalProperties:
                  minimum: 0.0
                  pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                  x-kubernetes-preserve-unknown-fields: true
                description: Booked for each resource that a pod says nothing about. Memory falls back on memoryLimit.default, and a pod that states nothing at all books one CPU.
                type: object
              eligiblePendingLimit:
                description: Like pendingLimit, but counts only time in which an empty cluster would have started the job.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
              hostGroups:
                description: The host groups that its jobs may run on. With none, every node.
                items:
                  properties:
                    name:
                      description: The name of a HostGroup.
                      maxLength: 253
                      minLength: 1
                      type: string
                    preference:
                      description: 'Hosts with a larger preference are filled first. Default: 0.'
                      format: int32
                      type: integer
                  required:
                  - name
                  type: object
                maxItems: 1000
                type: array
              loadSched:
                description: Past any of these, a host takes no work from this queue. Other queues are not affected, and no taint is set.
                properties:
                  io:
                    description: Most bytes of disk traffic each second, such as 200Mi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    x-kubernetes-preserve-unknown-fields: true
                  it:
                    description: Least time since a logged-in user last typed, such as 15m.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                      rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
                  ls:
                    description: Most login sessions.
                    minimum: 0.0
                    type: integer
                  mem:
                    description: Least available memory (the kernel's MemAvailable), such as 10Gi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    x-kubernetes-preserve-unknown-fields: true
                  pg:
                    description: Most pages swapped in and out each second.
                    format: double
                    minimum: 0.0
                    type: number
                  r15m:
                    description: Most runnable tasks for each CPU, averaged over 15 minutes.
                    format: double
                    minimum: 0.0
                    type: number
                  r15s:
                    description: Most runnable tasks for each CPU, averaged over 15 seconds.
                    format: double
                    minimum: 0.0
                    type: number
                  r1m:
                    description: Most runnable tasks for each CPU, averaged over a minute.
                    format: double
                    minimum: 0.0
                    type: number
                  swp:
                    description: Least free swap, such as 1Gi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    x-kubernetes-preserve-unknown-fields: true
                  tmp:
                    description: Least free temporary space, such as 20Gi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    x-kubernetes-preserve-unknown-fields: true
                  ut:
                    description: Highest busy share of all CPUs, from 0 to 1, averaged over a minute.
                    format: double
                    type: number
                    x-kubernetes-validations:
                    - message: 'must be a share from 0 to 1: write 0.9 for 90%'
                      rule: self >= 0.0 && self <= 1.0
                type: object
              loadStop:
                description: Past any of these, this queue's jobs on a host are suspended, one at a time. It takes no mem, swp or tmp.
                properties:
                  io:
                    description: Most bytes of disk traffic each second, such as 200Mi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    x-kubernetes-preserve-unknown-fields: true
                  it:
                    description: Least time since a logged-in user last typed, such as 15m.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                      rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
                  ls:
                    description: Most login sessions.
                    minimum: 0.0
                    type: integer
                  mem:
                    description: Least available memory (the kernel's MemAvailable), such as 10Gi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    x-kubernetes-preserve-unknown-fields: true
                  pg:
                    description: Most pages swapped in and out each second.
                    format: double
                    minimum: 0.0
                    type: number
                  r15m:
                    description: Most runnable tasks for each CPU, averaged over 15 minutes.
                    format: double
                    minimum: 0.0
                    type: number
                  r15s:
                    description: Most runnable tasks for each CPU, averaged over 15 seconds.
                    format: double
                    minimum: 0.0
                    type: number
                  r1m:
                    description: Most runnable tasks for each CPU, averaged over a minute.
                    format: double
                    minimum: 0.0
                    type: number
                  swp:
                    description: Least free swap, such as 1Gi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    x-kubernetes-preserve-unknown-fields: true
                  tmp:
                    description: Least free temporary space, such as 20Gi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    x-kubernetes-preserve-unknown-fields: true
                  ut:
                    description: Highest busy share of all CPUs, from 0 to 1, averaged over a minute.
                    format: double
                    type: number
                    x-kubernetes-validations:
                    - message: 'must be a share from 0 to 1: write 0.9 for 90%'
                      rule: self >= 0.0 && self <= 1.0
                type: object
              maxAMPercent:
                description: 'The share of the queue that application masters may hold: of maxCapacity or, where that is smaller, of the room on its hosts. One master may always run. Default: 10.'
                type: number
                x-kubernetes-validations:
                - message: 'must be a whole percentage from 0 to 100: write 10 for 10%, not 0.1'
                  rule: self >= 0.0 && self <= 100.0 && self == double(int(self))
              maxCapacity:
                additionalProperties:
                  minimum: 0.0
                  pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                  x-kubernetes-preserve-unknown-fields: true
                description: The most that all its running pods may request together, for any resource name.
                type: object
              maxRetries:
                description: 'How often a job, or each element of an array, starts again for those causes. A job''s value goes before its queue''s. Default: 3.'
                maximum: 1000.0
                minimum: 0.0
                type: integer
              memoryLimit:
                description: The memory limit of each pod.
                properties:
                  default:
                    description: 'The limit of a pod that states none. Default: max.'
                    minimum: 0.0
                    pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    x-kubernetes-preserve-unknown-fields: true
                  max:
                    description: A job that asks for more is rejected.
                    minimum: 0.0
                    pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              open:
                description: 'When false, new jobs are rejected; those already accepted go on. Default: true.'
                type: boolean
              pendingLimit:
                description: Waiting for longer than this raises a condition, an event and a metric. A job's value goes before its queue's.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
              priority:
                description: 'Queues with a larger priority go first. Default: 0.'
                format: int32
                type: integer
              requeueExitCodes:
                description: Exit codes after which a job starts again. A job's list goes before its queue's.
                items:
                  format: int32
                  maximum: 255.0
                  minimum: 1.0
                  type: integer
                maxItems: 255
                type: array
              rerunnable:
                description: 'Whether a job starts again after its node is lost or its pod is evicted. A job''s value goes before its queue''s. Default: false.'
                type: boolean
              runLimit:
                description: How long each job may run.
                properties:
                  default:
                    description: 'The limit of a job that states none. Default: max.'
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                      rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
                  max:
                    description: A job that asks for more is rejected.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                      rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
                type: object
                x-kubernetes-validations:
                - message: default must not be above max
                  rule: '!has(self.default) || !has(self.max) || duration(self.default) <= duration(self.max)'
              taskLimit:
                description: A job with more tasks than this is rejected.
                minimum: 1.0
                type: integer
              ttlAfterFinished:
                description: 'How long after its end a job is deleted, with its pods. A job''s value goes before its queue''s. Default: never.'
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration in hours, minutes and seconds, such as 0s, 45m, 1h30m or 168h
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$')
            type: object
          status:
            description: The queue's use against its limits.
            properties:
              amLimit:
                additionalProperties:
                  minimum: 0.0
                  pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                  x-kubernetes-preserve-unknown-fields: true
                description: The limit on `amUsed`.
                type: object
              amUsed:
                additionalProperties:
                  minimum: 0.0
                  pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                  x-kubernetes-preserve-unknown-fields: true
                description: What its masters request together.
                type: object
              default:
                description: Whether it takes the jobs that name no queue.
                type: boolean
              masters:
                description: Application masters that hold room.
                minimum: 0.0
                type: integer
              maxCapacity:
                additionalProperties:
                  minimum: 0.0
                  pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                  x-kubernetes-preserve-unknown-fields: true
                description: The limit on `used`.
                type: object
              pending:
                description: Jobs and other people's pods that wait.
                minimum: 0.0
                type: integer
              problem:
                description: What is wrong with its spec.
                type: string
              running:
                description: Jobs and other people's pods that run.
                minimum: 0.0
                type: integer
              state:
                description: Open or Closed, and Active or Inactive.
                type: string
              used:
                additionalProperties:
                  minimum: 0.0
                  pattern: ^\+?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                  x-kubernetes-preserve-unknown-fields: true
                description: What its pods request together.
                type: object
            type: object
        required: []
        title: Queue
        type: object
    served: true
    storage: true
    subresources:
      status: {}
