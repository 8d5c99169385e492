# Generated from the Rust types by `make generate`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sluice-templates
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || object.spec != oldObject.spec
    name: applies
  matchConstraints:
    resourceRules:
    - apiGroups:
      - sluice.dev
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - batchjobs
  validations:
  - expression: authorizer.group('').resource('pods').namespace(request.namespace).check('create').allowed()
    message: writing a pod template takes the right to create pods in this namespace
    reason: Forbidden
  - expression: has(object.spec.template) || has(object.spec.master)
    message: spec.template or spec.master is required
  - expression: oldObject == null || oldObject.?status.?phase.orValue('') == 'Held'
    message: spec can be changed only while the job is Held; delete the job and create it again
  - expression: object.?spec.?template.?spec.?restartPolicy.orValue('Never') in ['Never', 'OnFailure']
    message: 'spec.template.spec.restartPolicy must be Never or OnFailure: a job has to end'
  - expression: object.?spec.?template.?spec.?nodeName.orValue('') == ''
    message: spec.template.spec.nodeName is Sluice's to choose; use a nodeSelector on kubernetes.io/hostname
  - expression: object.?spec.?template.?spec.?schedulerName.orValue('') in ['', 'default-scheduler', 'sluice']
    message: spec.template.spec.schedulerName cannot name another scheduler
  - expression: object.?spec.?master.?template.?spec.?restartPolicy.orValue('Never') in ['Never', 'OnFailure']
    message: 'spec.master.template.spec.restartPolicy must be Never or OnFailure: a job has to end'
  - expression: object.?spec.?master.?template.?spec.?nodeName.orValue('') == ''
    message: spec.master.template.spec.nodeName is Sluice's to choose; use a nodeSelector on kubernetes.io/hostname
  - expression: object.?spec.?master.?template.?spec.?schedulerName.orValue('') in ['', 'default-scheduler', 'sluice']
    message: spec.master.template.spec.schedulerName cannot name another scheduler
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: sluice-templates
spec:
  policyName: sluice-templates
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sluice-identity
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'object.spec.?user.orValue('''') != (oldObject == null ? '''' : oldObject.spec.?user.orValue(''''))'
    name: applies
  matchConstraints:
    resourceRules:
    - apiGroups:
      - sluice.dev
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - batchjobs
  validations:
  - expression: oldObject != null || object.spec.user == request.userInfo.username
    message: spec.user must be the caller
    messageExpression: '''spec.user must be the caller, '' + request.userInfo.username'
    reason: Forbidden
  - expression: oldObject == null
    message: spec.user cannot be changed
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: sluice-identity
spec:
  policyName: sluice-identity
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sluice-ownership
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: has(oldObject.spec.user) && oldObject.spec.user != request.userInfo.username
    name: applies
  matchConstraints:
    resourceRules:
    - apiGroups:
      - sluice.dev
      apiVersions:
      - '*'
      operations:
      - UPDATE
      - DELETE
      resources:
      - batchjobs
  validations:
  - expression: authorizer.group('sluice.dev').resource('batchjobs').check('delete').allowed()
    message: only the job's user may change or delete it
    messageExpression: '''only its user, '' + oldObject.spec.user + '', may change or delete this job'''
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: sluice-ownership
spec:
  policyName: sluice-ownership
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sluice-charges
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'oldObject == null ? object.metadata.?annotations[?''sluice.dev/charge''].hasValue() : object.metadata.?annotations[?''sluice.dev/charge''] != oldObject.metadata.?annotations[?''sluice.dev/charge'']'
    name: applies
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ''
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - pods
  validations:
  - expression: oldObject == null
    message: the annotation sluice.dev/charge records what the pod is charged to, and cannot be changed
    reason: Forbidden
  - expression: authorizer.group('').resource('pods').subresource('binding').namespace(request.namespace).check('create').allowed()
    message: the annotation sluice.dev/charge is Sluice's to set
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: sluice-charges
spec:
  policyName: sluice-charges
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sluice-queue-amounts
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'true'
    name: applies
  matchConstraints:
    resourceRules:
    - apiGroups:
      - sluice.dev
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - queues
  validations:
  - expression: object.?spec.?maxCapacity.orValue({}).all(name, type(object.spec.maxCapacity[name]) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.maxCapacity[name])))
    message: spec.maxCapacity must hold quantities, such as 4, 500m or 8Gi
  - expression: object.?spec.?maxCapacity.orValue({}).all(name, name in ['cpu', 'memory', 'pods', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/'))
    message: 'spec.maxCapacity takes the resource names of pods: cpu, memory, pods, ephemeral-storage, hugepages-*, or one such as nvidia.com/gpu'
  - expression: '!object.?spec.?maxCapacity.?memory.hasValue() || (type(object.spec.maxCapacity.memory) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.maxCapacity.memory)) && (quantity(string(object.spec.maxCapacity.memory)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.maxCapacity.memory).matches(''[0-9](Ki|k)$'') || quantity(string(object.spec.maxCapacity.memory)).compareTo(quantity(''0'')) == 0))'
    message: 'spec.maxCapacity.memory is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: object.?spec.?defaultRequests.orValue({}).all(name, type(object.spec.defaultRequests[name]) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.defaultRequests[name])))
    message: spec.defaultRequests must hold quantities, such as 4, 500m or 8Gi
  - expression: object.?spec.?defaultRequests.orValue({}).all(name, name in ['cpu', 'memory', 'pods', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/'))
    message: 'spec.defaultRequests takes the resource names of pods: cpu, memory, pods, ephemeral-storage, hugepages-*, or one such as nvidia.com/gpu'
  - expression: '!object.?spec.?defaultRequests.?memory.hasValue() || (type(object.spec.defaultRequests.memory) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.defaultRequests.memory)) && (quantity(string(object.spec.defaultRequests.memory)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.defaultRequests.memory).matches(''[0-9](Ki|k)$'') || quantity(string(object.spec.defaultRequests.memory)).compareTo(quantity(''0'')) == 0))'
    message: 'spec.defaultRequests.memory is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: '!object.?spec.?defaultRequests.?pods.hasValue()'
    message: spec.defaultRequests cannot hold pods
  - expression: '!object.?spec.?memoryLimit.?default.hasValue() || (type(object.spec.memoryLimit.default) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.memoryLimit.default)) && (quantity(string(object.spec.memoryLimit.default)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.memoryLimit.default).matches(''[0-9](Ki|k)$'')))'
    message: 'spec.memoryLimit.default is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: '!object.?spec.?memoryLimit.?max.hasValue() || (type(object.spec.memoryLimit.max) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.memoryLimit.max)) && (quantity(string(object.spec.memoryLimit.max)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.memoryLimit.max).matches(''[0-9](Ki|k)$'')))'
    message: 'spec.memoryLimit.max is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: '!object.?spec.?memoryLimit.?default.hasValue() || !object.?spec.?memoryLimit.?max.hasValue() || quantity(string(object.spec.memoryLimit.default)).compareTo(quantity(string(object.spec.memoryLimit.max))) <= 0'
    message: spec.memoryLimit.default must not be above spec.memoryLimit.max
  - expression: '!object.?spec.?defaultRequests.?memory.hasValue() || !object.?spec.?memoryLimit.?max.hasValue() || quantity(string(object.spec.defaultRequests.memory)).compareTo(quantity(string(object.spec.memoryLimit.max))) <= 0'
    message: spec.defaultRequests.memory must not be above spec.memoryLimit.max
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: sluice-queue-amounts
spec:
  policyName: sluice-queue-amounts
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sluice-thresholds
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'true'
    name: applies
  matchConstraints:
    resourceRules:
    - apiGroups:
      - sluice.dev
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - queues
      - hostgroups
  validations:
  - expression: '!object.?spec.?loadSched.?io.hasValue() || (type(object.spec.loadSched.io) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.loadSched.io)) && (quantity(string(object.spec.loadSched.io)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.loadSched.io).matches(''[0-9](Ki|k)$'') || quantity(string(object.spec.loadSched.io)).compareTo(quantity(''0'')) == 0))'
    message: 'spec.loadSched.io is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: '!object.?spec.?loadSched.?tmp.hasValue() || (type(object.spec.loadSched.tmp) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.loadSched.tmp)) && (quantity(string(object.spec.loadSched.tmp)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.loadSched.tmp).matches(''[0-9](Ki|k)$'') || quantity(string(object.spec.loadSched.tmp)).compareTo(quantity(''0'')) == 0))'
    message: 'spec.loadSched.tmp is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: '!object.?spec.?loadSched.?swp.hasValue() || (type(object.spec.loadSched.swp) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.loadSched.swp)) && (quantity(string(object.spec.loadSched.swp)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.loadSched.swp).matches(''[0-9](Ki|k)$'') || quantity(string(object.spec.loadSched.swp)).compareTo(quantity(''0'')) == 0))'
    message: 'spec.loadSched.swp is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: '!object.?spec.?loadSched.?mem.hasValue() || (type(object.spec.loadSched.mem) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.loadSched.mem)) && (quantity(string(object.spec.loadSched.mem)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.loadSched.mem).matches(''[0-9](Ki|k)$'') || quantity(string(object.spec.loadSched.mem)).compareTo(quantity(''0'')) == 0))'
    message: 'spec.loadSched.mem is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: 'object.?spec.?nodeSelector.?matchExpressions.orValue([]).all(term, term.operator in [''In'', ''NotIn''] ? has(term.values) : term.operator in [''Exists'', ''DoesNotExist''])'
    message: spec.nodeSelector.matchExpressions takes the operators In and NotIn with values, and Exists and DoesNotExist
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: sluice-thresholds
spec:
  policyName: sluice-thresholds
  validationActions:
  - Deny
