{{- if .Values.dashboards.enabled }}
{{- range $path, $json := .Files.Glob "dashboards/*.json" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "evalproc.name" $ }}-dashboard-{{ base $path | trimSuffix ".json" | kebabcase }}
  labels: {{- include "evalproc.labels" $ | nindent 4 }}
    {{- range $key, $value := $.Values.dashboards.labels }}
    {{ $key }}: {{ quote $value }}
    {{- end }}
  annotations: {{- toYaml $.Values.dashboards.annotations | nindent 4 }}
data:
  {{- /* The sidecar puts every chart's dashboards in one folder, by these names. */}}
  evalproc-{{ base $path }}: {{ toString $json | toJson }}
{{- end }}
{{- end }}
