{{- range $role := list "receiver" "worker" }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "evalproc.name" $ }}-{{ $role }}
  labels: {{- include "evalproc.labels" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $role }}
spec:
  selector: {{- include "evalproc.selector" $ | nindent 4 }}
    app.kubernetes.io/component: {{ $role }}
  ports:
    - {name: http, port: 14318, targetPort: http}
  {{- if eq $role "receiver" }}
    - {name: grpc, port: 14317, targetPort: grpc}
  clusterIP: None  # behind one address, a Collector's gRPC connection would stay with one receiver
  {{- end }}
{{- end }}
