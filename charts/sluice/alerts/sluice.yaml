# Sluice's alerts, as a Prometheus rule file.
#
# Only the leader has the series of hosts and queues. In a failover they pause, and come back under another instance.
# Each rule looks back 2m and drops the target's labels, so that an alert neither doubles nor starts its wait anew.
groups:
  - name: sluice
    rules:
      - alert: SluiceNoLeader
        # sluice_hosts appears once the leader has read the cluster.
        expr: absent(sluice_leader == 1) or absent(sluice_hosts)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No Sluice operator is scheduling, so no job starts.
          runbook: docs/runbook.md#sluicenoleader

      - alert: SluiceHostClosedTooLong
        expr: max by (host, state) (last_over_time(sluice_host_closed{state=~"closed_busy|closed_adm|unavail"}[2m]))
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Host {{ $labels.host }} has been {{ $labels.state }} for over an hour.
          runbook: docs/runbook.md#sluicehostclosedtoolong

      - alert: SluiceLoadStale
        # A host that has never been heard has no age. One that is down has the alert above.
        expr: |
          (
            max by (host) (last_over_time(sluice_host_closed{state="closed_lim"}[2m]))
            or max by (host) (last_over_time(sluice_host_load_age_seconds[2m])) > 120
          )
          unless on (host) last_over_time(sluice_host_closed{state="unavail"}[2m])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The operator gets no load from host {{ $labels.host }}.
          runbook: docs/runbook.md#sluiceloadstale

      - alert: SluiceClockSkew
        expr: max by (host) (abs(last_over_time(sluice_host_clock_skew_seconds[2m]))) > 10
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The clock of host {{ $labels.host }} is off by {{ $value | humanizeDuration }}.
          runbook: docs/runbook.md#sluiceclockskew

      - alert: SluiceJobsPastPendingLimit
        expr: max by (queue, limit) (last_over_time(sluice_queue_overdue_jobs[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: 'Jobs in queue "{{ $labels.queue }}" past their {{ $labels.limit }} pending limit: {{ $value }}.'
          runbook: docs/runbook.md#sluicejobspastpendinglimit

      - alert: SluiceMastersAtCap
        # A cap can hold masters back well below 100%, and a full one that nothing waits for does no harm.
        expr: max by (queue) (last_over_time(sluice_queue_waiting_jobs{reason="AMLimit"}[2m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: 'Masters in queue "{{ $labels.queue }}" that wait at a cap: {{ $value }}.'
          runbook: docs/runbook.md#sluicemastersatcap
