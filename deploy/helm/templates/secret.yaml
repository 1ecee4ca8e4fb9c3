{{- if and .Values.auth.enabled (not .Values.auth.existingSecret) }}
{{- $name := include "evalproc.secretName" . }}
{{- $installed := lookup "v1" "Secret" .Release.Namespace $name }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "evalproc.labels" . | nindent 4 }}
data:
  {{ .Values.auth.key }}: {{ dig "data" .Values.auth.key (randAlphaNum 40 | b64enc) $installed | quote }}
{{- end }}
