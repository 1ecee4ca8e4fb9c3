groups:
  - name: evalproc
    rules:
      # Only fresh results count, so that an old backlog which drains says nothing about the present.
      - alert: EvalprocPassRateDropped
        expr: |
          (
            sum by (service, evaluator) (increase(evalproc_results_weighted_total{fresh="true", label="pass"}[1d] offset 30m))
            / sum by (service, evaluator) (increase(evalproc_results_weighted_total{fresh="true", label=~"pass|fail"}[1d] offset 30m))
            -
            sum by (service, evaluator) (increase(evalproc_results_weighted_total{fresh="true", label="pass"}[30m]))
            / sum by (service, evaluator) (increase(evalproc_results_weighted_total{fresh="true", label=~"pass|fail"}[30m]))
          ) > 0.1
          and sum by (service, evaluator) (increase(evalproc_results_total{fresh="true", label=~"pass|fail"}[30m])) >= 50
          and sum by (service, evaluator) (increase(evalproc_results_total{fresh="true", label=~"pass|fail"}[1d] offset 30m)) >= 50
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.evaluator }} passes less often for {{ $labels.service }} than in the day before."

      # Calls that are skipped on purpose, or that have no answer, are not waiting for a score.
      - alert: EvalprocNothingScored
        expr: |
          sum(increase(evalproc_calls_received_total[15m]))
          - sum(increase(evalproc_spans_skipped_total{reason=~"sampled_out|excluded|duplicate|embedding|error|tool_call_only"}[15m]))
          > 0.5
          unless sum(increase(evalproc_records_total{label=~"pass|fail"}[15m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Model calls arrive, but none is scored. See the skips by reason and the backlog.

      # Every process reports the whole queue. Open traces and sessions stay in their lanes on purpose.
      - alert: EvalprocBacklogOld
        expr: max by (lane) (evalproc_queue_backlog_age_seconds{lane!~"dead|traces|sessions"}) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The oldest message in {{ $labels.lane }} has waited over 15 minutes."

      - alert: EvalprocJudgeFailing
        expr: |
          max by (judge) (evalproc_judge_paused{cause!="budget_spent"}) > 0
          or
          sum by (judge) (rate(evalproc_judge_requests_total{result!~"ok|cancelled"}[5m]))
          / sum by (judge) (rate(evalproc_judge_requests_total{result!="cancelled"}[5m])) > 0.5
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "The judge {{ $labels.judge }} is down, or fails most requests."

      # Scores still come, so no other alert need fire, but they are another judge's.
      - alert: EvalprocFallingBack
        expr: sum by (judge) (rate(evalproc_jobs_fallen_back_total[5m])) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "The judge {{ $labels.judge }} has left jobs to its fallback for 20 minutes."

      # Each worker reports its own share.
      - alert: EvalprocBudgetNearlySpent
        expr: sum by (judge) (evalproc_budget_spent_usd) / sum by (judge) (evalproc_budget_limit_usd) > 0.8
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The judge {{ $labels.judge }} has spent over 80% of its budget."

      - alert: EvalprocSinkDown
        expr: max(evalproc_sink_down) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Records cannot be exported. Their jobs wait in the queue.

      - alert: EvalprocDeadLetters
        expr: max(evalproc_queue_backlog{lane="dead"}) > 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: There are dead letters. `evalproc queue dead` lists them.

      - alert: EvalprocJobsLost
        expr: sum by (lane) (increase(evalproc_jobs_lost_total[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: "Unread messages were lost from {{ $labels.lane }}. The log has the cause."
