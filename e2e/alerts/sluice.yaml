# For `promtool test rules`. Operator a leads and b stands by, until a failover with a minute's gap.
rule_files: [../../charts/sluice/alerts/sluice.yaml]
evaluation_interval: 30s

tests:
  - name: a failover is no lack of a leader, but a standby alone is
    interval: 1m
    input_series:
      - {series: 'sluice_leader{instance="a"}', values: 1x4 stale}
      - {series: 'sluice_hosts{instance="a",state="ok"}', values: 3x4 stale}
      - {series: 'sluice_leader{instance="b"}', values: 0x5 1x3 0x9}
      - {series: 'sluice_hosts{instance="b",state="ok"}', values: _x6 3x3 stale}
    alert_rule_test:
      - {eval_time: 4m, alertname: SluiceNoLeader}
      - {eval_time: 5m30s, alertname: SluiceNoLeader}
      - {eval_time: 9m, alertname: SluiceNoLeader}
      - eval_time: 13m
        alertname: SluiceNoLeader
        exp_alerts: &no_leader
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No Sluice operator is scheduling, so no job starts.
              runbook: docs/runbook.md#sluicenoleader

  - name: every replica is gone
    alert_rule_test:
      - {eval_time: 3m, alertname: SluiceNoLeader, exp_alerts: *no_leader}

  - name: the leader never gets to read the cluster
    interval: 1m
    input_series:
      - {series: 'sluice_leader{instance="a"}', values: 1x9}
    alert_rule_test:
      - {eval_time: 3m, alertname: SluiceNoLeader, exp_alerts: *no_leader}

  - name: a host stays closed through a failover and a change of index
    interval: 1m
    input_series:
      - series: 'sluice_host_closed{job="s",namespace="n",pod="a",instance="a",host="h",state="closed_busy",index="ut"}'
        values: 1x29 stale
      - series: 'sluice_host_closed{job="s",namespace="n",pod="b",instance="b",host="h",state="closed_busy",index="io"}'
        values: _x31 1x40
      - {series: 'sluice_host_closed{host="reopened",state="closed_busy"}', values: 1x29 stale _x9 1x30}
      - {series: 'sluice_host_closed{host="by-day",state="closed_wind"}', values: 1x70}
      - {series: 'sluice_host_closed{host="taken",state="closed_excl"}', values: 1x70}
    alert_rule_test:
      - {eval_time: 59m, alertname: SluiceHostClosedTooLong}
      - eval_time: 61m
        alertname: SluiceHostClosedTooLong
        exp_alerts:
          - exp_labels: {severity: warning, host: h, state: closed_busy}
            exp_annotations:
              summary: Host h has been closed_busy for over an hour.
              runbook: docs/runbook.md#sluicehostclosedtoolong

  - name: load is stale on hosts that are up
    interval: 1m
    input_series:
      - {series: 'sluice_host_closed{host="unheard",state="closed_lim"}', values: 1x20}
      - {series: 'sluice_host_load_age_seconds{host="silent"}', values: 0+60x20}
      - {series: 'sluice_host_load_age_seconds{host="fresh"}', values: 4x20}
      - {series: 'sluice_host_load_age_seconds{host="down"}', values: 0+60x20}
      - {series: 'sluice_host_closed{host="down",state="unavail"}', values: 1x20}
      - {series: 'sluice_host_closed{host="restarted",state="closed_lim"}', values: _x4 1 stale}
    alert_rule_test:
      - {eval_time: 4m, alertname: SluiceLoadStale}
      - eval_time: 10m
        alertname: SluiceLoadStale
        exp_alerts:
          - exp_labels: {severity: warning, host: unheard}
            exp_annotations:
              summary: The operator gets no load from host unheard.
              runbook: docs/runbook.md#sluiceloadstale
          - exp_labels: {severity: warning, host: silent}
            exp_annotations:
              summary: The operator gets no load from host silent.
              runbook: docs/runbook.md#sluiceloadstale

  - name: a clock is behind
    interval: 1m
    input_series:
      - {series: 'sluice_host_clock_skew_seconds{instance="a",host="slow"}', values: -90x4 stale}
      - {series: 'sluice_host_clock_skew_seconds{instance="b",host="slow"}', values: _x6 -90x9}
      - {series: 'sluice_host_clock_skew_seconds{host="near"}', values: 2x15}
      - {series: 'sluice_host_clock_skew_seconds{host="corrected"}', values: 90x5 0x9}
    alert_rule_test:
      - {eval_time: 9m, alertname: SluiceClockSkew}
      - eval_time: 11m
        alertname: SluiceClockSkew
        exp_alerts:
          - exp_labels: {severity: warning, host: slow}
            exp_annotations:
              summary: The clock of host slow is off by 1m 30s.
              runbook: docs/runbook.md#sluiceclockskew

  - name: overdue jobs count once while two leaders' series overlap
    interval: 1m
    input_series:
      - {series: 'sluice_queue_overdue_jobs{instance="a",queue="long",limit="total"}', values: 3x6}
      - {series: 'sluice_queue_overdue_jobs{instance="b",queue="long",limit="total"}', values: _x5 3x3 0x5}
      - {series: 'sluice_queue_overdue_jobs{instance="a",queue="long",limit="eligible"}', values: 0x6}
    alert_rule_test:
      - {eval_time: 4m, alertname: SluiceJobsPastPendingLimit}
      - eval_time: 6m
        alertname: SluiceJobsPastPendingLimit
        exp_alerts:
          - exp_labels: {severity: warning, queue: long, limit: total}
            exp_annotations:
              summary: 'Jobs in queue "long" past their total pending limit: 3.'
              runbook: docs/runbook.md#sluicejobspastpendinglimit
      - {eval_time: 10m, alertname: SluiceJobsPastPendingLimit}

  - name: masters wait at their cap
    interval: 1m
    input_series:
      - {series: 'sluice_queue_waiting_jobs{instance="a",queue="spark",reason="AMLimit"}', values: 2x14 stale}
      - {series: 'sluice_queue_waiting_jobs{instance="b",queue="spark",reason="AMLimit"}', values: _x16 2x20}
      - {series: 'sluice_queue_waiting_jobs{queue="full",reason="HostsFull"}', values: 9x35}
      - {series: 'sluice_queue_waiting_jobs{queue="brief",reason="AMLimit"}', values: 1x10 0x25}
    alert_rule_test:
      - {eval_time: 29m, alertname: SluiceMastersAtCap}
      - eval_time: 31m
        alertname: SluiceMastersAtCap
        exp_alerts:
          - exp_labels: {severity: warning, queue: spark}
            exp_annotations:
              summary: 'Masters in queue "spark" that wait at a cap: 2.'
              runbook: docs/runbook.md#sluicemastersatcap
