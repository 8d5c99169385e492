# Generated from the Rust types by `make generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: hostgroups.sluice.dev
spec:
  group: sluice.dev
  names:
    categories:
    - sluice
    kind: HostGroup
    plural: hostgroups
    shortNames:
    - hg
    singular: hostgroup
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.hosts
      name: Hosts
      type: integer
    - jsonPath: .status.open
      name: Open
      type: integer
    - jsonPath: .status.closed
      name: Closed
      type: integer
    - jsonPath: .status.problem
      name: Problem
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A HostGroup names a set of nodes, and the load at which they close.
        properties:
          spec:
            description: The group's members, which are those of `hosts` and those of `nodeSelector`, and the load at which they close.
            properties:
              dispatchWindow:
                description: Outside this, its members are closed_wind. Running jobs go on.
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
                description: Thresholds that replace its own within a window. The first whose window is open applies.
                items:
                  properties:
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
                    window:
                      description: When these thresholds apply.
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
              hosts:
                description: 'Node names. `*` stands for any text, and brackets hold numbers and ranges: node[01-16], r[1,3]n[08:10], gpu-*.'
                items:
                  maxLength: 253
                  minLength: 1
                  pattern: ^ *([-.*A-Za-z0-9]|\[ *[0-9]+( *[-:] *[0-9]+)?( *, *[0-9]+( *[-:] *[0-9]+)?)* *\])+ *$
                  type: string
                maxItems: 10000
                type: array
              loadSched:
                description: Past any of these, a member is closed_busy. In several groups, a host takes the strictest of each.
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
                description: Past any of these, the jobs on a member are suspended, one at a time. It takes no mem, swp or tmp.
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
              maxTaintedPercent:
                description: 'The share of its schedulable members, rounded up, that may be tainted at once. Default: 50.'
                type: number
                x-kubernetes-validations:
                - message: 'must be a whole percentage from 0 to 100: write 10 for 10%, not 0.1'
                  rule: self >= 0.0 && self <= 100.0 && self == double(int(self))
              nodeSelector:
                description: Selects nodes by label. An empty selector takes every node.
                properties:
                  matchExpressions:
                    description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                    items:
                      description: A label selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies to.
                          type: string
                        operator:
                          description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty. This array is replaced during a strategic merge patch.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels map is equivalent to an element of matchExpressions, whose key field is "key", the operator is "In", and the values array contains only "value". The requirements are ANDed.
                    type: object
                type: object
              runWindow:
                description: Outside this, its members are closed_wind, and their jobs are suspended.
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
              taint:
                description: 'When false, no member is ever tainted, so it closes to batch work only. Default: true.'
                type: boolean
            type: object
          status:
            description: How many members the group has, and which are closed.
            properties:
              closed:
                description: Members that take none.
                minimum: 0.0
                type: integer
              closedHosts:
                description: The closed members, up to 5,000 of them.
                items:
                  properties:
                    comment:
                      description: Why it was closed by hand, or for failing jobs.
                      type: string
                    index:
                      description: The load index that closed it.
                      type: string
                    name:
                      description: The node's name.
                      type: string
                    state:
                      description: closed_busy (load), closed_lim (load unknown), closed_adm (cordoned, or closed by hand), closed_wind (outside a window), closed_excl (exclusive job) or unavail (not ready).
                      type: string
                    tainted:
                      description: Whether it has the taint sluice.dev/closed_busy.
                      type: boolean
                    threshold:
                      description: The threshold that the value was past.
                      type: string
                    value:
                      description: The value that closed it. `sluice hosts` has the present one.
                      type: string
                  required:
                  - name
                  - state
                  - tainted
                  type: object
                type: array
              hosts:
                description: Members.
                minimum: 0.0
                type: integer
              open:
                description: Members that take work.
                minimum: 0.0
                type: integer
              problem:
                description: What is wrong with its spec.
                type: string
            type: object
        required:
        - spec
        title: HostGroup
        type: object
    served: true
    storage: true
    subresources:
      status: {}
