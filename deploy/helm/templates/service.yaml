apiVersion: v1
kind: Service
metadata:
  name: {{ include "weft.fullname" . }}
spec:
  selector:
    app.kubernetes.io/name: weft
    app.kubernetes.io/instance: {{ .Release.Name | quote }}
    app.kubernetes.io/component: web
  ports:
    - {name: http, port: 8480, targetPort: http}
