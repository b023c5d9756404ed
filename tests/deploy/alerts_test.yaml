rule_files: [../../deploy/alerts.yaml]
tests:
  - name: only the leader's lag counts, and silence is noticed
    interval: 1m
    input_series:
      - {series: 'gkg_indexer_sdlc_watermark_lag_seconds{instance="a", entity="Job"}', values: 700x30}
      - {series: 'gkg_indexer_sdlc_watermark_lag_seconds{instance="b", entity="Note"}', values: 700x30}
      - {series: 'weft_dispatcher_leading{instance="a"}', values: 1x30}
      - {series: 'weft_dispatcher_leading{instance="b"}', values: 0x30}
      - {series: 'gkg_scheduler_task_runs_total{outcome="success"}', values: 0+6x10 60x20}
    promql_expr_test:
      - expr: count by (alertname, entity) (ALERTS{alertstate="firing"})
        eval_time: 12m
        exp_samples: [{labels: '{alertname="WeftGraphIsBehind", entity="Job"}', value: 1}]
      - expr: count(ALERTS{alertstate="firing", alertname="WeftIsNotDispatching"})
        eval_time: 30m
        exp_samples: [{labels: "{}", value: 1}]
