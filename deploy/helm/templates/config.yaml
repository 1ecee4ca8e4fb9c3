apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "evalproc.name" . }}
  labels: {{- include "evalproc.labels" . | nindent 4 }}
data:
  {{- $data := dict "evalproc.yaml" .Values.config }}
  {{- range $path, $text := .Values.files }}
  {{- $_ := set $data (include "evalproc.fileKey" $path) $text }}
  {{- end }}
  {{- toYaml $data | nindent 2 }}
