{{- if .Values.disruptionBudget.enabled }}
{{- range $role := list "receiver" "worker" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "evalproc.name" $ }}-{{ $role }}
  labels: {{- include "evalproc.labels" $ | nindent 4 }}
spec:
  maxUnavailable: {{ $.Values.disruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow  # while Kafka is down no pod is ready, which must not stop a node's drain
  selector:
    matchLabels: {{- include "evalproc.selector" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $role }}
{{- end }}
{{- end }}
