# Generated from the Rust types by `make generate`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sluice-templates
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: '(oldObject == null ? has(object.spec.template) || has(object.spec.master) : object.spec.?template != oldObject.spec.?template || object.spec.?master != oldObject.spec.?master) && !((authorizer.group('''').resource(''pods'').namespace(request.namespace).check(''create'').allowed()) && (oldObject == null || oldObject.?status.?phase.orValue('''') == ''Held'') && (object.?spec.?template.?spec.?restartPolicy.orValue(''Never'') in [''Never'', ''OnFailure'']) && (object.?spec.?template.?spec.?nodeName.orValue('''') == '''') && (object.?spec.?template.?spec.?schedulerName.orValue('''') in ['''', ''default-scheduler'', ''sluice'']) && (object.?spec.?master.?template.?spec.?restartPolicy.orValue(''Never'') in [''Never'', ''OnFailure'']) && (object.?spec.?master.?template.?spec.?nodeName.orValue('''') == '''') && (object.?spec.?master.?template.?spec.?schedulerName.orValue('''') in ['''', ''default-scheduler'', ''sluice'']))'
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
  - expression: oldObject == null || oldObject.?status.?phase.orValue('') == 'Held'
    message: spec.template and spec.master can be changed only while the job is Held; delete the job and create it again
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
  name: sluice-job-shapes
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: (true) && !((has(object.spec.template) || has(object.spec.command) || has(object.spec.master)) && (has(object.spec.template) || has(object.spec.command) || !has(object.spec.tasks)) && (has(object.spec.array) || object.spec.?actions.orValue([]).all(action, !has(action.elements))) && (!object.spec.?reusePods.orValue(false) || (has(object.spec.command) && has(object.spec.array) && object.spec.?tasks.orValue(1) == 1)) && (oldObject == null || (has(object.spec.master) == has(oldObject.spec.master) && has(object.spec.template) == has(oldObject.spec.template))) && (oldObject == null || has(object.spec.array) || object.spec.?queue == oldObject.spec.?queue || !(oldObject.?status.?phase.orValue('') in ['Running', 'Suspended'])) && (!has(object.spec.command) || !has(object.spec.template)) && (!has(object.spec.command) || !has(object.spec.master)) && (!has(object.spec.array) || !has(object.spec.master)) && (!has(object.spec.tasksPerHost) || !has(object.spec.master)) && (!has(object.spec.singleHost) || !has(object.spec.master)) && (!has(object.spec.singleHost) || !has(object.spec.tasksPerHost)) && (has(object.spec.command) || !has(object.spec.application)) && (has(object.spec.command) || !has(object.spec.command)) && (has(object.spec.command) || !has(object.spec.error)) && (has(object.spec.command) || !has(object.spec.firstTaskOnly)) && (has(object.spec.command) || !has(object.spec.input)) && (has(object.spec.command) || !has(object.spec.memoryLimit)) && (has(object.spec.command) || !has(object.spec.nodeSelectorTerms)) && (has(object.spec.command) || !has(object.spec.output)) && (has(object.spec.command) || !has(object.spec.postExec)) && (has(object.spec.command) || !has(object.spec.preExec)) && (has(object.spec.command) || !has(object.spec.privateDigest)) && (has(object.spec.command) || !has(object.spec.resources)) && (has(object.spec.command) || !has(object.spec.workingDirectory)) && (oldObject == null || object.spec.?array == oldObject.spec.?array) && (oldObject == null || object.spec.?tasks == oldObject.spec.?tasks) && (oldObject == null || object.spec.?tasksPerHost == oldObject.spec.?tasksPerHost) && (oldObject == null || object.spec.?singleHost == oldObject.spec.?singleHost) && (oldObject == null || object.spec.?firstTaskOnly == oldObject.spec.?firstTaskOnly))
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
  - expression: has(object.spec.template) || has(object.spec.command) || has(object.spec.master)
    message: spec.template, spec.command or spec.master is required
  - expression: has(object.spec.template) || has(object.spec.command) || !has(object.spec.tasks)
    message: spec.tasks counts pods of spec.template, which is missing
  - expression: has(object.spec.array) || object.spec.?actions.orValue([]).all(action, !has(action.elements))
    message: spec.actions can name elements only of an array
  - expression: '!object.spec.?reusePods.orValue(false) || (has(object.spec.command) && has(object.spec.array) && object.spec.?tasks.orValue(1) == 1)'
    message: spec.reusePods needs spec.command and spec.array, with one task for each element
  - expression: oldObject == null || (has(object.spec.master) == has(oldObject.spec.master) && has(object.spec.template) == has(oldObject.spec.template))
    message: spec.master and spec.template cannot be added or removed
  - expression: oldObject == null || has(object.spec.array) || object.spec.?queue == oldObject.spec.?queue || !(oldObject.?status.?phase.orValue('') in ['Running', 'Suspended'])
    message: spec.queue cannot be changed while the job runs
  - expression: '!has(object.spec.command) || !has(object.spec.template)'
    message: spec.command cannot be combined with spec.template
  - expression: '!has(object.spec.command) || !has(object.spec.master)'
    message: spec.command cannot be combined with spec.master
  - expression: '!has(object.spec.array) || !has(object.spec.master)'
    message: spec.array cannot be combined with spec.master
  - expression: '!has(object.spec.tasksPerHost) || !has(object.spec.master)'
    message: spec.tasksPerHost cannot be combined with spec.master
  - expression: '!has(object.spec.singleHost) || !has(object.spec.master)'
    message: spec.singleHost cannot be combined with spec.master
  - expression: '!has(object.spec.singleHost) || !has(object.spec.tasksPerHost)'
    message: spec.singleHost cannot be combined with spec.tasksPerHost
  - expression: has(object.spec.command) || !has(object.spec.application)
    message: spec.application needs spec.command
  - expression: has(object.spec.command) || !has(object.spec.command)
    message: spec.command needs spec.command
  - expression: has(object.spec.command) || !has(object.spec.error)
    message: spec.error needs spec.command
  - expression: has(object.spec.command) || !has(object.spec.firstTaskOnly)
    message: spec.firstTaskOnly needs spec.command
  - expression: has(object.spec.command) || !has(object.spec.input)
    message: spec.input needs spec.command
  - expression: has(object.spec.command) || !has(object.spec.memoryLimit)
    message: spec.memoryLimit needs spec.command
  - expression: has(object.spec.command) || !has(object.spec.nodeSelectorTerms)
    message: spec.nodeSelectorTerms needs spec.command
  - expression: has(object.spec.command) || !has(object.spec.output)
    message: spec.output needs spec.command
  - expression: has(object.spec.command) || !has(object.spec.postExec)
    message: spec.postExec needs spec.command
  - expression: has(object.spec.command) || !has(object.spec.preExec)
    message: spec.preExec needs spec.command
  - expression: has(object.spec.command) || !has(object.spec.privateDigest)
    message: spec.privateDigest needs spec.command
  - expression: has(object.spec.command) || !has(object.spec.resources)
    message: spec.resources needs spec.command
  - expression: has(object.spec.command) || !has(object.spec.workingDirectory)
    message: spec.workingDirectory needs spec.command
  - expression: oldObject == null || object.spec.?array == oldObject.spec.?array
    message: spec.array cannot be changed
  - expression: oldObject == null || object.spec.?tasks == oldObject.spec.?tasks
    message: spec.tasks cannot be changed
  - expression: oldObject == null || object.spec.?tasksPerHost == oldObject.spec.?tasksPerHost
    message: spec.tasksPerHost cannot be changed
  - expression: oldObject == null || object.spec.?singleHost == oldObject.spec.?singleHost
    message: spec.singleHost cannot be changed
  - expression: oldObject == null || object.spec.?firstTaskOnly == oldObject.spec.?firstTaskOnly
    message: spec.firstTaskOnly cannot be changed
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: sluice-job-shapes
spec:
  policyName: sluice-job-shapes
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
  - expression: 'object.spec.?user.orValue('''') != (oldObject == null ? '''' : oldObject.spec.?user.orValue('''')) || (oldObject == null && has(object.spec.command))'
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
  - expression: oldObject != null || object.spec.?user.orValue('') == request.userInfo.username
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
  - expression: '((oldObject == null ? object.metadata.?annotations[?''sluice.dev/charge''].hasValue() : object.metadata.?annotations[?''sluice.dev/charge''] != oldObject.metadata.?annotations[?''sluice.dev/charge'']) || (oldObject == null ? object.metadata.?annotations[?''sluice.dev/pauses''].hasValue() : object.metadata.?annotations[?''sluice.dev/pauses''] != oldObject.metadata.?annotations[?''sluice.dev/pauses'']) || (oldObject == null ? object.metadata.?annotations[?''sluice.dev/preempted''].hasValue() : object.metadata.?annotations[?''sluice.dev/preempted''] != oldObject.metadata.?annotations[?''sluice.dev/preempted'']) || (oldObject == null ? object.metadata.?labels[?''sluice.dev/suspended''].hasValue() : object.metadata.?labels[?''sluice.dev/suspended''] != oldObject.metadata.?labels[?''sluice.dev/suspended''])) && !((oldObject == null || !(oldObject == null ? object.metadata.?annotations[?''sluice.dev/charge''].hasValue() : object.metadata.?annotations[?''sluice.dev/charge''] != oldObject.metadata.?annotations[?''sluice.dev/charge''])) && (authorizer.group('''').resource(''pods'').subresource(''binding'').namespace(request.namespace).check(''create'').allowed()))'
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
  - expression: 'oldObject == null || !(oldObject == null ? object.metadata.?annotations[?''sluice.dev/charge''].hasValue() : object.metadata.?annotations[?''sluice.dev/charge''] != oldObject.metadata.?annotations[?''sluice.dev/charge''])'
    message: the annotation sluice.dev/charge records what the pod is charged to, and cannot be changed
    reason: Forbidden
  - expression: authorizer.group('').resource('pods').subresource('binding').namespace(request.namespace).check('create').allowed()
    message: sluice.dev/charge, sluice.dev/pauses, sluice.dev/preempted and sluice.dev/suspended are Sluice's to set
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
  name: sluice-scripts
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: '!authorizer.group('''').resource(''secrets'').namespace(request.namespace).check(''get'').allowed() && authorizer.group(''sluice.dev'').resource(''batchjobs'').namespace(request.namespace).check(''create'').allowed()'
    name: applies
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ''
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - secrets
  validations:
  - expression: object.?type.orValue('Opaque') == 'Opaque' && object.?immutable.orValue(false) && object.metadata.?name.orValue('').startsWith('sluice-job-') && object.metadata.?annotations[?'sluice.dev/user'].orValue('') == request.userInfo.username
    message: 'you may create only a job''s Secret: Opaque, immutable, named sluice-job-*, and with your name in sluice.dev/user'
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: sluice-scripts
spec:
  policyName: sluice-scripts
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sluice-job-amounts
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: has(object.spec.command)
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
  - expression: object.?spec.?resources.orValue({}).all(name, type(object.spec.resources[name]) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.resources[name])))
    message: spec.resources must hold quantities, such as 4, 500m or 8Gi
  - expression: object.?spec.?resources.orValue({}).all(name, name != 'pods' && (name in ['cpu', 'memory', 'pods', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))
    message: spec.resources takes the resource names of containers
  - expression: '!object.?spec.?resources.?memory.hasValue() || (type(object.spec.resources.memory) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.resources.memory)) && (quantity(string(object.spec.resources.memory)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.resources.memory).matches(''[0-9](Ki|k)$'') || quantity(string(object.spec.resources.memory)).compareTo(quantity(''0'')) == 0))'
    message: 'spec.resources.memory is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: '!object.?spec.?memoryLimit.hasValue() || (type(object.spec.memoryLimit) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.memoryLimit)) && (quantity(string(object.spec.memoryLimit)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.memoryLimit).matches(''[0-9](Ki|k)$'')))'
    message: 'spec.memoryLimit is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: sluice-job-amounts
spec:
  policyName: sluice-job-amounts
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
  - expression: object.?spec.?capacity.orValue({}).all(name, type(object.spec.capacity[name]) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.capacity[name])))
    message: spec.capacity must hold quantities, such as 4, 500m or 8Gi
  - expression: object.?spec.?capacity.orValue({}).all(name, name in ['cpu', 'memory', 'pods', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/'))
    message: 'spec.capacity takes the resource names of pods: cpu, memory, pods, ephemeral-storage, hugepages-*, or one such as nvidia.com/gpu'
  - expression: '!object.?spec.?capacity.?memory.hasValue() || (type(object.spec.capacity.memory) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.capacity.memory)) && (quantity(string(object.spec.capacity.memory)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.capacity.memory).matches(''[0-9](Ki|k)$'') || quantity(string(object.spec.capacity.memory)).compareTo(quantity(''0'')) == 0))'
    message: 'spec.capacity.memory is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: object.?spec.?maxCapacity.orValue({}).all(name, type(object.spec.maxCapacity[name]) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.maxCapacity[name])))
    message: spec.maxCapacity must hold quantities, such as 4, 500m or 8Gi
  - expression: object.?spec.?maxCapacity.orValue({}).all(name, name in ['cpu', 'memory', 'pods', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/'))
    message: 'spec.maxCapacity takes the resource names of pods: cpu, memory, pods, ephemeral-storage, hugepages-*, or one such as nvidia.com/gpu'
  - expression: '!object.?spec.?maxCapacity.?memory.hasValue() || (type(object.spec.maxCapacity.memory) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.maxCapacity.memory)) && (quantity(string(object.spec.maxCapacity.memory)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.maxCapacity.memory).matches(''[0-9](Ki|k)$'') || quantity(string(object.spec.maxCapacity.memory)).compareTo(quantity(''0'')) == 0))'
    message: 'spec.maxCapacity.memory is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: object.spec.?during.orValue([]).all(item, item.?capacity.orValue({}).all(name, type(item.capacity[name]) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(item.capacity[name]))))
    message: spec.during[].capacity must hold quantities, such as 4, 500m or 8Gi
  - expression: object.spec.?during.orValue([]).all(item, item.?capacity.orValue({}).all(name, name in ['cpu', 'memory', 'pods', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))
    message: 'spec.during[].capacity takes the resource names of pods: cpu, memory, pods, ephemeral-storage, hugepages-*, or one such as nvidia.com/gpu'
  - expression: object.spec.?during.orValue([]).all(item, !item.?capacity.?memory.hasValue() || (type(item.capacity.memory) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(item.capacity.memory)) && (quantity(string(item.capacity.memory)).compareTo(quantity('1M')) >= 0 || string(item.capacity.memory).matches('[0-9](Ki|k)$') || quantity(string(item.capacity.memory)).compareTo(quantity('0')) == 0)))
    message: 'spec.during[].capacity.memory is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: object.spec.?during.orValue([]).all(item, item.?maxCapacity.orValue({}).all(name, type(item.maxCapacity[name]) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(item.maxCapacity[name]))))
    message: spec.during[].maxCapacity must hold quantities, such as 4, 500m or 8Gi
  - expression: object.spec.?during.orValue([]).all(item, item.?maxCapacity.orValue({}).all(name, name in ['cpu', 'memory', 'pods', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))
    message: 'spec.during[].maxCapacity takes the resource names of pods: cpu, memory, pods, ephemeral-storage, hugepages-*, or one such as nvidia.com/gpu'
  - expression: object.spec.?during.orValue([]).all(item, !item.?maxCapacity.?memory.hasValue() || (type(item.maxCapacity.memory) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(item.maxCapacity.memory)) && (quantity(string(item.maxCapacity.memory)).compareTo(quantity('1M')) >= 0 || string(item.maxCapacity.memory).matches('[0-9](Ki|k)$') || quantity(string(item.maxCapacity.memory)).compareTo(quantity('0')) == 0)))
    message: 'spec.during[].maxCapacity.memory is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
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
  - expression: object.spec.?capacity.orValue({}).all(name, !(name in object.spec.?maxCapacity.orValue({})) || quantity(string(object.spec.?capacity.orValue({})[name])).compareTo(quantity(string(object.spec.?maxCapacity.orValue({})[name]))) <= 0)
    message: spec.capacity must not be above spec.maxCapacity
  - expression: object.spec.?during.orValue([]).all(item, item.?capacity.or(object.spec.?capacity).orValue({}).all(name, !(name in item.?maxCapacity.or(object.spec.?maxCapacity).orValue({})) || quantity(string(item.?capacity.or(object.spec.?capacity).orValue({})[name])).compareTo(quantity(string(item.?maxCapacity.or(object.spec.?maxCapacity).orValue({})[name]))) <= 0))
    message: spec.during[].capacity must not be above maxCapacity; where it lacks either, that of the spec counts
  - expression: object.spec.?parent.orValue('') != object.metadata.name
    message: spec.parent cannot name the queue itself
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
  - expression: '!object.?spec.?loadStop.?io.hasValue() || (type(object.spec.loadStop.io) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(object.spec.loadStop.io)) && (quantity(string(object.spec.loadStop.io)).compareTo(quantity(''1M'')) >= 0 || string(object.spec.loadStop.io).matches(''[0-9](Ki|k)$'') || quantity(string(object.spec.loadStop.io)).compareTo(quantity(''0'')) == 0))'
    message: 'spec.loadStop.io is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: '!object.?spec.?loadStop.?tmp.hasValue()'
    message: 'spec.loadStop.tmp could never ease: a frozen job keeps its memory and files; use loadSched'
  - expression: '!object.?spec.?loadStop.?swp.hasValue()'
    message: 'spec.loadStop.swp could never ease: a frozen job keeps its memory and files; use loadSched'
  - expression: '!object.?spec.?loadStop.?mem.hasValue()'
    message: 'spec.loadStop.mem could never ease: a frozen job keeps its memory and files; use loadSched'
  - expression: object.?spec.?loadSched.?site.orValue({}).all(name, name.matches('^[a-z]([a-z0-9_]{0,28}[a-z0-9])?$') && !(name in ["r15s","r1m","r15m","ut","pg","io","ls","it","tmp","swp","mem"]))
    message: spec.loadSched.site takes names such as scratch_2, of up to 30 characters with no capitals, other than the built-in indices
  - expression: 'object.?spec.?loadSched.?site.orValue({}).all(name, has(object.spec.loadSched.site[name].min) && has(object.spec.loadSched.site[name].max) ? double(object.spec.loadSched.site[name].min) <= double(object.spec.loadSched.site[name].max) : has(object.spec.loadSched.site[name].min) || has(object.spec.loadSched.site[name].max))'
    message: spec.loadSched.site needs a min or a max for each index, and no min above its max
  - expression: object.?spec.?loadStop.?site.orValue({}).all(name, name.matches('^[a-z]([a-z0-9_]{0,28}[a-z0-9])?$') && !(name in ["r15s","r1m","r15m","ut","pg","io","ls","it","tmp","swp","mem"]))
    message: spec.loadStop.site takes names such as scratch_2, of up to 30 characters with no capitals, other than the built-in indices
  - expression: 'object.?spec.?loadStop.?site.orValue({}).all(name, has(object.spec.loadStop.site[name].min) && has(object.spec.loadStop.site[name].max) ? double(object.spec.loadStop.site[name].min) <= double(object.spec.loadStop.site[name].max) : has(object.spec.loadStop.site[name].min) || has(object.spec.loadStop.site[name].max))'
    message: spec.loadStop.site needs a min or a max for each index, and no min above its max
  - expression: object.spec.?during.orValue([]).all(item, !item.?loadSched.?io.hasValue() || (type(item.loadSched.io) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(item.loadSched.io)) && (quantity(string(item.loadSched.io)).compareTo(quantity('1M')) >= 0 || string(item.loadSched.io).matches('[0-9](Ki|k)$') || quantity(string(item.loadSched.io)).compareTo(quantity('0')) == 0)))
    message: 'spec.during[].loadSched.io is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: object.spec.?during.orValue([]).all(item, !item.?loadSched.?tmp.hasValue() || (type(item.loadSched.tmp) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(item.loadSched.tmp)) && (quantity(string(item.loadSched.tmp)).compareTo(quantity('1M')) >= 0 || string(item.loadSched.tmp).matches('[0-9](Ki|k)$') || quantity(string(item.loadSched.tmp)).compareTo(quantity('0')) == 0)))
    message: 'spec.during[].loadSched.tmp is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: object.spec.?during.orValue([]).all(item, !item.?loadSched.?swp.hasValue() || (type(item.loadSched.swp) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(item.loadSched.swp)) && (quantity(string(item.loadSched.swp)).compareTo(quantity('1M')) >= 0 || string(item.loadSched.swp).matches('[0-9](Ki|k)$') || quantity(string(item.loadSched.swp)).compareTo(quantity('0')) == 0)))
    message: 'spec.during[].loadSched.swp is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: object.spec.?during.orValue([]).all(item, !item.?loadSched.?mem.hasValue() || (type(item.loadSched.mem) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(item.loadSched.mem)) && (quantity(string(item.loadSched.mem)).compareTo(quantity('1M')) >= 0 || string(item.loadSched.mem).matches('[0-9](Ki|k)$') || quantity(string(item.loadSched.mem)).compareTo(quantity('0')) == 0)))
    message: 'spec.during[].loadSched.mem is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: object.spec.?during.orValue([]).all(item, !item.?loadStop.?io.hasValue() || (type(item.loadStop.io) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(item.loadStop.io)) && (quantity(string(item.loadStop.io)).compareTo(quantity('1M')) >= 0 || string(item.loadStop.io).matches('[0-9](Ki|k)$') || quantity(string(item.loadStop.io)).compareTo(quantity('0')) == 0)))
    message: 'spec.during[].loadStop.io is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: object.spec.?during.orValue([]).all(item, !item.?loadStop.?tmp.hasValue())
    message: 'spec.during[].loadStop.tmp could never ease: a frozen job keeps its memory and files; use loadSched'
  - expression: object.spec.?during.orValue([]).all(item, !item.?loadStop.?swp.hasValue())
    message: 'spec.during[].loadStop.swp could never ease: a frozen job keeps its memory and files; use loadSched'
  - expression: object.spec.?during.orValue([]).all(item, !item.?loadStop.?mem.hasValue())
    message: 'spec.during[].loadStop.mem could never ease: a frozen job keeps its memory and files; use loadSched'
  - expression: object.spec.?during.orValue([]).all(item, item.?loadSched.?site.orValue({}).all(name, name.matches('^[a-z]([a-z0-9_]{0,28}[a-z0-9])?$') && !(name in ["r15s","r1m","r15m","ut","pg","io","ls","it","tmp","swp","mem"])))
    message: spec.during[].loadSched.site takes names such as scratch_2, of up to 30 characters with no capitals, other than the built-in indices
  - expression: 'object.spec.?during.orValue([]).all(item, item.?loadSched.?site.orValue({}).all(name, has(item.loadSched.site[name].min) && has(item.loadSched.site[name].max) ? double(item.loadSched.site[name].min) <= double(item.loadSched.site[name].max) : has(item.loadSched.site[name].min) || has(item.loadSched.site[name].max)))'
    message: spec.during[].loadSched.site needs a min or a max for each index, and no min above its max
  - expression: object.spec.?during.orValue([]).all(item, item.?loadStop.?site.orValue({}).all(name, name.matches('^[a-z]([a-z0-9_]{0,28}[a-z0-9])?$') && !(name in ["r15s","r1m","r15m","ut","pg","io","ls","it","tmp","swp","mem"])))
    message: spec.during[].loadStop.site takes names such as scratch_2, of up to 30 characters with no capitals, other than the built-in indices
  - expression: 'object.spec.?during.orValue([]).all(item, item.?loadStop.?site.orValue({}).all(name, has(item.loadStop.site[name].min) && has(item.loadStop.site[name].max) ? double(item.loadStop.site[name].min) <= double(item.loadStop.site[name].max) : has(item.loadStop.site[name].min) || has(item.loadStop.site[name].max)))'
    message: spec.during[].loadStop.site needs a min or a max for each index, and no min above its max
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: sluice-policy-amounts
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
      - policies
  validations:
  - expression: object.spec.?limits.orValue({}).map(name, object.spec.limits[name]).all(item, item.?max.orValue({}).all(name, type(item.max[name]) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(item.max[name]))))
    message: spec.limits[].max must hold quantities, such as 4, 500m or 8Gi
  - expression: object.spec.?limits.orValue({}).map(name, object.spec.limits[name]).all(item, item.?max.orValue({}).all(name, name in ['cpu', 'memory', 'pods', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/') || name == 'jobs' || name in variables.licences))
    message: spec.limits[].max takes jobs, a licence, cpu, memory, pods, ephemeral-storage, hugepages-*, or one such as nvidia.com/gpu
  - expression: object.spec.?limits.orValue({}).map(name, object.spec.limits[name]).all(item, !item.?max.?memory.hasValue() || (type(item.max.memory) in [dyn(string), dyn(int), dyn(double)] && isQuantity(string(item.max.memory)) && (quantity(string(item.max.memory)).compareTo(quantity('1M')) >= 0 || string(item.max.memory).matches('[0-9](Ki|k)$') || quantity(string(item.max.memory)).compareTo(quantity('0')) == 0)))
    message: 'spec.limits[].max.memory is in bytes, so it needs a unit: write 10Gi or 500Mi, not 10 or 500m'
  - expression: object.spec.?limits.orValue({}).map(name, object.spec.limits[name]).all(item, has(item.max) || has(item.maxPending))
    message: spec.limits[].max or maxPending is required
  - expression: object.spec.?limits.orValue({}).map(name, object.spec.limits[name]).all(item, item.?hosts.orValue([]).all(host, host.findAll(r'\[[^\]]*').all(list, list.split(',').all(range, [range.findAll('[0-9]+')].all(ends, int(ends[0]) <= int(ends[size(ends) - 1]))))))
    message: spec.limits[].hosts has a range that runs backwards
  - expression: object.spec.?limits.orValue({}).map(name, object.spec.limits[name]).all(item, !(has(item.hosts) || has(item.hostGroups) || 'host' in item.?per.orValue([])) || (!has(item.maxPending) && item.?max.orValue({}).all(name, name in ['cpu', 'memory', 'pods', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/'))))
    message: spec.limits[].max can count only pods and their resources, with no maxPending, where a limit goes by host
  - expression: variables.licences.all(name, name.matches('^[A-Za-z0-9][-_.A-Za-z0-9]{0,62}$') && name != 'jobs' && !(name in ['cpu', 'memory', 'pods', 'ephemeral-storage'] || name.startsWith('hugepages-') || name.contains('/')))
    message: spec.licences takes names of letters, digits, dots, dashes and underscores, other than jobs and those of resources
  - expression: object.spec.?reasonTexts.orValue({}).all(name, name in ["QueueNotFound","QueueInactive","QueueClosed","QueueLimit","AMLimit","NotAllowed","PolicyLimit","Licence","Window","HostsBusy","HostsFull","Reserved","Preempting","NoHostFits","Application","UnsupportedConstraint","VolumeNotReady","SchedulingGated","PodRefused","PoliciesMissing","TurnedAway","Dependency","StartTime","ArrayLimit","GangIncomplete","Requeued","Starting","CannotStart","SuspendedByUser","SuspendedByLoad","SuspendedByWindow","CannotSuspend"] && size(object.spec.reasonTexts[name]) <= 400)
    message: spec.reasonTexts takes up to 400 characters for each of QueueNotFound, QueueInactive, QueueClosed, QueueLimit, AMLimit, NotAllowed, PolicyLimit, Licence, Window, HostsBusy, HostsFull, Reserved, Preempting, NoHostFits, Application, UnsupportedConstraint, VolumeNotReady, SchedulingGated, PodRefused, PoliciesMissing, TurnedAway, Dependency, StartTime, ArrayLimit, GangIncomplete, Requeued, Starting, CannotStart, SuspendedByUser, SuspendedByLoad, SuspendedByWindow, CannotSuspend
  variables:
  - expression: object.spec.?licences.orValue({})
    name: licences
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: sluice-policy-amounts
spec:
  policyName: sluice-policy-amounts
  validationActions:
  - Deny
