{{- if .Values.autoscaling.enabled }}
{{- $scaling := .Values.autoscaling }}
{{- $config := include "evalproc.config" . | fromJson }}
{{- $kafka := $config.queue.kafka }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: {{ include "evalproc.name" . }}-worker
  labels: {{- include "evalproc.labels" . | nindent 4 }}
spec:
  scaleTargetRef:
    name: {{ include "evalproc.name" . }}-worker
  minReplicaCount: {{ $scaling.minReplicas }}
  maxReplicaCount: {{ $scaling.maxReplicas }}
  triggers:
    {{- range $judge, $_ := $config.judges | default (dict "default" dict) }}
    {{- $lane := print ($kafka.topic_prefix | default "evalproc") ".jobs." $judge }}
    {{- /* More workers do not help a judge that is down or out of budget, so lag that stands still is left out. */}}
    {{- $metadata := dict
      "bootstrapServers" (join "," $kafka.bootstrap_servers | nospace)
      "topic" $lane
      "consumerGroup" $lane
      "lagThreshold" (int $scaling.lagThreshold)
      "offsetResetPolicy" "earliest"
      "excludePersistentLag" true
    }}
    - type: kafka
      metadata:
        {{- range $key, $value := mergeOverwrite $metadata $scaling.metadata }}
        {{- if contains "${" (toString $value) }}
        {{- fail (printf "KEDA cannot expand %s: write it out in config, or set autoscaling.metadata.%s" $value $key) }}
        {{- end }}
        {{ $key }}: {{ quote $value }}
        {{- end }}
      {{- with $scaling.authenticationRef }}
      authenticationRef: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
{{- end }}
