apiVersion: v2
name: sluice
description: LSF-style batch queues for Kubernetes
type: application
version: 0.1.0
appVersion: 0.1.0
# ValidatingAdmissionPolicy is stable from 1.30.
kubeVersion: ">=1.30.0-0"
keywords: [batch, scheduler, queue, lsf, hpc]
