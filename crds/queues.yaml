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
    - jsonPath: .spec.parent
      name: Parent
      priority: 1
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
              absolutePriority:
                description: Orders its jobs, and those of the queues below it, by a weighted sum.
                properties:
                  cpus:
                    description: The CPUs that it asks for.
                    properties:
                      gracePeriod:
                        description: The term counts once the job has waited so long.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                          rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
                      limit:
                        description: The most that the term adds or takes away.
                        format: double
                        minimum: 0.0
                        type: number
                      weight:
                        description: What the factor is multiplied by. It may be negative, unless waiting would then lower the sum.
                        format: double
                        type: number
                    required:
                    - weight
                    type: object
                    x-kubernetes-validations:
                    - message: 'a negative weight takes no gracePeriod: waiting never lowers a job''s priority'
                      rule: self.weight >= 0.0 || !has(self.gracePeriod)
                  fairShare:
                    description: Its user's fair-share priority in that queue.
                    properties:
                      gracePeriod:
                        description: The term counts once the job has waited so long.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                          rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
                      limit:
                        description: The most that the term adds or takes away.
                        format: double
                        minimum: 0.0
                        type: number
                      weight:
                        description: What the factor is multiplied by. It may be negative, unless waiting would then lower the sum.
                        format: double
                        type: number
                    required:
                    - weight
                    type: object
                    x-kubernetes-validations:
                    - message: 'a negative weight takes no gracePeriod: waiting never lowers a job''s priority'
                      rule: self.weight >= 0.0 || !has(self.gracePeriod)
                  gpus:
                    description: The GPUs that it asks for.
                    properties:
                      gracePeriod:
                        description: The term counts once the job has waited so long.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                          rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
                      limit:
                        description: The most that the term adds or takes away.
                        format: double
                        minimum: 0.0
                        type: number
                      weight:
                        description: What the factor is multiplied by. It may be negative, unless waiting would then lower the sum.
                        format: double
                        type: number
                    required:
                    - weight
                    type: object
                    x-kubernetes-validations:
                    - message: 'a negative weight takes no gracePeriod: waiting never lowers a job''s priority'
                      rule: self.weight >= 0.0 || !has(self.gracePeriod)
                  hoursWaited:
                    description: The hours since it was submitted, less the grace period.
                    properties:
                      gracePeriod:
                        description: The term counts once the job has waited so long.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                          rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
                      limit:
                        description: The most that the term adds or takes away.
                        format: double
                        minimum: 0.0
                        type: number
                      weight:
                        description: What the factor is multiplied by. It may be negative, unless waiting would then lower the sum.
                        format: double
                        type: number
                    required:
                    - weight
                    type: object
                    x-kubernetes-validations:
                    - message: 'a negative weight takes no gracePeriod: waiting never lowers a job''s priority'
                      rule: self.weight >= 0.0 || !has(self.gracePeriod)
                  jobPriority:
                    description: The job's own priority. Its weight is 1 unless stated.
                    properties:
                      gracePeriod:
                        description: The term counts once the job has waited so long.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                          rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
                      limit:
                        description: The most that the term adds or takes away.
                        format: double
                        minimum: 0.0
                        type: number
                      weight:
                        description: What the factor is multiplied by. It may be negative, unless waiting would then lower the sum.
                        format: double
                        type: number
                    required:
                    - weight
                    type: object
                    x-kubernetes-validations:
                    - message: 'a negative weight takes no gracePeriod: waiting never lowers a job''s priority'
                      rule: self.weight >= 0.0 || !has(self.gracePeriod)
                  memory:
                    description: The memory that it asks for, in Gi.
                    properties:
                      gracePeriod:
                        description: The term counts once the job has waited so long.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                          rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
                      limit:
                        description: The most that the term adds or takes away.
                        format: double
                        minimum: 0.0
                        type: number
                      weight:
                        description: What the factor is multiplied by. It may be negative, unless waiting would then lower the sum.
                        format: double
                        type: number
                    required:
                    - weight
                    type: object
                    x-kubernetes-validations:
                    - message: 'a negative weight takes no gracePeriod: waiting never lowers a job''s priority'
                      rule: self.weight >= 0.0 || !has(self.gracePeriod)
                  queuePriority:
                    description: The priority of the job's own queue.
                    properties:
                      gracePeriod:
                        description: The term counts once the job has waited so long.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                          rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
                      limit:
                        description: The most that the term adds or takes away.
                        format: double
                        minimum: 0.0
                        type: number
                      weight:
                        description: What the factor is multiplied by. It may be negative, unless waiting would then lower the sum.
                        format: double
                        type: number
                    required:
                    - weight
                    type: object
                    x-kubernetes-validations:
                    - message: 'a negative weight takes no gracePeriod: waiting never lowers a job''s priority'
                      rule: self.weight >= 0.0 || !has(self.gracePeriod)
                type: object
                x-kubernetes-validations:
                - message: 'the weight of hoursWaited must not be negative: waiting never lowers a job''s priority'
                  rule: '!has(self.hoursWaited) || self.hoursWaited.weight >= 0.0'
              active:
                description: 'When false, jobs wait; running ones go on. Default: true.'
                type: boolean
              application:
                description: The application profile of its `command` jobs that name none.
                maxLength: 253
                minLength: 1
                type: string
              capacity:
                additionalProperties:
                  minimum: 0.0
                  pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                  x-kubernetes-preserve-unknown-fields: true
                description: 'Guaranteed to it and the queues below it: lent when idle, and taken back by eviction when wanted.'
                type: object
              default:
                description: Takes the jobs that name no queue. Of several default queues, the newest does.
                type: boolean
              defaultRequests:
                additionalProperties:
                  minimum: 0.0
                  pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                  x-kubernetes-preserve-unknown-fields: true
                description: Booked for each resource that a pod says nothing about. Memory falls back on memoryLimit.default, and a pod that states nothing at all books one CPU.
                type: object
              dispatchWindow:
                description: Outside this, its jobs wait. Running ones go on.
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
              during:
                description: Settings that replace its own within a window. The first whose window is open applies.
                items:
                  properties:
                    capacity:
                      additionalProperties:
                        minimum: 0.0
                        pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                        x-kubernetes-preserve-unknown-fields: true
                      description: In place of spec.capacity.
                      type: object
                    hostGroups:
                      description: In place of spec.hostGroups.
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
                            maximum: 2147483647
                            minimum: -2147483648
                            type: integer
                        required:
                        - name
                        type: object
                      maxItems: 1000
                      type: array
                    loadSched:
                      description: In place of spec.loadSched.
                      properties:
                        io:
                          description: Most bytes of disk traffic each second, such as 200Mi.
                          minimum: 0.0
                          pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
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
                          maximum: 4294967295
                          minimum: 0.0
                          type: integer
                        mem:
                          description: Least available memory (the kernel's MemAvailable), such as 10Gi.
                          minimum: 0.0
                          pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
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
                        site:
                          additionalProperties:
                            properties:
                              max:
                                description: Its highest value, for an index that rises under load.
                                format: double
                                minimum: 0.0
                                type: number
                              min:
                                description: Its least value, for an index that falls under load.
                                format: double
                                minimum: 0.0
                                type: number
                            type: object
                          description: 'Bounds on the site''s own indices, by name: {scratch: {min: 100}}.'
                          maxProperties: 32
                          type: object
                        swp:
                          description: Least free swap, such as 1Gi.
                          minimum: 0.0
                          pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                          x-kubernetes-preserve-unknown-fields: true
                        tmp:
                          description: Least free temporary space, such as 20Gi.
                          minimum: 0.0
                          pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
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
                      description: In place of spec.loadStop.
                      properties:
                        io:
                          description: Most bytes of disk traffic each second, such as 200Mi.
                          minimum: 0.0
                          pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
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
                          maximum: 4294967295
                          minimum: 0.0
                          type: integer
                        mem:
                          description: Least available memory (the kernel's MemAvailable), such as 10Gi.
                          minimum: 0.0
                          pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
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
                        site:
                          additionalProperties:
                            properties:
                              max:
                                description: Its highest value, for an index that rises under load.
                                format: double
                                minimum: 0.0
                                type: number
                              min:
                                description: Its least value, for an index that falls under load.
                                format: double
                                minimum: 0.0
                                type: number
                            type: object
                          description: 'Bounds on the site''s own indices, by name: {scratch: {min: 100}}.'
                          maxProperties: 32
                          type: object
                        swp:
                          description: Least free swap, such as 1Gi.
                          minimum: 0.0
                          pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                          x-kubernetes-preserve-unknown-fields: true
                        tmp:
                          description: Least free temporary space, such as 20Gi.
                          minimum: 0.0
                          pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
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
                      description: In place of spec.maxAMPercent.
                      type: number
                      x-kubernetes-validations:
                      - message: 'must be a whole percentage from 0 to 100: write 10 for 10%, not 0.1'
                        rule: self >= 0.0 && self <= 100.0 && self == double(int(self))
                    maxCapacity:
                      additionalProperties:
                        minimum: 0.0
                        pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                        x-kubernetes-preserve-unknown-fields: true
                      description: In place of spec.maxCapacity.
                      type: object
                    priority:
                      description: In place of spec.priority.
                      format: int32
                      maximum: 2147483647
                      minimum: -2147483648
                      type: integer
                    window:
                      description: When these settings apply.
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
                  required:
                  - window
                  type: object
                maxItems: 20
                type: array
              eligiblePendingLimit:
                description: Like pendingLimit, but counts only time in which an empty cluster would have started the job.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
              estimatedRunTime:
                description: For jobs that state none.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
              fairShare:
                description: Serves first the user who has used the least of their share.
                properties:
                  factors:
                    description: The weights in LSF's formula for an account's priority.
                    properties:
                      cpuTime:
                        description: 'For each hour that a CPU was held. Default: 0.7.'
                        format: double
                        minimum: 0.0
                        type: number
                      gpuTime:
                        description: 'For each hour that a GPU was held. Default: 7.'
                        format: double
                        minimum: 0.0
                        type: number
                      runJob:
                        description: 'For each CPU that is held now. Default: 3.'
                        format: double
                        minimum: 0.0
                        type: number
                      runTime:
                        description: 'For each hour that a running job has run. Default: 0.7.'
                        format: double
                        minimum: 0.0
                        type: number
                    type: object
                  history:
                    description: 'After this long, past use counts for a tenth. Default: 5h.'
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                      rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
                  shares:
                    additionalProperties:
                      maximum: 1000000000.0
                      minimum: 1.0
                      type: integer
                    description: 'By user, namespace or user group. GROUP@ gives each member so many, default each unlisted user, and others all of those together. Whoever has no share cannot use the queue. Default: one each.'
                    maxProperties: 10000
                    type: object
                type: object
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
                      maximum: 2147483647
                      minimum: -2147483648
                      type: integer
                  required:
                  - name
                  type: object
                maxItems: 1000
                type: array
              ignoreDeadline:
                description: 'Lets a job start though a run window would close before its expected end. Default: false.'
                type: boolean
              loadSched:
                description: Past any of these, a host takes no work from this queue. Other queues are not affected, and no taint is set.
                properties:
                  io:
                    description: Most bytes of disk traffic each second, such as 200Mi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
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
                    maximum: 4294967295
                    minimum: 0.0
                    type: integer
                  mem:
                    description: Least available memory (the kernel's MemAvailable), such as 10Gi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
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
                  site:
                    additionalProperties:
                      properties:
                        max:
                          description: Its highest value, for an index that rises under load.
                          format: double
                          minimum: 0.0
                          type: number
                        min:
                          description: Its least value, for an index that falls under load.
                          format: double
                          minimum: 0.0
                          type: number
                      type: object
                    description: 'Bounds on the site''s own indices, by name: {scratch: {min: 100}}.'
                    maxProperties: 32
                    type: object
                  swp:
                    description: Least free swap, such as 1Gi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                    x-kubernetes-preserve-unknown-fields: true
                  tmp:
                    description: Least free temporary space, such as 20Gi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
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
                    pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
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
                    maximum: 4294967295
                    minimum: 0.0
                    type: integer
                  mem:
                    description: Least available memory (the kernel's MemAvailable), such as 10Gi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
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
                  site:
                    additionalProperties:
                      properties:
                        max:
                          description: Its highest value, for an index that rises under load.
                          format: double
                          minimum: 0.0
                          type: number
                        min:
                          description: Its least value, for an index that falls under load.
                          format: double
                          minimum: 0.0
                          type: number
                      type: object
                    description: 'Bounds on the site''s own indices, by name: {scratch: {min: 100}}.'
                    maxProperties: 32
                    type: object
                  swp:
                    description: Least free swap, such as 1Gi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                    x-kubernetes-preserve-unknown-fields: true
                  tmp:
                    description: Least free temporary space, such as 20Gi.
                    minimum: 0.0
                    pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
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
                  pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                  x-kubernetes-preserve-unknown-fields: true
                description: The most that its running pods, and those of the queues below it, may request together, for any resource name.
                type: object
              maxRetries:
                description: 'How often a job, or each element of an array, starts again for those causes. A job''s value goes before its queue''s. Default: 3.'
                maximum: 1000.0
                minimum: 0.0
                type: integer
              maxUserAMPercent:
                description: Like maxAMPercent, for the masters of each user.
                type: number
                x-kubernetes-validations:
                - message: 'must be a whole percentage from 0 to 100: write 10 for 10%, not 0.1'
                  rule: self >= 0.0 && self <= 100.0 && self == double(int(self))
              memoryLimit:
                description: The memory limit of each pod.
                properties:
                  default:
                    description: 'The limit of a pod that states none. Default: max.'
                    minimum: 0.0
                    pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                    x-kubernetes-preserve-unknown-fields: true
                  max:
                    description: A job that asks for more is rejected.
                    minimum: 0.0
                    pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              open:
                description: 'When false, new jobs are rejected; those already accepted go on. Default: true.'
                type: boolean
              parent:
                description: The queue whose capacity and maxCapacity also cover this one.
                maxLength: 63
                minLength: 1
                type: string
              pendingLimit:
                description: Waiting for longer than this raises a condition, an event and a metric. A job's value goes before its queue's.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')
              placement:
                description: 'Spread puts a pod on the emptiest host, and Pack on the fullest. Default: Spread.'
                enum:
                - Spread
                - Pack
                - null
                type: string
              preemptableBy:
                description: The queues of a higher priority whose jobs may evict its own, or all.
                items:
                  maxLength: 254
                  minLength: 1
                  type: string
                maxItems: 10000
                minItems: 1
                type: array
              preempts:
                description: The queues of a lower priority whose jobs its own may evict, or all.
                items:
                  maxLength: 254
                  minLength: 1
                  type: string
                maxItems: 10000
                minItems: 1
                type: array
              preferCachedImages:
                description: 'Whether hosts that have a pod''s image come first. Default: true.'
                type: boolean
              priority:
                description: 'Queues with a larger priority go first. Default: 0.'
                format: int32
                maximum: 2147483647
                minimum: -2147483648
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
              reservations:
                description: 'How many of its blocked jobs have room held for them. With 0, a big job may starve. Default: 2.'
                maximum: 100.0
                minimum: 0.0
                type: integer
              reusePods:
                description: 'Whether one pod may run many short elements in turn. It applies to `command` arrays with one task for each element. A job''s value goes before its queue''s. Default: false.'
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
                  extendable:
                    description: 'Lets a job run past its limit, up to max, until a waiting job needs its room. Default: false.'
                    type: boolean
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
              runWindow:
                description: Outside this, its jobs wait, and running ones are suspended.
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
              taskLimit:
                description: A job with more tasks than this is rejected.
                maximum: 4294967295
                minimum: 1.0
                type: integer
              ttlAfterFinished:
                description: 'How long after its end a job is deleted, with its pods. A job''s value goes before its queue''s. Default: never.'
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a duration in hours, minutes and seconds, such as 0s, 45m, 1h30m or 168h
                  rule: self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$')
              users:
                description: 'The users, namespaces and user groups that may use it; ~NAME excepts one. Default: all.'
                items:
                  maxLength: 254
                  minLength: 1
                  type: string
                maxItems: 10000
                minItems: 1
                type: array
            type: object
          status:
            description: The queue's use against its limits.
            properties:
              amLimit:
                additionalProperties:
                  minimum: 0.0
                  pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                  x-kubernetes-preserve-unknown-fields: true
                description: The limit on `amUsed`.
                type: object
              amUsed:
                additionalProperties:
                  minimum: 0.0
                  pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                  x-kubernetes-preserve-unknown-fields: true
                description: What its masters request together.
                type: object
              default:
                description: Whether it takes the jobs that name no queue.
                type: boolean
              masters:
                description: Application masters that hold room.
                maximum: 4294967295
                minimum: 0.0
                type: integer
              maxCapacity:
                additionalProperties:
                  minimum: 0.0
                  pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                  x-kubernetes-preserve-unknown-fields: true
                description: The limit on `used`.
                type: object
              pending:
                description: Jobs and other people's pods that wait.
                maximum: 4294967295
                minimum: 0.0
                type: integer
              problem:
                description: What is wrong with its spec.
                type: string
              running:
                description: Jobs and other people's pods that run.
                maximum: 4294967295
                minimum: 0.0
                type: integer
              state:
                description: Open or Closed, and Active or Inactive.
                type: string
              suspended:
                description: Jobs and other people's pods that are held or frozen.
                maximum: 4294967295
                minimum: 0.0
                type: integer
              usage:
                additionalProperties:
                  description: A user's past use when it last changed pace, and the pace since.
                  properties:
                    at:
                      description: When the pace last changed.
                      format: date-time
                      type: string
                    cpuSeconds:
                      description: CPU time until then, decayed.
                      format: int64
                      type: integer
                    gpuSeconds:
                      description: GPU time until then, decayed.
                      format: int64
                      type: integer
                    gpus:
                      description: GPUs held since.
                      format: int64
                      type: integer
                    millicpus:
                      description: Thousandths of a CPU held since.
                      format: int64
                      type: integer
                  required:
                  - at
                  - cpuSeconds
                  - gpuSeconds
                  - gpus
                  - millicpus
                  type: object
                description: What fair share remembers of each user.
                type: object
              used:
                additionalProperties:
                  minimum: 0.0
                  pattern: ^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$
                  x-kubernetes-preserve-unknown-fields: true
                description: What its pods, and those of the queues below it, request together.
                type: object
            type: object
        required: []
        title: Queue
        type: object
    served: true
    storage: true
    subresources:
      status: {}
