# promtool test rules alerts_test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: A fresh drop fires. An old backlog, a steady low rate and a handful of scores do not.
    interval: 10m
    input_series:
      # From 100% to 50% after two hours.
      - {series: 'evalproc_results_total{service="shop",evaluator="bias",label="pass",fresh="true"}', values: &halves 0+100x12 1250+50x6}
      - {series: 'evalproc_results_total{service="shop",evaluator="bias",label="fail",fresh="true"}', values: &starts 0x12 50+50x6}
      - {series: 'evalproc_results_weighted_total{service="shop",evaluator="bias",label="pass",fresh="true"}', values: *halves}
      - {series: 'evalproc_results_weighted_total{service="shop",evaluator="bias",label="fail",fresh="true"}', values: *starts}
      # The same failures, but of old calls.
      - {series: 'evalproc_results_total{service="late",evaluator="bias",label="pass",fresh="true"}', values: *halves}
      - {series: 'evalproc_results_total{service="late",evaluator="bias",label="fail",fresh="false"}', values: *starts}
      - {series: 'evalproc_results_weighted_total{service="late",evaluator="bias",label="pass",fresh="true"}', values: *halves}
      - {series: 'evalproc_results_weighted_total{service="late",evaluator="bias",label="fail",fresh="false"}', values: *starts}
      # Errors are not failed scores.
      - {series: 'evalproc_results_weighted_total{service="late",evaluator="bias",label="error",fresh="true"}', values: *starts}
      # Always 50%.
      - {series: 'evalproc_results_total{service="low",evaluator="bias",label="pass",fresh="true"}', values: 0+100x19}
      - {series: 'evalproc_results_weighted_total{service="low",evaluator="bias",label="pass",fresh="true"}', values: 0+100x19}
      - {series: 'evalproc_results_weighted_total{service="low",evaluator="bias",label="fail",fresh="true"}', values: 0+100x19}
      # The same drop in weight, from a few sampled scores.
      - {series: 'evalproc_results_total{service="few",evaluator="bias",label="pass",fresh="true"}', values: 0+10x19}
      - {series: 'evalproc_results_weighted_total{service="few",evaluator="bias",label="pass",fresh="true"}', values: *halves}
      - {series: 'evalproc_results_weighted_total{service="few",evaluator="bias",label="fail",fresh="true"}', values: *starts}
    alert_rule_test:
      - {eval_time: 2h, alertname: EvalprocPassRateDropped}
      - eval_time: 2h40m
        alertname: EvalprocPassRateDropped
        exp_alerts:
          - exp_labels: {severity: warning, service: shop, evaluator: bias}
            exp_annotations: {summary: bias passes less often for shop than in the day before.}

  - name: Calls are scored, then all sampled out, then end in errors.
    interval: 1m
    input_series:
      - {series: evalproc_calls_received_total, values: 0+10x120}
      - {series: 'evalproc_spans_skipped_total{reason="sampled_out"}', values: 0x30 10+10x49 500x40}
      - {series: 'evalproc_records_total{label="pass"}', values: 0+10x30 300x90}
      - {series: 'evalproc_records_total{label="error"}', values: 0x80 10+10x40}
    alert_rule_test:
      - {eval_time: 30m, alertname: EvalprocNothingScored}
      - {eval_time: 80m, alertname: EvalprocNothingScored}
      - eval_time: 95m
        alertname: EvalprocNothingScored
        exp_alerts: &nothing_scored
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Model calls arrive, but none is scored. See the skips by reason and the backlog.

  - name: No worker runs at all.
    interval: 1m
    input_series:
      - {series: evalproc_calls_received_total, values: 0+10x30}
      - {series: 'evalproc_spans_skipped_total{reason="sampled_out"}', values: 0x30}
    alert_rule_test:
      - {eval_time: 15m, alertname: EvalprocNothingScored, exp_alerts: *nothing_scored}

  - name: Two processes report one backlog, and dead letters have an alert of their own.
    interval: 1m
    input_series:
      - {series: 'evalproc_queue_backlog_age_seconds{lane="jobs.default",instance="a"}', values: 0+60x30}
      - {series: 'evalproc_queue_backlog_age_seconds{lane="jobs.default",instance="b"}', values: 0+60x30}
      - {series: 'evalproc_queue_backlog_age_seconds{lane="dead",instance="a"}', values: 5000+60x30}
      - {series: 'evalproc_queue_backlog{lane="dead",instance="a"}', values: 0x5 2x25}
      - {series: 'evalproc_queue_backlog{lane="jobs.default",instance="a"}', values: 9x30}
    alert_rule_test:
      - {eval_time: 18m, alertname: EvalprocBacklogOld}
      - {eval_time: 18m, alertname: EvalprocDeadLetters}
      - eval_time: 25m
        alertname: EvalprocBacklogOld
        exp_alerts:
          - exp_labels: {severity: warning, lane: jobs.default}
            exp_annotations: {summary: The oldest message in jobs.default has waited over 15 minutes.}
      - eval_time: 25m
        alertname: EvalprocDeadLetters
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations: {summary: There are dead letters. `evalproc queue dead` lists them.}

  - name: A long pause and mostly bad replies fire. A short pause, a spent budget and a few faults do not.
    interval: 1m
    input_series:
      - {series: 'evalproc_judge_paused{judge="locked",cause="unauthorized"}', values: 1x20}
      - {series: 'evalproc_judge_paused{judge="blip",cause="rate_limited"}', values: 0x12 1x8}
      - {series: 'evalproc_judge_paused{judge="thrifty",cause="budget_spent"}', values: 1x20}
      - {series: 'evalproc_judge_requests_total{judge="garbled",result="ok"}', values: 0+1x20}
      - {series: 'evalproc_judge_requests_total{judge="garbled",result="bad_request"}', values: 0+9x20}
      - {series: 'evalproc_judge_requests_total{judge="fine",result="ok"}', values: 0+9x20}
      - {series: 'evalproc_judge_requests_total{judge="fine",result="timeout"}', values: 0+1x20}
    alert_rule_test:
      - eval_time: 15m
        alertname: EvalprocJudgeFailing
        exp_alerts:
          - exp_labels: {severity: critical, judge: locked}
            exp_annotations: {summary: "The judge locked is down, or fails most requests."}
          - exp_labels: {severity: critical, judge: garbled}
            exp_annotations: {summary: "The judge garbled is down, or fails most requests."}

  - name: The workers' shares of a budget add up.
    interval: 1m
    input_series:
      - {series: 'evalproc_budget_limit_usd{judge="default",instance="a"}', values: 10x20}
      - {series: 'evalproc_budget_limit_usd{judge="default",instance="b"}', values: 10x20}
      - {series: 'evalproc_budget_spent_usd{judge="default",instance="a"}', values: 9.5x20}
      - {series: 'evalproc_budget_spent_usd{judge="default",instance="b"}', values: 0+0.5x20}
    alert_rule_test:
      - {eval_time: 10m, alertname: EvalprocBudgetNearlySpent}
      - eval_time: 18m
        alertname: EvalprocBudgetNearlySpent
        exp_alerts:
          - exp_labels: {severity: warning, judge: default}
            exp_annotations: {summary: The judge default has spent over 80% of its budget.}

  - name: The sink goes down, and retention removes jobs.
    interval: 1m
    input_series:
      - {series: evalproc_sink_down, values: 0x5 1x15}
      - {series: 'evalproc_jobs_lost_total{lane="jobs.default"}', values: 0x10 40x10}
    alert_rule_test:
      - {eval_time: 8m, alertname: EvalprocSinkDown}
      - {eval_time: 8m, alertname: EvalprocJobsLost}
      - eval_time: 12m
        alertname: EvalprocSinkDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: Records cannot be exported. Their jobs wait in the queue.}
      - eval_time: 12m
        alertname: EvalprocJobsLost
        exp_alerts:
          - exp_labels: {severity: critical, lane: jobs.default}
            exp_annotations: {summary: Unread messages were lost from jobs.default. The log has the cause.}

  - name: A judge keeps falling back. A short spell of it, and a long conversation, raise nothing.
    interval: 1m
    input_series:
      - {series: 'evalproc_jobs_fallen_back_total{judge="default"}', values: 0+10x40}
      - {series: 'evalproc_jobs_fallen_back_total{judge="hosted"}', values: 0+10x5 50x35}
      - {series: 'evalproc_queue_backlog_age_seconds{lane="sessions"}', values: 0+60x40}
    alert_rule_test:
      - {eval_time: 40m, alertname: EvalprocBacklogOld}
      - eval_time: 25m
        alertname: EvalprocFallingBack
        exp_alerts:
          - exp_labels: {severity: warning, judge: default}
            exp_annotations: {summary: The judge default has left jobs to its fallback for 20 minutes.}
