groups:
  - name: weft
    rules:
      - alert: WeftGraphIsBehind
        expr: max by (entity) (gkg_indexer_sdlc_watermark_lag_seconds and on (instance) weft_dispatcher_leading == 1) > 600
        for: 10m
        annotations:
          summary: "{{ $labels.entity }} is over ten minutes behind the lake. `weft status` says where and why."
      - alert: WeftIsNotDispatching
        expr: (sum(increase(gkg_scheduler_task_runs_total{outcome="success"}[10m])) or vector(0)) == 0
        for: 5m
        annotations:
          summary: No dispatcher has finished a cycle for ten minutes. See its log and /ready.
      - alert: WeftPipelineKeepsFailing
        expr: sum by (entity) (increase(gkg_indexer_sdlc_pipeline_errors_total{error_kind="run_failure"}[5m])) > 0
        for: 15m
        annotations:
          summary: "{{ $labels.entity }} keeps failing. `weft status` has its last error."
      - alert: WeftDroppedARequest
        expr: sum(increase(gkg_etl_messages_processed_total{outcome="poison"}[15m])) > 0
        annotations:
          summary: A request was malformed, or outlived two workers. The worker's log names its subject.
      - alert: WeftMetAnUnknownAction
        expr: count by (action) (gkg_indexer_sdlc_system_notes_unknown_action_total) > 0
        annotations:
          summary: GitLab writes notes with the action {{ $labels.action }}, which this weft does not know.
